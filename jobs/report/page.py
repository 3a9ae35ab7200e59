"""From the published tables to the page."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from etl.publish.published import Tables
from etl.settings import Report
from jobs.report.disclosure import Disclosure
from jobs.report.figures import Figures, figures_of
from jobs.report.headlines import KEY_INDICATORS
from jobs.report.words import Words


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render(tables: Tables, settings: Report) -> str:
    disclosure = Disclosure(settings.min_count)
    words = Words.of(settings.language, disclosure.least_shown)
    names = tables["headlines"]["source"].unique().sort()
    sources = [figures_of(name, tables, disclosure) for name in names]
    indicators = {  # The tables hold the English definitions.
        row["indicator"]: row | words.text.get("indicators", {}).get(row["indicator"], {})
        for row in tables["indicators"].iter_rows(named=True)
    }
    return (
        templates()
        .get_template("report.html")
        .render(
            settings=settings,
            sources=sources,
            charts={figures.source: draw_charts(figures, words) for figures in sources},
            indicators={name: indicators[name] for name in tables["headlines"]["indicator"]},
            key_indicators=KEY_INDICATORS,
            disclosure=disclosure,
            text=words.text,
            write=words,
        )
    )


def draw_charts(figures: Figures, words: Words) -> dict[str, str]:
    """By indicator, and `scores`."""
    trends = [name for name in figures.divided if any(name in line.points for line in figures.trend)]
    scores = figures.scores if any(figures.scores.values()) else None
    if not trends and not scores:
        return {}
    from jobs.report.charts import score_chart, trend_chart  # Matplotlib takes half a second to import.

    charts = {name: trend_chart(figures.trend, name, words) for name in trends}
    return charts | ({"scores": score_chart(scores, words)} if scores else {})
