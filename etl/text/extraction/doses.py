"""The strength and daily dose on a drug's line: `5 mg 1-0-1`, `2 x 5 mg` and `5 mg, morning and evening` are 10.

The capital letters in the patterns are those of dose_words.py.
"""

import polars as pl

from etl.text.extraction.dose_words import strengths_in_figures, symbols, times_a_day
from etl.text.extraction.shared_frequencies import with_shared_frequencies
from etl.text.folding import cut, for_folded_text
from etl.text.frames import changed_where, only_where, skipped_if_empty, spread
from etl.text.rules import Rules
from etl.text.sifting import sift

# Another number beside the name is another drug's, or no dose.
STRENGTHS = {
    "apixaban": (2.5, 5, 10),
    "dabigatran": (75, 110, 150, 220, 300),
    "edoxaban": (15, 30, 60),
    "rivaroxaban": (2.5, 10, 15, 20),
}
TIMES_A_DAY = {"apixaban": 2, "dabigatran": 2, "edoxaban": 1, "rivaroxaban": 1}
MOST_A_DAY = {"apixaban": 20, "dabigatran": 300, "edoxaban": 60, "rivaroxaban": 30}
NUMBER = r"\d+(?:\.\d+)?"
LEAD = 50  # Characters before a name.
MAY_BE_A_DOSE = r"mg|ligram|^[^.\n]{0,40}[0-9]"
COUNT = r"(?:0\.5|[012])"
# A comma or an `and` ends a line unless more of the dose follows. After a full stop, `Daily weights` is not more.
OWN_LINE = (
    rf"^(?:\d\.\d|[^,;&+.\nX]|[,;&+][ :('RO]*(?:[SFDMNEUGC]|{COUNT}(?:-| +[A-Z\d&-]))"
    rf"|\n {{3,}}[MNED]|[.\n][\s:(-]*(?:[SFGU]|[MNED][ G]*: *(?:S|{COUNT}\b)|{COUNT}(?: +[UFD]|-\d)))*"
)
LEADING = rf"(?:F\d[ DGRO]*|\b{COUNT} +U[ GR']*)?"  # `2 x 5 mg`, `two capsules of 150 mg`
LINKED = rf"^[^S;+.\nX]*?[CROG,:][ GUO]*({LEADING}S.*)"  # `Pradaxa, held for a day, resumes at 150 mg`
FURTHER_ON = r"^[^SX]*?(?:[GC][ GRO]*|[.:] +O +)((?:F\d[ DGRO]*)?S[\d.]+ +[GUFDMNE].*)"  # `I chose a dose of 150 mg BD`
# Of two doses in a table's row, the first is that on admission.
SECOND_CELL = r"mg[^|\t]*?(?: *[|\t][ |\t]*|   +)((?:[0-9] ?(?:x|dd) ?)?[0-9.,]+ ?mg)"
NEXT_DRUG = r"(?s)(S\d.*?)[a-z]{4}[ |:]*(?:F\d +)?S\d.*"
REPEATED = r"(S[\d.]+[ GUD]*)\((?:[^()]*S[^()]*|[^()DFMNE]*U[^()DFMNE]*)\)"  # `10 mg (2 tablets)`
SCHEDULE = rf"S[\d.]+[^\d]*?((?:\b{COUNT}\b[ |U/]*|-[ |/]*){{3,}}|\b{COUNT} {{4,}}{COUNT}\b)"
BARRED_SCHEDULE = rf"S[\d.]+[^\d|]*\|((?: *{COUNT}? *\|){{3,}})"  # Its empty cells have no dash.
NEXT_LABEL = r"\n *G +[MNE] *:"  # `Le soir :` opens the next drug's line.


