<PatientMatching>
<TEXT><![CDATA[
Record date: 2095-07-07

WARD ADMISSION
64 yo woman, retired realtor, who reports a week of redness around a sore on her L heel.
PMH: DM2 x 16 yrs, neuropathy, Charcot L midfoot, prior diabetic foot ulcer 2/93; depression; D&C '70; bunionectomy.
SH: lives alone. Finishes a bottle of wine nightly, sometimes more. No drugs.
ALL: ASA (bronchospasm), sulfa.
Meds: glargine 36, sertraline, Lyrica, lisinopril.
T 100.4. 3 cm ulcer with cellulitis, no bone exposed. Insensate to mid calf. Heart regular.
WBC 13.0, Na 132, K 4.9, HCO3 23, BUN 37, Cr 1.9 (1.1 last year), glucose 288, A1c 10.2.
Plan: Unasyn, hydrate, hold ACE-I, watch for withdrawal. She consents to debridement.

Record date: 2095-12-04

WOUND CENTER
Heel ulcer finally closed after ten weeks in a total contact cast. No fevers or drainage. She stayed dry for a month after the July admission but says she is back to five or six glasses a night. Not taking any vitamins. No cardiac symptoms.
BP 140/82. Rocker bottom L foot, skin intact. Pulses palpable.
PCP's labs from last week show the creatinine still high at 1.6, and an A1c of 9.9.
Plan: CROW boot, moisturizer, daily mirror checks. Strongly advised to cut down on alcohol; she took the counselor's number. Return in two months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
