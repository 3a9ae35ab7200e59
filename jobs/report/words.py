"""The report's language: its wording, and how it writes numbers and dates."""

import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from jobs.report.breakdowns import UNNAMED
from jobs.report.validation import Estimate

FOLDER = Path(__file__).with_name("words")


@dataclass(frozen=True)
class Words:
    text: dict[str, Any]

    @classmethod
    def of(cls, language: str) -> "Words":
        return cls(tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8")))

    def number(self, value: float | None, decimals: int = 0) -> str:
        if value is None:
            return self.text["hidden"]
        return f"{value:,.{decimals}f}".translate(str.maketrans(",.", self.text["separators"]))

    def percent(self, share: float, decimals: int = 1) -> str:
        return f"{self.number(100 * share, decimals)}%"

    def interval(self, low: float, high: float, decimals: int = 1) -> str:
        return f"{self.number(100 * low, decimals)}–{self.percent(high, decimals)}"

    def estimate(self, estimate: Estimate, is_share: bool = True) -> tuple[str, str]:
        """The value, if it can be shown, and its interval."""
        if is_share:
            value = "" if estimate.value is None else self.percent(estimate.value, 0)
            return value, self.interval(estimate.low, estimate.high, 0)
        value = "" if estimate.value is None else self.number(estimate.value, 2)
        return value, f"{self.number(estimate.low, 2)} {self.text['to']} {self.number(estimate.high, 2)}"

    def month(self, day: date) -> str:
        return f"{self.text['months'][day.month - 1]} {day.year}"

    def day(self, day: date) -> str:
        return f"{day.day} {self.month(day)}"

    def period(self, name: str) -> str:
        """Of a name such as 2021, 2021-Q1, 2021-03 or 2020-2022."""
        year, _, part = name.partition("-")
        if part.startswith("Q"):
            return f"{self.text['quarter']}{part[1]} {year}"
        if len(part) == 2:
            return f"{self.text['months'][int(part) - 1][:3]} {year}"
        return name.replace("-", "–")

    def periods(self, names: tuple[str, ...]) -> str:
        return f" {self.text['through']} ".join(dict.fromkeys(map(self.period, (names[0], names[-1]))))

    def departments(self, names: tuple[str, ...]) -> str:
        """Joined departments go by the largest."""
        wording = self.text["departments"]
        if names[0] == UNNAMED:
            return wording["smaller"]
        largest = wording["unknown"] if names[0] == "unknown" else names[0]
        return wording["joined"].format(largest=largest) if len(names) > 1 else largest
