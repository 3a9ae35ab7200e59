<PatientMatching>
<TEXT><![CDATA[
Record date: 2108-05-05

MEDICAL WALK-IN
62 yo Russian-speaking man, seen with an interpreter because he understands almost no English. Ankle swelling for a month. Diabetes for 18 yrs, little care since he emigrated.
No operations. No chest pain, never had an infarct. Drinks about 300 mL of vodka each evening, and says he always has. No drugs. Smokes 1 ppd.
Meds: glibenclamide from home.
BP 176/98. Dot hemorrhages and hard exudates in both fundi. Lungs clear. No ascites. 2+ edema.
Na    K    Cl   CO2  BUN  Creat  Glu
137   4.7  103  23   33   1.9    276
A1c 10.8. UA 3+ protein, no ketones. ECG: LVH.
Imp: diabetic nephropathy and retinopathy, HTN, excess alcohol. Start lisinopril and furosemide, change to glipizide.

Record date: 2108-07-21

Follow-up, interpreter by video. Swelling is better. He takes the new tablets but has not changed his drinking and does not see it as a problem. Saw ophthalmology, where focal laser is planned. Aspirin not started given alcohol use and platelets of 98.
BP 150/88, trace edema. Renal ultrasound without obstruction.
K 5.0, Cr 2.1, A1c 10.0.
Insulin explained in detail. He understands the risks and refuses injections at present. Increase glipizide, add amlodipine for pressure. Renal clinic in six weeks.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
