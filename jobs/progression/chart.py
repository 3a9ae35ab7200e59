"""The chart of missing values, before and after the text is added."""

from pathlib import Path

import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from etl.files import replacing

PANELS = (("demographics", "labs", "procedures", "af_type"), ("history",), ("treatments",))
BEFORE, AFTER = "#aab4c0", "#1f5f9e"


def draw_missing(summary: pl.DataFrame, source: str, path: Path) -> None:
    figure = Figure(figsize=(14, 8.5))
    figure.subplots_adjust(left=0.125, right=0.975, bottom=0.085, top=0.915, wspace=0.85)
    for axes, groups in zip(figure.subplots(1, len(PANELS)), PANELS, strict=True):
        rows = summary.filter(pl.col("feature_group").is_in(groups))
        names = rows["feature"].str.replace_all("_", " ").to_list()
        axes.barh(names, rows["missing_coded"] / rows["patients"], 0.8, color=BEFORE, label="Coded data alone")
        if (summary["missing_text"] < summary["patients"]).any():
            axes.barh(names, rows["missing_merged"] / rows["patients"], 0.45, color=AFTER, label="With the letters")
        title = ", ".join(groups).capitalize().replace("af_type", "AF type")
        axes.set(title=title, xlim=(0, 1), ylim=(max(summary["feature_group"].unique_counts()) - 0.4, -0.6))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(axis="y", length=0)
    figure.suptitle(f"Share of patients whose value is unknown at onset: {source}", fontsize=14, parse_math=False)
    figure.legend(*axes.get_legend_handles_labels(), loc="lower center", ncols=2, frameon=False)
    with replacing(path) as draft:
        figure.savefig(draft, format="png", dpi=100)
