<PatientMatching>
<TEXT><![CDATA[
Record date: 2097-08-22

RENAL CONSULT
65 yo Arabic-speaking man, recently arrived, seen with a medical interpreter. Referred for elevated serum creatinine.
DM2 for 22 years. Laser to both eyes abroad in '92. HTN. Denies heart attack or chest pain. Only operation was a hemorrhoidectomy. Never alcohol or drugs.
Meds: premixed insulin, irbesartan 300 for BP and proteinuria, Aspirin 100 mg daily "to protect the heart".
BP 158/88. Laser scars on fundoscopy. No rub. No bruits. 1+ edema.
Na 140, K 5.0, Cl 108, CO2 20
BUN 46, Cr 2.7, eGFR 24
Prot/creat 3.2, SPEP negative, A1C 8.9%
Imp: CKD 4 from diabetic glomerulosclerosis. Add furosemide 40. No NSAIDs.

Record date: 2097-12-10

Follow-up with interpreter. Less swelling. Appetite good, no nausea or itching. He attended the kidney options class and, having talked with his family, has himself decided on peritoneal dialysis in the future. No catheter yet. Asks about fasting, and we discussed insulin adjustments.
Meds as before, including aspirin, plus furosemide and ergocalciferol 50,000 weekly.
BP 138/78. Lungs clear. Abdomen without scars or hernias.
Panel: 139/4.8/106/22/49/2.9. Hgb 11.4, iron stores adequate, PTH 140.
Slow progression. Transplant evaluation requested. Return in 3 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
