<PatientMatching>
<TEXT><![CDATA[
Record date: 2069-05-21

CHEST PAIN CLINIC
60 yo musician, who describes a band across the chest when hauling equipment, three or four times a week since March. No prior infarct.
PMH: NIDDM '63, HTN, hep B. Lumbar laminectomy '57. Abused amphetamines and heroin on the road in the '30s and '40s; nothing for 20 years. One glass of wine with Sunday dinner.
Meds: Micronase 5, nifedipine XL 60.
BP 144/86. S4. Old track marks. Abdomen negative. Normal fundi and foot sensation.
ETT: positive for ischemia at 6 min, 2 mm inferolateral depression.
BUN 16, creatinine 1.4, chol 246, HbA1c 8.6.
Begin aspirin, atenolol 50, lovastatin and prn TNG.

Record date: 2069-09-09

Follow-up after cath 6/69, which showed a 70% distal LCx and diffuse small vessel disease with normal LV function. Nothing suitable for angioplasty. On medication his angina is down to about two episodes a month, each relieved by a single nitro. No rest or night pain. He has hired a roadie.
Taking ASA 325, atenolol, nifedipine, Mevacor and Micronase. No vitamins.
BP 128/78, P 56. Lungs clear, no edema.
K 4.2, Cr 1.2, LDL 118, A1c 8.0.
Stable exertional angina. He is satisfied with this and declines a surgical opinion. Double the statin. Knows to call 911 for prolonged pain.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
