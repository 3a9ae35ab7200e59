<PatientMatching>
<TEXT><![CDATA[
Record date: 2078-05-19

NEW PATIENT
52 yo school librarian, diet-controlled type 2 DM found on screening last year. Feels well and gives a clear account of her history.
PMH: hypothyroid, T&A as child, R knee scope '71, carpal tunnel release 4/75. No abdominal operations.
FH: father MI at 58, mother had diabetes with a BKA and was on dialysis. Brother is an alcoholic.
SH: married, never smoked, wine at holidays, denies recreational drugs.
ALL: aspirin (hives).
Meds: Synthroid 100 mcg, MVI daily, calcium carbonate 600 bid.
Exam: BP 122/74, BMI 29. Fundi benign. Heart regular. Abdomen soft, no scars. Vibration intact.
TEST        RESULT   RANGE
Creatinine  0.8      0.6-1.3
Hgb A1c     6.1      4.0-6.0
TSH         2.2      0.4-4.5

Record date: 2078-11-28

Six month check. Walking three miles most days and has lost 9 lb. No chest pain, dyspnea, numbness or visual change. Still takes her multivitamin and calcium, and has added fish oil on her sister's advice.
BP 118/70. Foot exam normal. Dilated eye exam in August was clean.
A1c 5.9, BUN/Cr 12/0.7, microalbumin negative, LDL 104.
Imp: DM2 in excellent control without complications. She would rather not start a statin, which is reasonable. Mammogram booked. Return in one year.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
