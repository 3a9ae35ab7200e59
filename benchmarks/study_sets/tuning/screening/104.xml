<PatientMatching>
<TEXT><![CDATA[
Record date: 2085-06-07

MEDICINE ADMIT NOTE
44 yo man, IDDM since pancreatitis in '79, with 2 days of vomiting after he ran out of insulin during a binge. He reports a pint of vodka daily. IV heroin in his twenties, none since '70.
PSH: ex lap and splenectomy after MVA '68.
Exam: dry, Kussmaul breathing, alert and oriented. Midline scar, mild epigastric tenderness. Feet without lesions.
Labs 131/5.4/94/9/24/1.2/588, AG 28, pH 7.14, serum acetone large. A1C 12.6. Troponin negative. ECG sinus tach.
A/P: DKA. Insulin gtt, saline, lytes q4h. CIWA with Ativan. Thiamine and folate. Addiction consult.

Record date: 2085-06-12

DISCHARGE
Gap closed by day 2 and he was changed to NPH 22/12 with regular at meals. Mild withdrawal, no seizures. Offered inpatient detox; he has capacity and declined. Creatinine 0.8 at discharge.
Meds: insulin, thiamine 100, folic acid 1 mg, Pancrease with meals, omeprazole.

Record date: 2085-09-18

CLINIC
Missed two visits. Says he is taking insulin most days, and his thiamine and folate every morning. Still drinking, now 6-8 beers a night. No numbness or blurry vision. Eye screen normal.
BP 128/80. Liver edge 3 cm down. AST 96, ALT 51, Cr 0.9, A1C 11.2.
Urged AA again. Pneumovax given. Social work to help with pharmacy costs.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
