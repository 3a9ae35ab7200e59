<PatientMatching>
<TEXT><![CDATA[
Record date: 2072-01-16

ED TO MEDICINE
33 yo line cook, T1DM since '50, third admission for DKA in two years. He says he lost his insulin while on a methamphetamine run. Also buys oxycodone on the street. Does not drink.
Complications: proliferative retinopathy with laser 8/70; necrobiosis on both shins. Surgery: I&D of forearm abscess '69.
P 124, RR 30, fruity breath. Abdomen diffusely tender but soft. Oriented x3.
129/5.8/92/7/28/1.3/640. pH 7.05. Urine ketones 4+. Lipase normal. A1c 13.4. ECG with peaked T waves, no ischemia.
Insulin infusion and fluids per protocol. Social work and addiction service to see.

Record date: 2072-01-20

Discharge note. Acidosis cleared within a day. No infection found. Creatinine 0.8. He chose a 28 day residential program and goes there directly. Medications are glargine 26 units, lispro with meals and buprenorphine, nothing else.

Record date: 2072-08-11

DIABETES CLINIC
Seven months clean and living in a sober house. No hospital visits since January. Checks four times a day. Reports new floaters in the right eye. No chest pain. No over the counter products.
BP 120/76, wt up 14 lb. Shin plaques unchanged. Feet intact.
A1c 9.7, Cr 0.9.
Urgent retina appointment made for tomorrow. Glargine to 28. Congratulated him.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
