<PatientMatching>
<TEXT><![CDATA[
Record date: 2089-03-06

CCU DISCHARGE
69 yo florist admitted 3/1 after telling her husband of pain between the shoulder blades. NSTEMI, TnI 5.2. Cath: 95% mid LAD, one DES. EF 50%.
PMH: DM2 on metformin, uncomplicated; RA; s/p open appendectomy '41; L nephrectomy (transabdominal, donor to her brother) '68.
No tobacco, rare wine.
D/c meds: ASA 81, ticagrelor, metoprolol 25 bid, atorvastatin 80, MTX 15 weekly, folic acid 1 mg, metformin.
Labs: 140/4.2/104/26/18/1.1, A1c 6.3, LDL 132.
She took part in teaching and signed up for rehab.

Record date: 2089-07-18

Cardiology. Finished 36 sessions. Dyspnea on ticagrelor, so changed to clopidogrel in April with relief. No angina. BP 118/68, P 60, exam normal. LDL 61, CK 88. Continue both antiplatelets through next March.

Record date: 2090-01-29

PCP visit. Doing well since her MI last March. Busy at the shop and on her feet all day with no chest or back discomfort. Morning stiffness about 20 minutes. No numbness. Eye exam negative for diabetic changes.
Meds confirmed: aspirin, Plavix, metoprolol, Lipitor, methotrexate, daily folic acid, metformin, and omega-3 capsules.
BP 122/70. No synovitis. Foot exam normal.
CBC and LFTs normal. Creat 1.2, A1c 6.1.
No changes. She elects to have the shingles vaccine.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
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
