"""What a reviewer can be asked, with the answers that can be given. Answers are stored as text."""

from dataclasses import dataclass

from etl.concepts.scores import HIGHEST, label_of

YES_NO = {"true": "Yes", "false": "No"}
STATED = {
    **{label_of(score, score): str(score) for score in range(10)},
    **{label_of(score, HIGHEST): f"{score} or more" for score in range(1, 9)},
    **{label_of(0, score): f"{score} or less" for score in range(1, 9)},
    **{label_of(score, score + 1): f"{score} to {score + 1}" for score in range(1, 8)},
}
BLANK = {"none": "Not stated", "blank": "Stated without a value"}


@dataclass(frozen=True)
class Question:
    title: str
    choices: dict[str, str]
    hint: str = ""


AF = Question("AF or flutter", YES_NO, "Now or ever. Not if only suspected, ruled out or a relative's.")
AF_TYPE = Question(
    "Type of AF",
    {kind: kind.capitalize() for kind in ("unspecified", "paroxysmal", "persistent", "permanent", "flutter")},
    "At the end of the stay. Chronic is permanent. Flutter: without fibrillation.",
)
ANTICOAGULANT = Question(
    "Oral anticoagulant at discharge",
    YES_NO,
    "A DOAC or vitamin K antagonist, also if briefly paused. Not heparin or antiplatelets.",
)
REASON = Question(
    "Reason for no anticoagulant",
    {
        "none": "None given",
        "contraindication": "Contraindication",
        "refusal": "Refusal",
        "appendage_closure": "Appendage closure",
    },
)
RISK_FACTORS = {
    "heart_failure": Question("Heart failure", YES_NO, "Also an LVEF of 40% or less, or hypertrophic cardiomyopathy."),
    "hypertension": Question("Hypertension", YES_NO, "Systemic. Not a single high reading."),
    "diabetes": Question("Diabetes", YES_NO, "Not pre-diabetes or gestational diabetes."),
    "stroke": Question("Stroke, TIA or embolism", YES_NO, "Not a bleed, a venous thrombosis or a pulmonary embolism."),
    "vascular_disease": Question(
        "Vascular disease", YES_NO, "Infarction; coronary, peripheral or carotid disease; aortic plaque."
    ),
}
SCORE_HINT = "As the letter states it for this patient. Do not work it out."

# What a decision can overrule, by the names in `findings`.
DECIDED = {
    "af": AF,
    "af_type": AF_TYPE,
    "score": Question("Stated CHA₂DS₂-VASc", BLANK | {"va": "Only CHA₂DS₂-VA"} | STATED, SCORE_HINT),
    "anticoagulant": ANTICOAGULANT,
    "no_anticoagulant_reason": REASON,
    **RISK_FACTORS,
}

# An audit asks for all that any indicator takes from the letters, so that each can be corrected in full.
AUDIT_CHOICES = {
    "af": AF,
    "af_type": AF_TYPE,
    "score": Question("Stated CHA₂DS₂-VASc", BLANK | STATED, SCORE_HINT),
    "va": Question("Stated CHA₂DS₂-VA", BLANK | {str(score): str(score) for score in range(9)}),
    "anticoagulant": ANTICOAGULANT,
    "no_anticoagulant_reason": REASON,
}
# Asked only where the source's own record lacks them.
AUDIT_PERSON = {
    "age": Question("Age", {"none": "Not stated"} | {str(age): str(age) for age in range(121)}),
    "sex": Question("Sex", {"none": "Not stated", "F": "Female", "M": "Male"}),
}
AUDIT_TICKS = {
    **RISK_FACTORS,
    "structural_heart_disease": Question(
        "Structural heart disease", YES_NO, "Heart failure, infarction, coronary disease or cardiomyopathy."
    ),
    "mechanical_valve": Question("Mechanical valve", YES_NO),
    "mitral_stenosis": Question("Mitral stenosis", YES_NO, "Moderate or severe."),
    "af_postoperative": Question("AF only after heart surgery", YES_NO),
    "other_anticoagulant_indication": Question(
        "Other need to anticoagulate",
        YES_NO,
        "Venous thromboembolism, LV thrombus, a valve, cardioversion, ablation, HCM or amyloidosis.",
    ),
    "antiarrhythmic": Question("Antiarrhythmic at discharge", YES_NO, "Class I or III, sotalol included."),
    "class_ic": Question("Class IC drug at discharge", YES_NO, "Flecainide or propafenone."),
    "bleeding_risk_documented": Question("A bleeding-risk score", YES_NO, "HAS-BLED or the like."),
    "creatinine_measured": Question("A serum creatinine", YES_NO),
    "died": Question("Died in this stay", YES_NO),
    "hospice": Question("Hospice or comfort care", YES_NO),
}
