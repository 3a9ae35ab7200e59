<PatientMatching>
<TEXT><![CDATA[
Record date: 2083-04-11

VASCULAR / PODIATRY ADMIT
51 yo man with poorly controlled DM2 and dense neuropathy, who says his R foot has been draining for 3 weeks. Plantar ulcer probes to bone.
PMH: hep C, h/o IVDU on methadone maintenance, GSW abdomen '59 s/p small bowel resection. No cardiac history. Quit alcohol in '75.
Meds: 70/30 insulin 40/24, methadone 80, gabapentin 600 tid. Avoids ASA since a GI bleed 8/80.
T 100.8. Pulses palpable. Foul 2 cm ulcer under the 2nd met head.
WBC 15.1, ESR 98. SMA-7 134/4.2/99/25/19/1.1/342. No ketones. HbA1c 11.8.
MRI shows osteo. Vanc and Zosyn. Consent obtained from patient for ray amp.

Record date: 2083-04-19

Discharge. S/p R 2nd ray amputation 4/13 with clean margins. Afebrile, wound granulating under a VAC. Cultures grew MSSA and he was narrowed to cefazolin, then oral therapy. Renal function stayed normal, Cr 1.0. Non weight bearing, VNA arranged. Insulin raised to 48/30.

Record date: 2083-08-02

Foot clinic. Amputation site is closed and he is wearing his custom shoes. Urine screens at his program have been clean. Sugars still in the 200s; A1c 10.4. No chest pain or claudication. No new meds or OTC products. Callus pared on the left. Daily foot checks stressed. Return in 8 weeks.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="met" />
<ENGLISH met="met" />
<HBA1C met="not met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
