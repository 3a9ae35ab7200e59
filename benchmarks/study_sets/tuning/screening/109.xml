<PatientMatching>
<TEXT><![CDATA[
Record date: 2088-07-12

CARDIOLOGY CONSULT
55 yo roofer referred for risk assessment before R inguinal hernia repair. He gives a history of an anterior MI in 11/82 while using cocaine, with PTCA of the LAD. Went through rehab and has been clean since '83. Also drank heavily then; sober five years.
Type 2 diabetes for 3 yrs, on metformin. No eye, kidney or nerve disease. No previous operations.
Meds: ASA 81, diltiazem CD 240, pravastatin 40, ramipril 5, SL NTG (never needs it).
Carries shingles up ladders without symptoms.
BP 128/76, P 66. No bruits, no gallop. ECG: old anteroseptal Q waves.
141/4.3/103/27/15/1.1, glucose 118, A1c 6.3.
Acceptable risk. Stay on aspirin.

Record date: 2089-02-07

Office follow-up. He decided against the hernia operation because it no longer bothers him and he could not take the time off. No angina, no dyspnea, no claudication. Attends NA weekly and sponsors two others. Takes no vitamins or herbals.
Wt 192, BP 122/74. Lungs clear. Small reducible hernia. Normal sensation in the feet.
LDL 88, HDL 41, CK normal, creatinine 1.0, A1c 6.2.
Imp: CAD with remote infarct, asymptomatic. Same medications. Working on his last five cigarettes a day; nicotine patch prescribed. See me in a year.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
