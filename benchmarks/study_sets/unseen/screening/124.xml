<PatientMatching>
<TEXT><![CDATA[
Record date: 2074-03-19

GERIATRIC CONSULT
86 yo man with severe vascular dementia. Answers simple questions pleasantly in English but cannot say where he is or why. Not competent to consent; daughter holds activated DPOA for health care.
Hx: IDDM, CAD s/p MI x2 ('58, '66), 4V CABG 10/66, CHF EF 30%, CRF due to diabetes, R TMA '71 for diabetic foot infection. No abdominal surgery. Teetotaler.
Meds: aspirin 81, Coreg 6.25 bid, Nitro-Dur 0.4, Lasix 60, K-Dur 20, pravastatin, NPH 12 qam.
BP 112/60. JVP 8. Few basilar crackles. TMA well healed.
NA 137, K 4.1, CL 99, CO2 29, BUN 52*, CRE 2.4*, GLU 109, A1C 6.2
Suggest less insulin, as he is too tightly controlled.

Record date: 2074-07-08

HOME VISIT
Now mostly bed to chair. Daughter reports poor intake and some evening agitation. No sign of chest pain, and breathing is comfortable on two pillows. Sugars 130-200 on NPH 6 units. She gives him his potassium supplement and a chewable multivitamin in applesauce with the heart pills and aspirin.
Wt 139. Lungs nearly clear. No pressure sores.
BUN/Cr 58/2.6.
Long talk about goals. Daughter has decided on his behalf against dialysis and further hospital stays. Hospice referral made. Continue present meds for now, trazodone 25 at dusk.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="not met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
