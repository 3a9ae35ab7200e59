<PatientMatching>
<TEXT><![CDATA[
Record date: 2084-11-12

ADMISSION H&P
67 yo Vietnamese-speaking woman; interview done via interpreter. Epigastric pressure and sweats since dawn.
PMH: DM2 since '66 with PDR, s/p vitrectomy OS 4/82; HTN; osteoporosis. No belly surgery. No EtOH, tobacco or drugs.
Meds: NPH, metformin, Fosamax, calcium + D.
BP 104/62, P 52. Lungs clear. ECG: ST elevation II, III, F.
Primary PCI, DES x2 to RCA; residual 70% D1. TnT peak 4.4.
Lytes 138/4.0/102/24, BUN 19, Cr 1.1, glu 305, acetone negative. A1c 10.6.
Imp: acute IMI. ASA, clopidogrel, statin, beta blocker once rate allows. Full code, per patient.

Record date: 2085-02-20

CARDIOLOGY CLINIC
Three months post infarct. Grandson came along, but we used the staff interpreter. She walks to the market daily and has had no chest pain. Some easy bruising. Vision on the left is still poor.
Current list: aspirin 81, Plavix 75, metoprolol succinate 50, atorvastatin 80, lisinopril 5, insulin, metformin, alendronate, Caltrate bid. She also takes ginseng capsules.
BP 126/70, P 60. No JVD or edema. Echo EF 52%.
Creat 1.0, LDL 58, A1c 9.8.
Doing well. Advised to drop the ginseng while on two antiplatelets and she agrees. Needs better glucose control; note sent to her PCP. Return in 6 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="met" />
</TAGS>
</PatientMatching>
