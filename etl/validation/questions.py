"""What a reviewer can be asked, by the names in `findings`, and which answers can be given. Answers are text."""

from collections.abc import Mapping
from dataclasses import dataclass

from etl.concepts.library import load_library
from etl.concepts.scores import HIGHEST, label_of
from etl.text.extraction.drugs import ORAL_ANTICOAGULANTS
from etl.text.fields import conditions

YES_NO = ("true", "false")
STATED = (
    *(label_of(score, score) for score in range(10)),
    *(label_of(score, HIGHEST) for score in range(1, 9)),
    *(label_of(0, score) for score in range(1, 9)),
    *(label_of(score, score + 1) for score in range(1, 8)),
)
DRUGS = sorted(drug for drug, drug_class in load_library(None).drugs.items() if drug_class in ORAL_ANTICOAGULANTS)


@dataclass(frozen=True)
class Question:
    choices: tuple[str, ...] = YES_NO
    silence: str | None = "false"  # The answer where the letters do not say.
    limits: tuple[float, float] | None = None  # Of a number, which is an answer too.
    only_if: tuple[str, str] | None = None  # Another question, and the answer to it that this one needs.

    def parse(self, typed: str) -> str | None:
        """The answer as it is stored, or None if it is no answer."""
        if typed in self.choices:
            return typed
        try:
            number = float(typed.replace(",", "."))
        except ValueError:
            return None
        return f"{number:g}" if self.limits and self.limits[0] <= number <= self.limits[1] else None

    def applies(self, answers: Mapping[str, str | None]) -> bool:
        return self.only_if is None or answers.get(self.only_if[0]) in (None, self.only_if[1])


def one_of(*choices: str, only_if: tuple[str, str] | None = None) -> Question:
    return Question(choices, choices[0], only_if=only_if)


def number(low: float, high: float, only_if: tuple[str, str] | None = None) -> Question:
    return Question(("none",), "none", (low, high), only_if)


def yes_or_no(*names: str) -> dict[str, Question]:
    return dict.fromkeys(names, Question())


WITH_AF, TREATED, UNTREATED = ("af", "true"), ("anticoagulant", "true"), ("anticoagulant", "false")
AF = {
    "af": Question(),
    "af_type": one_of("unspecified", "paroxysmal", "persistent", "permanent", "flutter", only_if=WITH_AF),
}
TREATMENT = {
    "anticoagulant": Question(),
    "anticoagulant_drug": one_of("none", *DRUGS, only_if=TREATED),
    "anticoagulant_daily_mg": number(1, 600, only_if=TREATED),
    "no_anticoagulant_reason": one_of("none", "contraindication", "refusal", "appendage_closure", only_if=UNTREATED),
}
RISK_FACTORS = yes_or_no(*conditions.RISK_FACTORS)

# What a decision can overrule: every finding that an indicator reads.
MAIN = {**AF, "score": one_of("none", "blank", "va", *STATED), **TREATMENT}
SCORED = {**RISK_FACTORS, "age": number(0, 120), "sex": Question(("F", "M"), None)}
MEASURED = {"creatinine": number(0.1, 25), "weight_kg": number(20, 350)}
DOSING = {
    **MEASURED,
    **yes_or_no("antiplatelet", "recent_coronary_event", "mechanical_valve", "mitral_stenosis"),
    **yes_or_no("venous_thromboembolism", "past_venous_thromboembolism", "reflux", "past_bleeding", "anaemia"),
    **yes_or_no("nsaid", "verapamil", "dronedarone", "ciclosporin", "erythromycin", "ketoconazole"),
    **yes_or_no("clopidogrel", "prasugrel", "ticagrelor"),
}
RHYTHM = {
    "af_subtype": one_of(
        "none", "chronic", "long_standing", *AF["af_type"].choices[1:], "typical", "atypical", only_if=WITH_AF
    ),
    "af_postoperative": Question(only_if=WITH_AF),
    **yes_or_no("antiarrhythmic", "class_ic", "rhythm_procedure", "admitted_for_af", "antiarrhythmic_before"),
    **yes_or_no("ablation_offered", "ablation_declined"),
}
FURTHER = {
    **yes_or_no("died", "hospice", "cardiomyopathy", "coronary_disease", "hypertrophic_cardiomyopathy"),
    **yes_or_no("cardiac_amyloidosis", "prosthetic_valve", "thrombophilia", "other_indication"),
    **yes_or_no("bleeding_risk_documented", "creatinine_measured", "risk_factors_assessed"),
    "stated_va": one_of("none", *map(str, range(9))),
}
FINDINGS = MAIN | SCORED | DOSING | RHYTHM | FURTHER
# What a reviewer says to something that afqi proposes: another code, or a gap in care.
VERDICTS = {
    "coding": Question(("change", "keep"), None),
    **{
        f"gap_{gap}": Question(silence=None)
        for gap in ("dose_too_low", "dose_too_high", "doac_with_valve", "needless_antiplatelet")
    },
}
DECIDED = FINDINGS | VERDICTS

# An audit asks for all that any indicator takes from the letters, so that each can be corrected in full.
AUDIT_CHOICES = {
    **AF,
    "score": one_of("none", "blank", *STATED),
    "va": one_of("none", "blank", *map(str, range(9))),
    **TREATMENT,
    **MEASURED,
}
# Asked only where the source's own record lacks them.
AUDIT_PERSON = {"age": number(0, 120), "sex": one_of("none", "F", "M")}
TICK_GROUPS = {
    "conditions": (
        *(*RISK_FACTORS, "structural_heart_disease", "hypertrophic_or_amyloid", "recent_coronary_event"),
        *("mechanical_valve", "mitral_stenosis", "other_anticoagulant_indication", "died", "hospice"),
    ),
    "drugs": ("antiplatelet", "antiarrhythmic", "class_ic"),
    "rhythm": (
        *("admitted_for_af", "af_postoperative", "only_chronic", "antiarrhythmic_before", "ablation_offered"),
        "ablation_declined",
    ),
    "mentioned": (
        *("bleeding_risk_documented", "creatinine_measured", "blood_pressure", "obesity", "hba1c", "sleep_apnoea"),
        *("alcohol", "exercise", "smoking"),
    ),
}
AUDIT_TICKS = {
    name: Question(only_if=WITH_AF if name in ("admitted_for_af", "af_postoperative", "only_chronic") else None)
    for group in TICK_GROUPS.values()
    for name in group
}
