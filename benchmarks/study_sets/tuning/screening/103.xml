<PatientMatching>
<TEXT><![CDATA[
Record date: 2101-01-14

CCU ADMISSION
61 yo Spanish-speaking woman, history through hospital interpreter. Two hours of crushing SSCP with diaphoresis.
PMH: DM2 x 6 yrs, HTN, high chol. No prior surgery. No tobacco, EtOH or drugs.
Home meds: metformin 850 bid, HCTZ 25.
ECG: 3 mm STE V1-V4. Taken straight to lab, consent signed by patient with interpreter. 100% prox LAD, stented with good flow. Peak CK 1840, TnT 6.2.
136 | 101 | 16
----------------< 214
4.1 |  25 | 0.9
Glycohemoglobin 8.4%. UA no protein, no ketones.
Imp: acute anterior STEMI. ASA, Plavix, Lopressor, Lipitor 80, captopril. Hold metformin 48 hrs. Echo in am.

Record date: 2101-03-22

CARDIOLOGY OFFICE
Seen with her daughter translating, as she has no English. Doing well since January's infarct. No angina, orthopnea or palpitations. Goes to rehab twice a week and is cooking with less salt.
Meds: aspirin 81, clopidogrel 75, Toprol XL 100, atorvastatin 80, lisinopril 10, metformin.
BP 124/72, HR 62. Chest clear, groin site healed, pulses full, sensation normal in both feet.
Echo: EF 45%, apical hypokinesis, no thrombus. K 4.4, creat 1.0, LDL 66.
Plan: dual antiplatelets for a year. She asks to go back to work at the laundry and may do so part time.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="met" />
</TAGS>
</PatientMatching>
