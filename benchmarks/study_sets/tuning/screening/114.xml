<PatientMatching>
<TEXT><![CDATA[
Record date: 2094-01-20

CARDIOLOGY
66 yo retired nurse, who describes six weeks of substernal pressure walking uphill, relieved by rest. Never had an MI.
PMH: DM2 (2 yrs, diet), lipids, osteopenia, lumpectomy + XRT '86, L THR 7/90.
Meds: Ecotrin 81, Crestor 10, Os-Cal bid, CoQ10.
No tobacco. A sherry once a week.
BP 138/80, P 76. No murmurs. Abdomen soft. Pulses and sensation normal.
ETT-thallium: 5 min, typical pain, 1.5 mm ST depression, reversible inferior defect consistent with ischemia.
Chol 172, LDL 91, BUN 17, creat 0.9, A1c 6.4.
Start metoprolol 25 bid and SL nitro. Catheterization discussed; she wishes to go ahead.

Record date: 2094-02-08

CATH NOTE
R radial approach. LM normal, LAD 40% mid, LCx small, RCA chronically occluded with good L to R collaterals. LVEF 60% with normal wall motion. No intervention attempted. Enzymes negative. Post-procedure creatinine 1.0. Medical therapy advised; Imdur 30 added.

Record date: 2094-05-16

Better, though she still has angina once or twice a week if she hurries in the cold. No rest pain. Nitrate headache has faded. Continues aspirin, metoprolol, Imdur, Crestor, calcium and CoQ10.
BP 120/70, P 58. Eye report: no retinopathy.
Add amlodipine 2.5. Refer to cardiac rehab. Return in 4 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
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
