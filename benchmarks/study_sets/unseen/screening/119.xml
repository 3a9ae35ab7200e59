<PatientMatching>
<TEXT><![CDATA[
Record date: 2087-04-14

PRIMARY CARE
71 yo retired bus driver, in by himself, chatty as usual.
PROBLEMS
1. AODM '69, with peripheral neuropathy
2. ASHD: NQWMI 5/79, PTCA/stent LCx '83
3. HTN
4. s/p TURP '85, R CEA 2/86
MEDS: ASA 325 qd, Lopressor 50 bid, Zocor 40, Vasotec 10, NPH 30/14, Elavil 25 hs, folate 1 mg, vit E 400.
No angina since the stent. Feet feel like wood, but no sores. No alcohol for years, never a problem with it.
BP 134/72, P 60. Neck scar healed. Cor RRR. Abd soft. No vibration sense below the ankles.
CHEMISTRY   04/10/87
UREA N      22
CREATININE  1.2
HB A1C      8.2
Increase evening NPH to 16.

Record date: 2087-10-27

Six month return. Spent the summer at the lake and walked daily without chest symptoms. One low after skipping lunch. Burning in the toes wakes him about twice a week. He brought all his bottles, and is still taking the folate and vitamin E along with aspirin, beta blocker and statin.
BP 130/70, wt 188. Lungs clear. Thick nails, no ulceration.
Lytes 141/4.4/105/26, BUN 20, Cr 1.3, glyco 7.8%.
He would like to try Neurontin in place of Elavil; start 300 hs. Podiatry every 3 months. Flu shot given. Living will discussed, and he will fill it out at home.
]]></TEXT>
<TAGS>
<ABDOMINAL met="not met" />
<ADVANCED-CAD met="met" />
<ALCOHOL-ABUSE met="not met" />
<ASP-FOR-MI met="met" />
<CREATININE met="not met" />
<DIETSUPP-2MOS met="met" />
<DRUG-ABUSE met="not met" />
<ENGLISH met="met" />
<HBA1C met="met" />
<KETO-1YR met="not met" />
<MAJOR-DIABETES met="met" />
<MAKES-DECISIONS met="met" />
<MI-6MOS met="not met" />
</TAGS>
</PatientMatching>
