<PatientMatching>
<TEXT><![CDATA[
Record date: 2109-04-04

MICU ADMISSION
58 yo woman with T1DM and anoxic brain injury since a hypoglycemic coma in '03. Lives in a skilled facility. Speaks a few words of English, her native language, but cannot take part in decisions; her husband is conservator.
PMH: diabetic retinopathy, gastroparesis, s/p open J-tube 5/06, Hartmann's for perforated diverticulitis '01 with later takedown. No CAD. No substance use ever.
Sent in for vomiting and tachypnea after basal insulin was held in error.
Labs: Na 130, K 5.6, CO2 10, gap 27, BUN 48, creat 2.0, glucose 702, ketones strongly positive. A1c 10.9. Troponin normal.
Imp: DKA with AKI. Insulin gtt and fluids. Husband consented to a central line.

Record date: 2109-06-17

FACILITY ROUNDS
Stable since her return in April. Orders now state that glargine is never to be held. Sugars 150-280. Tolerating night feeds by tube. Smiles and says hello; no sign of pain.
Meds via tube: metoclopramide, levetiracetam, liquid multivitamin, zinc sulfate 220 and ascorbic acid 500. No antiplatelet.
BP 116/68. Lungs clear. Tube site clean, old stoma scar. Small stage 2 sacral sore is healing.
BMP 138/4.3/102/26/22/1.1.
Raise glargine by 2 units. Care plan reviewed with her husband, who signed the annual consents.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="not met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
