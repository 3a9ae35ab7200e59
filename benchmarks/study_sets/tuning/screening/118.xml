<PatientMatching>
<TEXT><![CDATA[
Record date: 2090-08-08

HOSPITAL MEDICINE
46 yo man with Down syndrome and insulin-requiring diabetes, from a group home, with fever and lethargy. At baseline chats in simple English. His sister is court-appointed guardian and gives consent for all care.
PMH: hypothyroidism, OSA, ear tubes, L ankle ORIF '81. No CAD. No alcohol or drugs.
Meds: glargine, aspart, levothyroxine, pravastatin for lipids, ASA 81 (CV prophylaxis), Centrum.
T 102, RR 28. Crackles at R base. Abdomen soft with no scars. Skin intact.
133/5.0/97/11/26/1.3/510, gap 25, serum ketones positive, pH 7.19. A1c 9.8. Troponin negative x2.
A/P: DKA precipitated by RLL pneumonia. Insulin drip, fluids, ceftriaxone and azithro. Sister updated.

Record date: 2090-11-14

PCP VISIT
Comes with a staff member. Fully recovered from the August admission and tells me all about his bowling league. A nurse now supervises each insulin dose. No lows. Refuses the CPAP most nights.
Med sheet reviewed: insulins, levothyroxine, pravastatin, aspirin and daily multivitamin, all given as ordered.
BP 112/70, wt 168. Lungs clear. Feet healthy, feels the filament. Eye exam without retinopathy.
Creatinine 0.9, TSH 3.1, A1c 9.7.
Glargine up to 30 units. Guardian phoned and approved the flu vaccine.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="not met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
