<PatientMatching>
<TEXT><![CDATA[
Record date: 2070-10-06

ENDOCRINE CLINIC
29 yo graduate student, type 1 since '52, on a pump. She reports good awareness of lows. Background retinopathy OU noted 3/69, stable. Gastroparesis, controlled with small meals.
Surgery: wisdom teeth only. Nonsmoker, one or two drinks a month, no drugs. Meds: lispro, OCP, Reglan prn. No supplements.
BP 110/68. Thyroid normal. Sites healthy. Mildly reduced vibration at the toes.
A1c 8.1, creat 0.7, TSH 1.8, tTG negative.
Overnight basal raised to 0.8 u/hr. Sick day rules reviewed.

Record date: 2071-02-17

ED / OBSERVATION
Woke up vomiting and found her pump cannula kinked. Glucose 472, bicarb 12, gap 23, beta-hydroxybutyrate 5.6, venous pH 7.21, BUN 21, Cr 1.1. hCG negative, CXR clear, ECG sinus tach only.
Diabetic ketoacidosis from interrupted delivery. Given 4 L of fluid and IV insulin; gap closed in 11 hours. Eating by evening and back on the pump with a new set.

Record date: 2071-07-01

Clinic. No further trouble since February's admission. She now keeps ketone strips and a spare pen. Thesis is done and she is running again. Retina visit showed a few more microaneurysms, no edema.
BP 112/70, feet intact. A1c 7.5. Microalbumin 11.
She has decided to try a sensor. Return in three months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
