"""Generated hospitals, as published tables.

Each is a lopsided sample of one large population of stays, whose answers come from the real indicators' SQL.
"""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cache

import numpy as np
import polars as pl

import sql
from etl.store.mart import indicator_names, step_query
from etl.store.warehouse import connect

SIZE = 5000
YES_OR_NO = {
    "af": 0.8, "has_note": 0.9, "died": 0.08, "hospice": 0.03, "af_postoperative": 0.04, "mechanical_valve": 0.04,
    "mitral_stenosis": 0.03, "anticoagulant": 0.6, "discharge_drugs_listed": 0.7, "other_indication": 0.15,
    "antiarrhythmic": 0.4, "class_ic": 0.4, "structural_heart_disease": 0.4, "heart_failure": 0.2,
    "bleeding_risk_documented": 0.4, "creatinine_measured": 0.6, "labs_cover_stay": 0.5, "minor": 0.05,
}  # fmt: skip
SCORES = {str(n): (n, n) for n in range(10)} | {"<2": (0, 1), ">1": (2, 9), ">2": (3, 9), "blank": None, "none": None}
CHOICES = {
    "department": ["Cardio A", "Cardio B", "Cardio C", "Lungs", "Nerves", "Bones"],
    "quarter": ["2021-Q1", "2021-Q2", "2021-Q3", "2021-Q4", "2022-Q1", "2022-Q2", ""],
    "score": [*SCORES, "0", "0", "1", "none", "none", "none"],
    "stated_va": [None] * 8 + [0, 1, 3],
    "computed_va": [0, 1, 2, 3, 4],
    "sex": ["F", "M"],
    "af_type": ["permanent", "paroxysmal"],
    "no_anticoagulant_reason": [None] * 5 + ["refusal"],
    "finding": ["", "", "", "not_coded", "not_supported", "other_type"],
}
CELL_KEY = ("population", "period_type", "period", "dimension", "dimension_value")


@cache
def population():
    """One row a stay. Each indicator's column is its answer, or null."""
    rng = np.random.default_rng(0)
    columns = {name: rng.random(SIZE) < share for name, share in YES_OR_NO.items()}
    columns |= {name: [values[at] for at in rng.integers(len(values), size=SIZE)] for name, values in CHOICES.items()}
    bounds = [SCORES[score] or (None, None) for score in columns["score"]]
    stays = pl.DataFrame(columns).with_columns(
        source=pl.lit("s"),
        stay_id=pl.int_range(SIZE),
        age=70,
        score_min=pl.Series([low for low, _ in bounds]),
        score_max=pl.Series([high for _, high in bounds]),
        score_stated=pl.col("score") != "none",
        va_documented=pl.col("stated_va").is_not_null(),
        cardiology=pl.col("department").str.starts_with("Cardio"),
        year=pl.col("quarter").str.head(4),
        anticoagulant_reviewed=pl.lit(None, pl.Boolean),
        finding=pl.when("af", "has_note", ~pl.col("minor")).then("finding").otherwise(pl.lit("")),
    )
    con = connect()
    con.register("score_points", stays.filter("af", ~pl.col("minor")).to_arrow())
    con.execute(sql.query("macros"))
    for view in ("findings/af_stays", "indicator_answers"):
        con.execute(f"CREATE TEMP VIEW {view.rpartition('/')[2]} AS {step_query(view)}")
    answers = con.sql(sql.query("summaries/qi_stays")).pl().pivot("indicator", index="stay_id", values="met")
    answers = answers.rename({name: f"met:{name}" for name in indicator_names()})
    return stays.join(answers, on="stay_id", how="left", maintain_order="left")


@cache
def column(name):
    return population()[name].to_numpy()


@cache
def answered(indicator, answer):
    return population()[f"met:{indicator}"].eq_missing(answer).to_numpy()


def counted(indicator):
    return answered(indicator, True) | answered(indicator, False)


def undetermined(indicator):
    settled_by = {"anticoagulated_esc2024": "discharge_drugs_listed", "creatinine_measured": "labs_cover_stay"}
    return answered(indicator, False) & (~column(settled_by[indicator]) if indicator in settled_by else False)


@cache
def among(name, *values):
    return population()[name].is_in(values).to_numpy()


