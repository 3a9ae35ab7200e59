<PatientMatching>
<TEXT><![CDATA[
Record date: 2079-01-08

CARDIOLOGY CONSULT
Asked to see this 74 yo man, POD 2 from open AAA repair, for chest heaviness which he rates 6/10.
PMH: DM2 x 20 yrs with proteinuric diabetic kidney disease (baseline Cr 1.6), HTN, COPD, appy as a teen.
SH: retired printer, 60 pack-years, two beers a week.
HR 104, BP 150/86. Bibasilar rales. Laparotomy incision clean.
ECG: new 2 mm ST depression V3-V6, ischemic. CK 612, MB 48, troponin I 11.3.
BUN and creatinine are 44 and 2.3. Hct 28. A1c on admission 7.1.
Imp: perioperative non-ST elevation MI. Aspirin, IV Lopressor, nitrates, transfuse one unit. He prefers to avoid cath because of his kidneys.

Record date: 2079-04-24

OFFICE
First visit since leaving rehab. He is slowly regaining strength. Gets mild chest pressure carrying groceries, perhaps weekly, which stops when he rests. No PND.
Meds: ECASA 81, metoprolol 75 bid, isosorbide mononitrate 60, Lipitor 40, glipizide 5, Combivent. Takes nothing over the counter.
BP 128/68, P 62. Distant breath sounds. Incision healed. No edema.
P-MIBI: small lateral scar with mild peri-infarct ischemia, EF 50%.
138/4.9/106/22/31/1.7
Class II angina. Increase nitrate to 90. Will revisit angiography if symptoms progress. Return in 3 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="met" />
</TAGS>
</PatientMatching>
