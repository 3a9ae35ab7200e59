<PatientMatching>
<TEXT><![CDATA[
Record date: 2112-01-25

TRANSPLANT CLINIC
53 yo accountant, ESRD from type 1 diabetes, s/p simultaneous pancreas-kidney txp 7/05 via midline laparotomy. Pancreas graft failed in '09 and he is back on insulin. Partial SBO 3/10, resolved with NG suction. Triopathy. DKA as a teenager only.
He reports no fever or graft pain. Pre-transplant cath had clean coronaries.
Meds: Prograf 2 bid, CellCept, pred 5, Bactrim, glargine/aspart, ASA 81 for cardioprotection, Mag-Ox 400 bid.
No alcohol or drugs.
BP 138/82. Graft nontender. Reduced sensation to the ankles.
FK level 8.8. Chem: 139/5.0/107/21/30/1.6/144. HgA1c 7.4.

Record date: 2112-06-14

Return visit. Had a week of diarrhea in May, when the creatinine bumped to 2.2; it settled with fluids and a lower CellCept dose. BK and CMV negative. Feels back to normal and is working full days. No chest pain or dyspnea. Retina stable after old laser.
Still on magnesium, and now sodium bicarbonate as well. Aspirin continues.
BP 132/78, wt 171. No edema. Abdomen soft with a small incisional hernia.
Today: BUN 28, SCr 1.7, Mg 1.7, FK 6.9.
Discussed repeat pancreas listing. He has weighed it and does not want another operation. Labs monthly, skin check with dermatology, return in 4 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
