<PatientMatching>
<TEXT><![CDATA[
Record date: 2077-06-13

OFFICE NOTE
56 yo contractor, new to me. Diabetes for five years on glyburide; borderline BP. He says he has a six-pack after work every day, plus shots on weekends. DUI in '74. Smokes 1.5 ppd. Denies any drug use. Past surgery limited to a thumb tendon repair.
BP 150/92, wt 236. Fundi clear. Heart normal. Liver not enlarged. Feet normal.
Glucose 203, A1c 9.3, BUN 12, creat 1.0, TG 410, GGT 155, urine albumin negative.
Counseled on alcohol and tobacco. Start lisinopril.

Record date: 2077-11-28

POST-HOSPITAL VISIT
Had a heart attack five weeks ago while on a hunting trip, and was flown to an outside hospital where two stents were put in the circumflex. Records show a posterolateral STEMI on 10/22/77, EF 48%, discharge creatinine 1.1.
He has had no pain since. Quit smoking that day, but is still drinking 5 or 6 beers nightly and does not intend to stop.
Meds: ASA 325, prasugrel 10, Toprol 50, atorvastatin 80, lisinopril 20, glyburide 10, NTG prn. No supplements.
BP 132/84, P 68. Chest clear, no murmur, no edema. ECG: tall R in V2, lateral T inversion.
A1c 8.7, LDL 70, AST 58.
Plan: stressed the bleeding risk of alcohol with these drugs. He accepts cardiac rehab. Light duty only. Return in six weeks.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="not met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="not met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="met" />
</TAGS>
</PatientMatching>
