<PatientMatching>
<TEXT><![CDATA[
Record date: 2103-03-30

HEART FAILURE CLINIC
76 yo retired attorney, who gives his own history. Ischemic CMP after a large AWMI in '89, ICD 9/97, chronic AF. Type 2 DM since '99 on sitagliptin, with no retinopathy, neuropathy or proteinuria. No surgery apart from the device and cataracts.
Aspirin was stopped in 2100 after a diverticular bleed; on warfarin alone.
Other meds: carvedilol 25 bid, Imdur 60, rosuvastatin 20, torsemide 40, spironolactone, vitamin D3.
One martini a week. Up 7 lb with two pillow orthopnea. No angina.
JVP 12, S3, 2+ edema.
Na 134 / K 4.6 / BUN 29 / Cr 1.3 / BNP 940 / A1c 7.0
Double the torsemide.

Record date: 2103-04-20

Recheck. Down 11 lb and breathing easily, but lightheaded on standing. No shocks and no chest pain. Device check shows no ventricular arrhythmia.
BP 96/58 sitting, 84/50 standing. JVP flat. Lungs clear, no edema.
            4/20   3/30
BUN         54     29
Creatinine  1.9    1.3
Potassium   5.2    4.6
INR         2.6    2.3
Imp: overdiuresed, with a prerenal rise in creatinine. Hold torsemide for two days, then 60 daily. Hold spironolactone. Labs on Monday. He asked about turning off the ICD at some point and has chosen to leave it on for now. Return in two weeks.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
