<PatientMatching>
<TEXT><![CDATA[
Record date: 2098-10-01

ANNUAL EXAM
57 yo high school coach. No complaints; tells me he is training for a charity ride.
PMH: T2DM 4 yrs, hyperlipidemia, ACL repair '72, tonsillectomy, colonoscopy with polypectomy 6/96. Gallstones seen on ultrasound, asymptomatic, never operated on.
FH: father CABG at 60; son in recovery from opioid addiction.
SH: 3-4 beers per week. No tobacco, no illicits.
Rx: Glucophage 850 bid, Lipitor 10, one baby aspirin daily to lower heart attack risk.
BP 124/78. Fundi, heart, abdomen and feet all normal. ECG normal.
Date       A1c   LDL   Creat
09/28/98   6.7   92    1.1
03/15/98   6.4   101   1.0

Record date: 2099-04-06

Follow-up. Finished the 100 mile ride without chest discomfort. Tried cinnamon capsules and chromium last fall but gave them up by Thanksgiving, and takes no supplements now. Occasional loose stool from the metformin. No tingling, no change in vision.
Wt 201, BP 122/76. Dilated exam in January showed no retinopathy.
Fasting glucose 121, A1c 6.4, microalbumin negative, ALT 28.
Imp: well controlled diabetes without end organ damage. He asked about extended release metformin and we will switch. Continue statin and aspirin. Tetanus booster today. Return in the fall for physical.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
