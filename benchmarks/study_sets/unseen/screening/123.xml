<PatientMatching>
<TEXT><![CDATA[
Record date: 2106-02-02

BARIATRIC FOLLOW-UP
43 yo paralegal, s/p RYGB 8/02, weight down from 310 to 215. Diabetes relapsed last year. She reports thirst and nocturia. No retinopathy, neuropathy or albuminuria on recent screening.
Meds: metformin, bariatric multivitamin, calcium citrate, B12 SL. No NSAIDs or aspirin because of a marginal ulcer in '04.
No alcohol since surgery. Never smoked or used drugs.
BP 124/78. Ports healed. A1c 9.9, creatinine 0.7, ferritin 40.
She is reluctant to use insulin and opts for empagliflozin.

Record date: 2106-05-13

MICU TRANSFER NOTE
Admitted 5/11 with nausea and air hunger after a week of a very low carb diet. Glucose only 212, but HCO3 8, AG 26, pH 7.12, BHB 7.1. Lactate normal. BUN/Cr 20/1.0. Troponin undetectable. CT without obstruction or internal hernia.
Treated for euglycemic ketoacidosis with insulin and D10. Gap now closed. SGLT2 inhibitor stopped for good. GAD antibody positive. To floor on glargine and lispro.

Record date: 2106-09-20

Endocrine. Probable LADA. Comfortable with pens now and counting carbs. No ketones on home checks since May. Faithful with her vitamins, calcium and B12.
BP 118/74, feet normal. A1c 9.6, still above goal.
Tighten carb ratio to 1:10. Educator visit in two weeks.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
