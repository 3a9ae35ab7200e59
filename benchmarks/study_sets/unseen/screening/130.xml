<PatientMatching>
<TEXT><![CDATA[
Record date: 2080-02-12

MEDICINE CONSULT
82 yo Italian-speaking woman (no English) with moderate to severe Alzheimer's dementia, POD 3 from R hemicolectomy for cecal cancer. Consent was signed by her son, who is her guardian, as she is unable to understand her care.
PMH: DM2 on a small dose of glipizide, no known complications; HTN; no heart disease.
Home meds include aspirin 81 mg for prevention of MI, Aricept, and iron sulfate.
Never drank. Restless at night, pulling at lines. Afebrile, lungs clear, wound clean.
ECG unchanged, troponin negative.
140/3.7/106/25/21/1.0/167, Hct 29, A1c 6.6.
Rec: sliding scale, remove Foley, family at bedside, resume aspirin when surgery allows.

Record date: 2080-04-01

CLINIC
Brought by her son, who interprets and provides all history. She is back at home with an aide, eating well, bowels moving daily. No longer recognizes the grandchildren. Path was T3N0, and he has decided she will not have chemotherapy or surveillance scopes.
Meds: ASA 81, FeSO4 daily, donepezil, glipizide 2.5, amlodipine for BP.
BP 134/70, wt 121. Incision healed. Feet in good condition.
Hct 35, ferritin 48, creatinine 0.9, fasting sugar 104.
Stop glipizide. Continue iron two more months. Day program forms completed. Return in the summer.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="not met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
