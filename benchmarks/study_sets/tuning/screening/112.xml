<PatientMatching>
<TEXT><![CDATA[
Record date: 2099-11-04

NEUROLOGY DISCHARGE
79 yo Cantonese-speaking man, no English, with a large L MCA stroke leaving global aphasia and R hemiplegia. He lacks capacity; health care proxy (wife) has been invoked.
PMH: DM2 with nephropathy and retinopathy, HTN, Billroth II for ulcer '62. No alcohol or drug history.
Course complicated by aspiration PNA and by an NSTEMI on 10/27, troponin 3.8, managed medically at the family's request. Echo EF 40% with inferior hypokinesis.
Labs: 142/4.4/108/23/39/2.2. Hct 33. Hemoglobin A1c 10.1.
Meds: ASA 325 for CAD and stroke, metoprolol 25 tid, atorvastatin 80, nitropaste, NPH, B12 1000 mcg daily, ferrous gluconate.
To rehab on a pureed diet with thickened liquids.

Record date: 2100-01-12

REHAB FOLLOW-UP
Wife and son give the history through an interpreter. He follows no commands, even in his own language, and needs two to transfer. Eats with help. No apparent chest discomfort or dyspnea. Sugars 180-260.
BP 132/70, HR 64. Chest clear. Old upper midline scar. Sacrum intact. R arm spastic.
Creatinine remains elevated at 2.0; K 4.7.
Continue aspirin, beta blocker, statin, B12 and iron. NPH up by 4 units. Wife declined a feeding tube on his behalf and signed the papers for long-term care.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="not met" />
<MI-6MOS met="met" />
</TAGS>
</PatientMatching>
