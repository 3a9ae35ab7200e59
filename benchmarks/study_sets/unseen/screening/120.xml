<PatientMatching>
<TEXT><![CDATA[
Record date: 2102-06-09

WOMEN'S HEALTH
54 yo Haitian Creole speaker, requires interpreter. Hotel housekeeper. Here for diabetes, diagnosed 3/00.
PSH: TAH/BSO '94 for fibroids, lap chole 11/98.
Meds: metformin 500 bid, HCTZ 12.5. Denies herbs, teas or vitamins. No aspirin.
No tobacco, alcohol or drugs. Mother died of kidney failure and was blind from diabetes.
ROS: no chest pain, no numbness, occasional hot flashes.
BP 136/84, BMI 32. No distress. Low transverse and port scars. Foot exam normal.
Labs: 139/3.9/101/28/11/0.7/154. A1c today is 7.0. Urine creatinine 112, microalbumin 0.6.
Plan: nutrition class in Creole, mammogram, eye photos.

Record date: 2102-12-15

Urgent visit, interpreter on the phone. Three days of dysuria and frequency, no fever, flank pain or vomiting. Sugars a bit higher this week, up to 210.
Afebrile, BP 132/80. Mild suprapubic tenderness, no CVAT.
Dip: leuk esterase and nitrite positive, glucose trace, ketones negative.
Retinal photographs from July were normal. A1c last month 6.8.
Imp: uncomplicated cystitis. Macrobid for 5 days. Also raised starting a statin; after hearing the pros and cons she wants to try diet first. Teach-back done. She will call if fever develops, otherwise return in March.
]]></TEXT>
<TAGS>
<ABDOMINAL met="met" />
<ADVANCED-CAD met="not met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="not met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="not met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
