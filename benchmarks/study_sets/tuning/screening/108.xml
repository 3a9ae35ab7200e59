<PatientMatching>
<TEXT><![CDATA[
Record date: 2073-02-26

MEDICAL CLINIC
70 yo woman from the Azores, Portuguese only, interpreter present. AODM for 15 years. Burning and numbness in both feet at night for a year, getting worse.
PMH: HTN, OA knees, cataract extraction OD 5/70, vein stripping '55. Never had heart trouble. Sister had a colectomy for cancer.
Meds: glipizide 10 bid, enalapril 10, ASA 81 qd for primary prevention, Tylenol.
Lives alone, manages her own pills and money. Does not drink or smoke.
BP 140/80. Heart regular, no murmur. Abdomen soft. Stocking loss to pin and vibration to mid shin. Pulses 2+, no ulcers.
Glu 188, BUN 18, Cre 1.0, HgbA1C 8.8, B12 190.
Imp: diabetic peripheral neuropathy, with low B12 as well. Start nortriptyline 10 hs and oral B12.

Record date: 2073-06-18

Return visit with phone interpreter. Feet are less painful and she is sleeping through the night. Some dry mouth. Denies chest pressure or shortness of breath on her walk to church.
Taking cyanocobalamin 1000 mcg daily, along with glucosamine for her knees. Other meds unchanged, including aspirin.
BP 134/76, wt 158. Callus L great toe, skin intact.
A1C 8.3, B12 460.
Recommended bedtime insulin; she considered it and declines for now, but agrees to metformin. Podiatry referral.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
