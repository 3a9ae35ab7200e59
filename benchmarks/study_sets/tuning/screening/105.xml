<PatientMatching>
<TEXT><![CDATA[
Record date: 2110-02-03

GERIATRICS
84 yo nursing home resident, a former English teacher, with advanced Alzheimer's. Speaks in short phrases and is oriented to name only. Son is her legal guardian and makes all medical decisions.
PMH: DM2 30 yrs, PDR s/p PRP OU '98, L BKA 6/04 for diabetic gangrene, CKD 3, anemia, R hip ORIF '07. No known CAD.
Meds: glargine 14 u, baby aspirin for cardiac prevention, donepezil, FeSO4 325 bid, senna, vit D.
No alcohol or tobacco. Staff report fair appetite and no falls.
Exam: calm, BP 138/66. Lungs clear, abdomen benign and unscarred. Stump intact. R heel soft but closed.
          02/01/10   08/12/09
BUN       41         38
CREAT     1.7        1.6
HGBA1C    7.6        8.0
HCT       31.2       30.4

Record date: 2110-05-20

Nursing home follow-up. Two morning sugars in the 50s last week, treated with juice. Eating about half her meals. No fever, cough or apparent pain. Has a new shallow 1 cm ulcer on the right heel, clean base.
Weight down 4 lb. BUN 44, creatinine 1.8.
Reduce glargine to 8 units. Heel boot and daily dressings. Continue iron and aspirin; add zinc and vitamin C for healing. Spoke with guardian, who confirms DNR/DNI and consents to bedside debridement if it is needed.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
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
<MAKES-DECISIONS met="not met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
