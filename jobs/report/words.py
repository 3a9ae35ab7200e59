"""The report's language: its wording, and how it writes numbers and dates."""

import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from etl.validation.verdict import Figure
from jobs.report.breakdowns import UNNAMED
from jobs.report.disclosure import Share
from jobs.report.headlines import Span

FOLDER = Path(__file__).with_name("words")
HIGHEST_BELOW_ONE = 0.99


@dataclass(frozen=True)
class Words:
    text: dict[str, Any]
    least_shown: int

    @classmethod
    def of(cls, language: str, least_shown: int) -> "Words":
        return cls(tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8")), least_shown)

    def number(self, value: float | None, decimals: int = 0) -> str:
        if value is None:
            return self.text["few"].format(least=self.least_shown)
        return f"{value:,.{decimals}f}".translate(str.maketrans(",.-", self.text["separators"] + "−"))

    def percent(self, share: float | None, decimals: int = 1) -> str:
        return "–" if share is None else f"{self.number(100 * share, decimals)}%"

    def interval(self, low: float, high: float, decimals: int = 1) -> str:
        return f"{self.number(100 * low, decimals)}–{self.percent(high, decimals)}"

    def points(self, change: float, decimals: int = 1) -> str:
        points = round(100 * change, decimals) or 0  # Not -0.0.
        return "+" * (points > 0) + self.number(points, decimals)

    def stays(self, share: Share) -> str:
        if not share.denominator:
            return self.text["few_stays" if share.denominator is None else "no_stays"].format(least=self.least_shown)
        hint = self.text[share.hint].format(least=self.least_shown)
        met = hint if share.numerator is None else self.number(share.numerator)
        return f"{met} {self.text['of']} {self.number(share.denominator)}"

    def measured(self, figure: Figure) -> str:
        """Rounded up to 100%, a figure would claim that there is no error."""
        value = figure.value
        return self.percent(HIGHEST_BELOW_ONE if value and HIGHEST_BELOW_ONE < value < 1 else value, 0)

    def span(self, span: Span) -> str:
        return f" {self.text['through']} ".join(dict.fromkeys(map(self.month, (span.first, span.last))))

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
            return f"{self.text['short_months'][int(part) - 1]} {year}"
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
