<PatientMatching>
<TEXT><![CDATA[
Record date: 2096-04-02

RENAL CLINIC
59 yo man, T1DM since age 15, with Kimmelstiel-Wilson disease on biopsy '90, laser both eyes, painful neuropathy. Last DKA in '71. L forearm AVF placed 1/96, not yet in use.
He describes mild fatigue but no nausea or itch. Works from home as a copy editor. No alcohol, no drugs.
Meds: insulin pump, Lasix 80, amlodipine, calcitriol, Nephrocaps, gabapentin.
BP 152/84, 1+ edema, good thrill. Absent ankle jerks.
Na/K 138/5.1, BUN/Cr 62/3.9, phos 5.2, Hct 32, A1c 9.9.
He has chosen hemodialysis when the time comes. Low K diet reviewed.

Record date: 2096-10-21

DISCHARGE SUMMARY
Admitted 10/16 with dyspnea and jaw ache. Lateral ST depressions, ruled in for NQWMI with TnI peak 14. Cath with minimal dye: 90% OM1, treated with a BMS; 50% RCA. Diuresed 4 kg. Pain free since. Creatinine peaked at 4.9 and was 4.2 on the day of discharge; dialysis not needed. Glucose ran high without ketosis. HbA1c 10.3.
Exam at discharge: lungs clear, abdomen soft, no groin hematoma.
Meds: EC aspirin 325, Plavix 75, carvedilol 12.5 bid, Imdur 30, atorvastatin 80, Lasix 80 bid, Nephrocaps 1 daily, calcitriol, gabapentin, insulin.
Follow up with renal in one week and cardiology in three. Patient verbalized understanding.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="met" />
</TAGS>
</PatientMatching>
