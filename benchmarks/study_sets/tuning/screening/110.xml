<PatientMatching>
<TEXT><![CDATA[
Record date: 2105-09-09

SURGICAL ADMISSION
73 yo woman who tells us of 2 days of cramps, distension and bilious emesis. No flatus.
PMH: DM2 on glimepiride, no known complications; AF on Coumadin (told not to take ASA); sigmoid colectomy for diverticulitis '93.
SH: widow, retired bookkeeper, independent, no EtOH.
Exam: dry, distended, tympanitic, no peritoneal signs. CT: SBO with transition point in the pelvis.
Sodium      133 L
Potassium   3.2 L
Urea N      48 H
Creatinine  2.1 H
Glucose     196 H
Ketones negative, lactate 1.3, INR 2.4.
Plan: NGT, fluids for prerenal azotemia, vitamin K if she needs the OR.

Record date: 2105-09-19

DISCHARGE NOTE
Failed to open up, and after discussion she consented to ex lap with LOA on 9/12. No bowel resected. Troponins negative after a brief run of rapid AF. Diet advanced on POD 5. Creatinine back to her baseline of 0.9. A1c 6.9%.
Home on warfarin, digoxin, glimepiride, magnesium oxide 400 daily and a multivitamin.

Record date: 2105-10-10

Postop check. Appetite returning, bowels regular, walking to the shops again. No chest discomfort. Midline wound healed, no hernia. Still on the magnesium and MVI. INR 2.2, followed by her PCP. No heavy lifting for another month. Return as needed.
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
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
