<PatientMatching>
<TEXT><![CDATA[
Record date: 2092-03-11

DIABETES CLINIC
68 yo retired machinist, here alone for routine f/u.
Problems: NIDDM since '78; CAD s/p IMI '84, CABG x3 3/91; HTN; s/p open chole '80; CRI from diabetic nephropathy.
Meds: ECASA 325, atenolol 50, Isordil 20 tid, simvastatin 20, glyburide 10 bid, lisinopril 20.
Habits: quit cigs '84. One beer on Sundays. No drugs.
Tells me he gets chest tightness on the second flight of stairs, gone with one TNG. Sugars 140s fasting.
BP 148/82, P 60. Lungs clear. Sternotomy and RUQ scars well healed. Trace edema.
Na 139  K 4.8  BUN 34  Cr 1.8  Glu 162  HbA1c 7.9
Plan: raise Isordil to 30 tid, avoid NSAIDs, 24 hr urine.

Record date: 2092-09-02

Interval visit. Angina still about once a week, predictable, never at rest. Stress MIBI in June showed a fixed inferior defect with moderate reversible lateral ischemia. We discussed repeat cath; he understands the dye risk to his kidneys and prefers to stay with pills for now.
No hypoglycemia. Eye exam in May without retinopathy. Feet intact, monofilament normal.
Wt 204, BP 136/78. No JVD, no gallop.
Chem 7: 140/4.6/104/24/36/1.9/151. Urine protein 1.1 g/day.
A/P: stable angina, continue aspirin, beta blocker, nitrate. Renal referral. Flu shot next month. RTC 4 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
