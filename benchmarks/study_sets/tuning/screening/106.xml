<PatientMatching>
<TEXT><![CDATA[
Record date: 2067-08-15

SURGERY CLINIC
47 yo bank teller, 3 wks s/p lap appy for nonperforated appendicitis. She says she is eating normally and is off Percocet. Ports clean, no hernia. Path benign.
Other history: type 2 diabetes dx 2/65, asthma, migraine, TAH for fibroids '61.
Meds: metformin 500 bid, albuterol prn, Excedrin once or twice a month for headache.
Nonsmoker. 2 glasses of wine a week. Never used illicit drugs.
Inpatient labs reviewed: WBC 14.2, lytes normal, BUN and creatinine were 14 and 0.8.
May lift as tolerated in another week. Discharged from our care.

Record date: 2068-01-09

PRIMARY CARE
Here for diabetes review. Home readings 120-160. Gained a little over the holidays. Had a fleeting sharp chest pain when twisting in November; ETT then was negative for ischemia at 11 METs and the pain has not returned. No paresthesias.
Took iron years ago for heavy periods, stopped after hysterectomy. Her only OTC now is vitamin D 1000 units.
BP 126/78, wt 181. No wheeze. Feet normal to monofilament. Optometry: no diabetic changes.
Hemoglobin A1c came back at 7.2%. Urine albumin/creatinine ratio 8.
Plan: we went over options and she chose to increase metformin to 1000 bid. Dietitian. Recheck in 3-4 months.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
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
