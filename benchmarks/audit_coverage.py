"""How often the audit's 95% intervals hold the true value, in simulated hospitals with a fallible reader.

Run from the project's folder: python -m benchmarks.audit_coverage [--hospitals N]
"""

import argparse
from dataclasses import dataclass

import numpy as np
import polars as pl

from etl.validation.estimates import EXCLUDED, MEASURES, NOT_AUDITED, UNANSWERED, Tally, estimate, proportion
from etl.validation.sampling import choose


@dataclass(frozen=True)
class Scenario:
    """The indicator is the share of AF stays that are treated."""

    af_missed: float = 0.06
    af_invented: float = 0.03
    drug_missed: float = 0.15
    drug_invented: float = 0.03
    af: float = 0.5
    treated: float = 0.7
    stays: int = 5000
    audited: int = 200
    errors_skipped: float = 0  # Reviewers give up on the very letters that the machine misreads.

    def hospital(self, stays: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Each stay's AF and class, by the machine and in truth."""
        af = rng.random(stays) < self.af
        drug = rng.random(stays) < np.where(af, self.treated, 0.1)
        read_af = af ^ (rng.random(stays) < np.where(af, self.af_missed, self.af_invented))
        read_drug = drug ^ (rng.random(stays) < np.where(drug, self.drug_missed, self.drug_invented))
        return read_af.astype(int), af.astype(int), np.where(read_af, read_drug, EXCLUDED), np.where(af, drug, EXCLUDED)


SCENARIOS = {
    "poor reader": Scenario(),
    "good reader": Scenario(0.02, 0.01, 0.03, 0.02),
    "rare errors": Scenario(0.002, 0.001, 0.01, 0.002),
    "rare errors, audit of 50": Scenario(0.005, 0.002, 0.02, 0.005, audited=50),
    "no errors": Scenario(0, 0, 0, 0),
    "wrong denominator only": Scenario(0.1, 0.1, 0, 0),
    "AF in 10% of stays": Scenario(af=0.1, af_invented=0.01),
    "5% treated": Scenario(treated=0.05),
    "audit of 50": Scenario(audited=50),
    "audit of 1,000": Scenario(audited=1000),
    "all 300 stays audited": Scenario(stays=300, audited=300),
    "half of the errors skipped": Scenario(errors_skipped=0.5),
}
WITH_MEASURES = ("poor reader", "good reader", "rare errors", "AF in 10% of stays")  # They take most of the time.


def simulate(scenario: Scenario, hospitals: int, measures: tuple[str, ...] = (), draws: int = 2000) -> pl.DataFrame:
    """One row for each hospital and figure. The sample is drawn and weighted by the product's own code."""
    rng = np.random.default_rng(1)
    statistics = {"proportion": proportion} | {name: MEASURES[name] for name in measures}
    read_af, af, machine, truth = scenario.hospital(1_000_000, rng)
    true_values = {
        name: statistic(cross(machine, truth) if name == "proportion" else cross(read_af, af))
        for name, statistic in statistics.items()
    }
    rows = []
    for _ in range(hospitals):
        read_af, af, machine, truth = scenario.hospital(scenario.stays, rng)
        frame = pl.DataFrame({"stratum": machine}).with_columns(draw=1, drawn=False).with_row_index()
        sampled = np.isin(np.arange(scenario.stays), choose(frame, scenario.audited, rng)["index"])
        answered = sampled & ((machine == truth) | (rng.random(scenario.stays) >= scenario.errors_skipped))
        missing = np.where(sampled, UNANSWERED, NOT_AUDITED)
        for name, statistic in statistics.items():
            read, true = (machine, truth) if name == "proportion" else (read_af, af)
            tally = Tally.of(machine, read, np.where(answered, true, missing))
            value, low, high = estimate(tally, statistic, draws=draws)
            rows.append(
                {
                    "figure": name,
                    "covered": low <= true_values[name] <= high,
                    "width": high - low,
                    "bias": value - true_values[name],
                    "uncorrected_bias": proportion(cross(machine, machine)) - true_values["proportion"],
                    "error_free": tally.disagreements == 0,
                }
            )
    return pl.DataFrame(rows)


def cross(machine: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.bincount(3 * machine + truth, minlength=9).reshape(3, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hospitals", type=int, default=1000)
    hospitals = parser.parse_args().hospitals
    measures = ("sensitivity", "specificity", "ppv", "kappa")
    print("scenario | coverage | width | bias before | bias after | error-free samples | their coverage |", *measures)
    for name, scenario in SCENARIOS.items():
        results = simulate(scenario, hospitals, measures if name in WITH_MEASURES else ())
        rates = results.filter(figure="proportion")
        means = rates.drop("figure").mean().row(0, named=True)
        figures = [
            *(means[column] for column in ("covered", "width", "uncorrected_bias", "bias", "error_free")),
            rates.filter("error_free")["covered"].mean(),
            *(results.filter(figure=measure)["covered"].mean() for measure in measures),
        ]
        print(name, *("-" if figure is None else f"{100 * figure:.1f}" for figure in figures), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