def stays_of(population_name):
    return ~column("minor") & (column("cardiology") | (population_name == "all"))


@dataclass(frozen=True)
class Hospital:
    has: np.ndarray  # Which of the population's stays.

    @classmethod
    def whole(cls):
        return cls(np.ones(SIZE, bool))

    @classmethod
    def lopsided(cls, seed):
        """Many kinds of stay are rare or absent, so that small counts turn up in every corner."""
        rng, weights = np.random.default_rng(seed), np.ones(SIZE)
        kinds = [column(name) == (share < 0.5) for name, share in YES_OR_NO.items()]
        kinds += [among(name, value) for name in ("department", "quarter", "score") for value in CHOICES[name][:15]]
        kinds += [column("va_documented"), ~column("cardiology"), column("anticoagulant"), column("finding") != ""]
        for kind in kinds:
            weights[kind] *= rng.choice([1, 1, 1, 0.05, 0.02])
        size = rng.choice([8, 20, 50, 100, 200, 400, 800])
        has = np.zeros(SIZE, bool)
        has[rng.choice(SIZE, size, replace=False, p=weights / weights.sum())] = True
        return cls(has)

    def count(self, stays):
        return int(np.count_nonzero(self.has & stays))

    def cell(self, indicator, stays):
        numerator, denominator = self.count(stays & answered(indicator, True)), self.count(stays & counted(indicator))
        share = numerator / denominator if denominator else None
        return {
            "indicator": indicator, "numerator": numerator, "denominator": denominator, "patients": denominator,
            "excluded": self.count(stays & column("af")) - denominator, "proportion": share, "ci_low": share,
            "ci_high": share, "provisional": False, "undetermined": self.count(stays & undetermined(indicator)),
        }  # fmt: skip

    def cells(self):
        slices = [("all", "all", "all", "all", True)]
        slices += [("all", "all", "department", each, among("department", each)) for each in CHOICES["department"]]
        slices += [("quarter", each, "all", "all", among("quarter", each)) for each in CHOICES["quarter"] if each]
        slices += [("year", each, "all", "all", among("year", each)) for each in ("2021", "2022")]
        return [
            self.cell(indicator, stays_of(name) & stays) | dict(zip(CELL_KEY, (name, *key), strict=True))
            for *key, stays in slices
            for name in ("all", "cardiology")
            for indicator in ("score_documented", "anticoagulated_esc2024")
            if stays is True or self.count(stays_of(name) & stays & column("af"))
        ]

    def tables(self):
        name = "cardiology" if self.count(stays_of("cardiology")) else "all"
        stated = stays_of(name) & counted("score_2_or_more_of_stated")
        scores = [(score, size) for score in SCORES if (size := self.count(stated & among("score", score)))]
        steps = [("stay", "under_18", self.count(column("minor")))]
        steps += [("note", step, 0) for step in ("repeated", "no_stay", "empty", "headline_only", "too_long")]
        own = population().filter(self.has & ~column("minor"))
        run = {"status": "done", "started_at": datetime(2022, 7, 2), "data_through": date(2022, 6, 30)}
        no_audit = pl.DataFrame(schema={"audited": pl.Int64, "ci_low": pl.Float64})
        headlines = [self.cell(each, stays_of(name)) | {"population": name} for each in indicator_names()]
        tables = {
            "headlines": pl.DataFrame(headlines),
            "indicators": pl.read_csv(sql.list_path("indicators")),
            "qi_proportions": pl.DataFrame(self.cells(), infer_schema_length=None),
            "score_distribution": pl.DataFrame(scores, schema=["score", "count"], orient="row"),
            "cohort_attrition": pl.DataFrame(steps, schema=["unit", "step", "removed"], orient="row"),
            "cohort": own.select("cardiology", "has_note", af_coded="af"),
            "coding_audit": own.select("finding"),
            "validation": no_audit,
            "qi_corrected": no_audit,
            "data_checks": pl.DataFrame({"check_name": ["feed_is_fresh"], "status": ["pass"]}),
            "runs": pl.DataFrame([run | {"newest_data_at": None, "rule_version": "abc", "models": None}]),
        }
        return {table: rows.with_columns(source=pl.lit("s"), run_id=1) for table, rows in tables.items()}
