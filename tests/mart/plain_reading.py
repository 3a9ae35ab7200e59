"""The definitions of docs/indicators.md, written again in plain Python from the guidelines, and sharing no code or list
with the SQL. A stay is a dict of facts; an answer is True, False, or None where the stay does not count."""

FACTORS = {"heart_failure": 1, "hypertension": 1, "diabetes": 1, "stroke": 2, "vascular_disease": 1}
DOACS = ("apixaban", "dabigatran", "edoxaban", "rivaroxaban")


def risk_without_sex(stay):
    if stay["score"] is not None:
        return stay["score"] - (stay["sex"] == "F")
    return sum(points for name, points in FACTORS.items() if stay[name]) + (stay["age"] >= 65) + (stay["age"] >= 75)


def labelled_doses(stay, label):
    """The daily doses that the label allows."""
    age, weight, creatinine, drugs = stay["age"], stay["weight_kg"], stay["creatinine"], stay["other_drugs"]
    clearance = round((140 - age) * weight / (72 * creatinine) * (0.85 if stay["sex"] == "F" else 1))
    two_signs = (age >= 80) + (weight <= 60) + (creatinine >= 1.5) >= 2
    match label, stay["drug"]:
        case "us", "apixaban":
            return {5 if two_signs else 10}
        case "us", "rivaroxaban":
            return {15 if clearance <= 50 else 20}
        case _ if clearance < 15:
            return set()
        case "us", "dabigatran":
            return {150 if clearance <= 30 else 300}
        case "us", "edoxaban":
            return set() if clearance > 95 else {30 if clearance <= 50 else 60}
        case "eu", "apixaban":
            return {5 if two_signs or clearance < 30 else 10}
        case "eu", "edoxaban":
            return {30 if clearance <= 50 or weight <= 60 or "dronedarone" in drugs else 60}
        case "eu", "rivaroxaban":
            doses = {15 if clearance < 50 else 20}
            if stay["stent"] and "clopidogrel" in drugs:
                doses |= {15, 10} if 30 <= clearance < 50 else {15}
            return doses
    if clearance < 30:
        return set()
    if age >= 80 or "verapamil" in drugs:
        return {220}
    return {220, 300} if age >= 75 or clearance <= 50 or "clopidogrel" in drugs else {300}


def answers(stay, label):
    treated, risk = stay["drug"] is not None, risk_without_sex(stay)
    valve = stay["mechanical_valve"] or stay["mitral_stenosis"]
    excused = not treated and stay["reason"] is not None and not (valve and stay["reason"] == "appendage_closure")
    transient = stay["af_postoperative"] and not valve
    cardiomyopathy = stay["cardiac_amyloidosis"]
    leaves = not stay["died"]

    def among(counts, met):
        return met if counts else None

    on_doac = stay["drug"] in DOACS
    days = stay["days_to_next_stay"]
    return {
        "score_documented": stay["score"] is not None,
        "anticoagulated_esc2020": among(leaves and (valve or risk >= 2) and not excused and not transient, treated),
        "anticoagulated_esc2024": among(
            leaves and (valve or cardiomyopathy or risk >= 2) and not excused and not transient, treated
        ),
        "anticoagulated_esc_qi": among(leaves and (valve or risk >= 1) and not excused, treated),
        "anticoagulated_low_risk": among(
            leaves and stay["score"] is not None and risk <= 0 and not (valve or cardiomyopathy), treated
        ),
        "antiarrhythmic_in_permanent_af": among(
            leaves and stay["af_word"] == "permanent", bool({"dronedarone", "flecainide"} & stay["other_drugs"])
        ),
        "class_ic_in_structural_disease": among(
            leaves and (stay["heart_failure"] or cardiomyopathy or stay["stent"]), "flecainide" in stay["other_drugs"]
        ),
        "doac_dose_as_labelled": among(leaves and on_doac, on_doac and stay["daily_mg"] in labelled_doses(stay, label)),
        "doac_with_valve": among(leaves and valve, on_doac),
        "needless_antiplatelet": among(leaves and treated and not stay["stent"], "clopidogrel" in stay["other_drugs"]),
        "ablation_offered": among(
            leaves and stay["af_word"] == "paroxysmal" and stay["failed_drug"] and stay["ablation"] != "declined",
            stay["ablation"] == "offered",
        ),
        "stroke_within_year": among(leaves, days <= 365 and stay["next_stay"] == "stroke"),
        "bleeding_within_year": among(leaves and treated, days <= 365 and stay["next_stay"] == "bleed"),
    }
