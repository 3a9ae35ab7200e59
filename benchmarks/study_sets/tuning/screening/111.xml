<PatientMatching>
<TEXT><![CDATA[
Record date: 2081-03-03

INTERNAL MEDICINE
58 yo sales manager, annual physical. Says he feels fine apart from poor sleep and heartburn.
Problem list: DM2 ('77), HTN, gout, GERD, s/p L rotator cuff repair 9/79, vasectomy.
Meds: metformin 1 g bid, losartan 50, allopurinol 300, omeprazole, aspirin 81 for heart protection.
Habits: three or four scotches every night, more on weekends. CAGE 2/4. Cigars. No street drugs.
FH: brother had an MI last month at 61.
BP 154/92, wt 228. Ruddy. Fundi normal. Liver 12 cm. Feet normal. ECG normal.
GLU 171 / BUN 13 / CR 1.0 / AST 68 / ALT 59 / GGT 190 / MCV 101 / A1C 7.7
Advised that his drinking is well over safe limits and is raising his pressure.

Record date: 2081-08-25

Follow-up. Cut back for a few weeks, but admits he is again at about 28 drinks a week. No withdrawal symptoms or blackouts. One attack of podagra in June. No exertional chest pain. Stress echo, done because of his brother, showed no ischemia.
BP 148/90. Exam unchanged. Ultrasound: fatty liver, normal gallbladder.
A1c 7.4, urate 6.8, urine microalbumin normal.
Plan: offered naltrexone and counseling, and he wants to think it over. Increase losartan to 100. Continue aspirin with the PPI. Back in three months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="met" />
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