def with_doses(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `strength` and `daily_mg`, from the text that follows the name, or else from its `lead`."""
    texts = drugs.select("note", "value", "lead", "line", "end", "closes").with_row_index("row")
    texts = dose_texts(texts.filter(pl.col("value").is_in(list(STRENGTHS))), lower, rules)
    drugs = drugs.hstack(spread(read_doses(texts, rules), texts["row"], drugs.height))
    return with_shared_frequencies(drugs, lower, rules)


@skipped_if_empty
def dose_texts(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """As little text as will do, since each letter of it is read many times. It ends with a line that is complete."""
    line, lead, has_a_dose = pl.col("line"), pl.col("lead"), pl.col("has_a_dose")
    drugs = drugs.with_columns(line.str.strip_chars_end(), has_a_dose=lead.str.tail(LEAD).str.contains("mg|ligram"))
    drugs = drugs[sift(drugs, has_a_dose | cut(lower, pl.col("end"), pl.col("closes")).str.contains(MAY_BE_A_DOSE))]
    often = rf"(?:\b|\d){rules.words('twice_daily', 'once', 'daily')}\b"
    is_complete = line.str.contains(for_folded_text(rf"^[^.;]*?\d ?mg[^.;]*{often}|^ \d ?dd ?[\d.,]+ ?mg"))
    beyond = cut(lower, pl.col("end") + line.str.len_bytes(), pl.when(~is_complete).then("closes"))
    drugs = changed_where(drugs, line.str.contains(r"[|\t]|   "), line=line.str.replace(SECOND_CELL, "mg > $1"))
    return drugs.select(
        "row",
        "value",
        lead=strengths_in_figures(pl.when(has_a_dose).then(lead.str.tail(LEAD)).otherwise(pl.lit("")), rules),
        follows=strengths_in_figures(line.str.replace_many(dict.fromkeys("\r\n\t", " ")) + beyond, rules),
    )


@skipped_if_empty
def read_doses(drugs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    texts = pl.concat([drugs["follows"], drugs["lead"]]).to_frame("text")
    texts = only_where(texts, pl.col("text") != "", text=symbols(pl.col("text"), rules)).fill_null("")
    follows, lead = texts["text"].head(drugs.height), texts["text"].tail(drugs.height)
    line, bare = pl.col("line"), for_folded_text(r"^((?:[ :(|,GUR]|F\d)*)(2\.5|5|\d{2,3})( |[,;:)|\n]|\. |\.?$)")
    follows = follows.str.replace(bare, "$1 S$2 $3").str.replace("K", " C").str.replace(NEXT_LABEL, "X")
    lines = drugs.select("value", line=follows, lead=lead).with_columns(
        line=pl.coalesce(
            pl.when(own_line(line).str.contains("S")).then(line),
            pl.col("lead").str.extract(r"((?:F[0-9][ D]*|D[ R]+)?S[0-9.]+[ 'RGUFD0-9]*)$") + line,  # `5 mg of apixaban`
            line.str.extract(for_folded_text(LINKED)),
            line.str.extract(for_folded_text(FURTHER_ON)),
        )
    )
    line = own_line(line).str.replace(for_folded_text(REPEATED), "$1")
    line = line.str.replace(r"R[ FD0-9]+S[^SO]*(?:O|G +R)([ FDG0-9]*S)|C +R[ FD0-9]+S[0-9.]+", "C$1").str.replace(
        r"(?s)^.*C[^S]*?((?:F[0-9][ DGRO]*)?S)", "$1"
    )
    lines = lines.with_columns(
        line=line.str.replace(for_folded_text(NEXT_DRUG), "$1"),
        rest=pl.col("line").str.extract(r"S[0-9.]+([^S;.\nX]*)"),
        before=own_line(pl.col("line")).str.extract("^([^C]*)C"),
    )

    def number(pattern: str) -> pl.Expr:
        return pl.col("line").str.extract(for_folded_text(pattern)).cast(pl.Float64)

    # A new strength keeps the old frequency.
    times = pl.coalesce(times_a_day(text) for text in (pl.col("line"), pl.col("before")))
    twice = pl.col("rest").str.contains("F2|M.*E")  # Unlike `daily`, this is hardly said of anything but a drug.
    times = pl.when(twice & ~pl.col("line").str.contains("[FC]")).then(2).otherwise(times)
    # The day's tablets are counted: `150 mg, 2 a day`, `two capsules of 150 mg a day, 12 hours apart`.
    counted = pl.col("line").str.contains(f"^[^F]*[ (]{COUNT} +(?:U +)?D[^F]*$|^2 +U[^F]*D| 2 +U +D")
    times = pl.when(counted).then(1).otherwise(times)
    count = pl.coalesce(number(rf"(?:^|[ (])({COUNT}) +[UFD]"), 1)
    cells = pl.coalesce(pl.col("line").str.extract(for_folded_text(each)) for each in (BARRED_SCHEDULE, SCHEDULE))
    lines = lines.with_columns(
        tablets=cells.str.extract_all(COUNT).cast(pl.List(pl.Float64)).list.sum(),
        strength=number(rf"S({NUMBER})"),
        a_day=count * times,
    )
    scheduled = pl.when(~pl.col("line").str.contains("F") & (pl.col("tablets") > 0)).then("tablets")
    strength = pl.when(is_marketed(pl.col("value"), pl.col("strength"))).then("strength")
    daily, most = strength * pl.coalesce(scheduled, "a_day"), pl.col("value").replace_strict(MOST_A_DAY)
    # More than is ever given shows that the frequency was another drug's.
    usual = strength * pl.col("value").replace_strict(TIMES_A_DAY)
    usual = pl.when(usual > most).then(strength).otherwise(usual)  # `220 mg` is the day's total.
    return lines.select(strength=strength, daily_mg=pl.when(daily > most).then(usual).otherwise(daily))


def is_marketed(drug: pl.Expr, strength: pl.Expr) -> pl.Expr:
    return pl.any_horizontal(
        (drug == name) & strength.is_in(list(map(float, each))) for name, each in STRENGTHS.items()
    )


def own_line(text: pl.Expr) -> pl.Expr:
    return text.str.extract(for_folded_text(OWN_LINE), 0)
