<PatientMatching>
<TEXT><![CDATA[
Record date: 2091-09-17

ED NOTE
49 yo house painter with diet-controlled diabetes, who says he had chest pain for an hour after smoking crack last night. Drinks a 12-pack most days. One withdrawal seizure in '88.
PMH: HTN, mandible fx ORIF '84. No other surgery. No regular meds.
BP 168/100, P 108, tremulous. Chest wall tender. Abdomen soft.
ECG: sinus tach, no ischemic changes. Three sets of enzymes negative; MI ruled out.
Na 135, K 3.6, Mg 1.4, BUN 9, Cr 0.9, glu 148, bicarb 24. Tox positive for cocaine. EtOH 142.
Observed overnight with Valium. Stress echo in the morning normal. Sent home with thiamine, folate and MVI. Declined detox bed.

Record date: 2091-10-30

MEDICAL CLINIC
Kept his appointment. No more chest pain. States no cocaine for three weeks, but he is still putting away 8 to 10 beers a day. Staying with a cousin. Takes the three vitamins from the ED every morning.
BP 152/94. No jaundice. Liver mildly enlarged. Fundi normal, sensation in the feet intact.
HbA1c 6.0, AST 84, ALT 46, platelets 160, urine protein negative.
A/P: 1. Alcohol dependence, ongoing. He is now willing to go to an intake on Friday. 2. HTN: amlodipine 5. 3. DM: no drug needed. 4. Gastritis symptoms: ranitidine, and no aspirin or NSAIDs.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
