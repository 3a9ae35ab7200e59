<PatientMatching>
<TEXT><![CDATA[
Record date: 2076-02-14

DISCHARGE SUMMARY
63 yo postal clerk who came in on 2/9 describing indigestion and L arm heaviness. Inferior ST elevation, given tPA with resolution. Peak CK 960. Cath: 85% mid RCA, stented. EF 55%.
PMH: DM2 since '70, HTN, s/p CCY 6/66, BPH. Nonsmoker, rare beer.
Discharge meds: aspirin 325, ticlopidine x 4 wks, atenolol 50, simvastatin 40, lisinopril 10, glyburide 5. KCl was given in house for one low value.
BUN 20, Cr 1.3, K 4.0, glycosylated Hgb 9.1%.
Dx: acute inferior myocardial infarction.

Record date: 2076-06-03

Cardiology. Finished rehab and is back on the counter full time. No chest pain or dyspnea. Stress test last week: 10 minutes, no symptoms and no ECG changes. BP 126/74, P 56. Lungs clear, no edema. LDL 82. Same regimen, off ticlopidine.

Record date: 2077-01-26

Primary care. Nearly a year out from his heart attack and feels well. Shovels his own walk, against advice. Nocturia x2. Eyes checked in the fall with no diabetic disease; no tingling in the feet.
Meds: ASA, atenolol, simvastatin, lisinopril, glyburide, terazosin.
Wt 197, BP 130/76. Monofilament 10/10.
Lytes 140/4.5/102/28, BUN/creat 18/1.2, A1c 7.3, PSA 2.1.
He agrees to a screening colonoscopy. Follow up in six months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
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
