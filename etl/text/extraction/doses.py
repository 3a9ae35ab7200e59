"""The strength and daily dose on a drug's line: `5 mg 1-0-1`, `2 x 5 mg` and `5 mg, morning and evening` are 10.

A language's words first become capital letters, so that one grammar reads every language.
"""

import polars as pl

from etl.text.folding import HALF, across_lines, cut, for_folded_text
from etl.text.frames import spread
from etl.text.rules import Rules

# Another number beside the name is another drug's, or no dose.
STRENGTHS = {
    "apixaban": (2.5, 5, 10),
    "dabigatran": (75, 110, 150, 220, 300),
    "edoxaban": (15, 30, 60),
    "rivaroxaban": (2.5, 10, 15, 20),
}
NUMBER = r"\d+(?:\.\d+)?"
DATE = r"\b\d{1,2}(?:/\d\d|[/.-]\d{1,2}[/.-]\d\d(?:\d\d)?)\b"
COUNT = r"(?:0\.5|[012])"
# A comma or an `and` ends a line unless more of the dose follows. After a full stop, `Daily weights` is not more.
OWN_LINE = (
    rf"^(?:\d\.\d|[^,;&+.\nX]|[,;&][ :(']*(?:[SFDMNEUGC]|{COUNT}[ -])"
    rf"|\n {{3,}}[MNED]|[.\n][\s:(-]*(?:[SFGU]|{COUNT}(?: +[UFD]|-\d)))*"
)
LINKED = r"^[^S;+.\nX]*[CRO][ GUO]*((?:F\d +)?S.*)"  # `Pradaxa, held for a day, resumes at 150 mg`
NEXT_DRUG = r"(?s)(S\d.*?)[a-z]{4}[ |:]*(?:F\d +)?S\d.*"
CHANGED_LATER = r"(?:[.\n][^.\nS]*)?K"  # `Apixaban 5 mg BD. The dose was reduced to 2.5 mg.`
REPEATED = r"(S[\d.]+[ GU]*)\([^()]*[SU][^()]*\)"  # `10 mg (2 tablets)`
SCHEDULE = rf"S[\d.]+[^\d]*?((?:\b{COUNT}\b[ |U]*|-[ |]*){{3,}})"
BARRED_SCHEDULE = rf"S[\d.]+[^\d|]*\|((?: *{COUNT}? *\|){{3,}})"  # Its empty cells have no dash.
LABEL_ABOVE = r"\n([^\n:]{1,40}):(?:[^:\n]|\n *[^:\n])*$"
BARE_LABEL_ABOVE = r"\n([a-z' ]{3,20})\n(?:[^\n]*[0-9][^\n]*\n)*[^\n:]*$"
NEXT_LABEL = r"\n *G +[MNE] *:"  # `Le soir :` opens the next drug's line.
LONGEST_LIST = 300  # Characters from a time of day to a drug beneath it.


def with_doses(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `strength` and `daily_mg`, from the text that follows the name, or else from its `lead`."""
    line = pl.col("line").str.strip_chars_end()
    beyond = cut(lower, pl.col("end") + line.str.len_bytes(), pl.col("closes"))
    texts = drugs.with_row_index("row").filter(pl.col("value").is_in(list(STRENGTHS)))
    texts = texts.select(
        "row",
        "value",
        lead=pl.col("lead").str.tail(40),
        follows=line.str.replace_many(dict.fromkeys("\r\n\t", " ")) + beyond,
    )
    has_a_dose = pl.col("lead").str.contains("mg", literal=True)
    has_a_frequency = pl.col("lead").str.contains(f"[ -]{rules.words('daily')} $")
    texts = texts.filter(has_a_dose | pl.col("follows").str.contains("[0-9]")).with_columns(
        pl.when(has_a_dose | has_a_frequency).then("lead").otherwise(pl.lit(""))
    )
    drugs = drugs.hstack(spread(read_doses(texts, rules), texts["row"], drugs.height))
    return drugs.with_columns(pl.col("daily_mg").fill_null(by_time_of_day(drugs, lower, rules)))


def by_time_of_day(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.Series:
    """The daily dose in a list that names a drug again under each meal or hour."""
    start = pl.col("start")
    above = cut(lower, (start - LONGEST_LIST).clip(0), start)
    label = pl.coalesce(above.str.extract(BARE_LABEL_ABOVE), above.str.extract(LABEL_ABOVE))
    found = drugs.with_row_index("row").filter(pl.col("strength").is_not_null(), pl.col("daily_mg").is_null())
    found = found.filter(~pl.col("line").str.contains(r"\.\s*$"))  # A story may have such a label too.
    found = found.select("row", "note", "value", "strength", label=label).drop_nulls("label")
    if found.height:
        found = found.with_columns(label=symbols(pl.col("label"), rules).str.extract_all("[MNE]").list.unique())
        found = found.explode("label").drop_nulls("label")
    first = pl.col("label").is_first_distinct()
    totals = found.select("row", total=pl.col("strength").filter(first).sum().over("note", "value"))
    totals = totals.unique("row", maintain_order=True)
    return spread(totals.select("total"), totals["row"], drugs.height)["total"]


def read_doses(drugs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    texts = pl.concat([drugs["follows"], drugs["lead"]]).to_frame("text").select(symbols(pl.col("text"), rules))
    follows, lead = texts["text"].head(drugs.height), texts["text"].tail(drugs.height)
    line, bare = pl.col("line"), for_folded_text(r"^((?:[ :(|,GU]|F\d)*)(2\.5|5|\d{2,3})( |[,;)|\n]|\. |\.?$)")
    follows = follows.str.replace(bare, "$1 S$2 $3").str.replace(CHANGED_LATER, " C").str.replace(NEXT_LABEL, "X")
    lines = drugs.select("value", line=follows, lead=lead).with_columns(
        line=pl.coalesce(
            pl.when(own_line(line).str.contains("S")).then(line),
            pl.col("lead").str.extract(r"((?:F[0-9][ D]*)?S[0-9.]+[ RGUFD0-9]*)$") + line,  # `5 mg of apixaban`
            line.str.extract(for_folded_text(LINKED)),
        )
    )
    line = own_line(line).str.replace(for_folded_text(REPEATED), "$1")
    line = line.str.replace(r"R[ FD0-9]+S[^SO]*O|C +R[ FD0-9]+S[0-9.]+", "C").str.replace(
        r"(?s)^.*C[^S]*?((?:F[0-9][ D]*)?S)", "$1"
    )
    lines = lines.with_columns(
        line=line.str.replace(for_folded_text(NEXT_DRUG), "$1"),
        before=own_line(pl.col("line")).str.extract("^([^C]*)C"),
    )

    def number(pattern: str) -> pl.Expr:
        return pl.col("line").str.extract(for_folded_text(pattern)).cast(pl.Float64)

    # A new strength keeps the old frequency, which may also lead: `twice-daily apixaban`.
    leading = pl.col("lead").str.extract("^[^S]*?((?:F[0-9][ -]*)?D *)$")
    times = pl.coalesce(times_a_day(text) for text in (pl.col("line"), pl.col("before"), leading))
    count = pl.coalesce(number(rf"(?:^|[ (])({COUNT}) +[UFD]"), 1)
    cells = pl.coalesce(pl.col("line").str.extract(for_folded_text(each)) for each in (BARRED_SCHEDULE, SCHEDULE))
    cells = cells.str.extract_all(COUNT).cast(pl.List(pl.Float64))
    scheduled = pl.when(~pl.col("line").str.contains("F") & (cells.list.sum() > 0)).then(cells.list.sum())
    strength = number(rf"S({NUMBER})")
    marketed = pl.any_horizontal(
        (pl.col("value") == drug) & strength.is_in(list(map(float, each))) for drug, each in STRENGTHS.items()
    )
    strength = pl.when(marketed).then(strength)
    return lines.select(strength=strength, daily_mg=strength * pl.coalesce(scheduled, count * times))


def times_a_day(line: pl.Expr) -> pl.Expr:
    moments = pl.sum_horizontal(line.str.contains(symbol) for symbol in "MNE")
    stated = line.str.extract("F([0-9])").cast(pl.Float64)
    return pl.coalesce(stated, pl.when(moments > 0).then(moments), pl.when(line.str.contains("D")).then(1))


def own_line(text: pl.Expr) -> pl.Expr:
    return text.str.extract(for_folded_text(OWN_LINE), 0)


def symbols(text: pl.Expr, rules: Rules) -> pl.Expr:
    """S5 is a strength, F2 a frequency, D daily, M N E the times of day, U a tablet, G a word that adds nothing,
    C a change, K one that refers back to the drug, R from or of, O to or at, and X `then`.
    """
    words = rules.words
    at = f"(?:{words('at_hour')} )?"
    hours, every = words("hours"), rf"(?:/|\b{words('every')}) ?"

    def whole(pattern: str) -> str:
        return rf"\b(?:{pattern})\b"

    digits = {whole(word): str(digit) for word, digit in rules.counted("digits", 0).items() if 0 < digit < 4}
    steps = {
        r"(\d),(\d)": "$1.$2",
        r"\b(\d+(?:\.\d+)?) ?(?:mgs?|milligram\w*)(\b|\d|x)": " S$1 $2",
        r"([a-z])(\d+(?:\.\d+)?) ?mg\b": "$1 S$2 ",
        whole(words("its_dose_changed")): " K ",
        whole(words("dose_fillers")): " G ",
        whole(words("twice_daily")) + rf"|{every}12 ?{hours}\b": " F2 ",
        rf"{every}24 ?{hours}\b": " F1 ",
        **digits,
        HALF: "0.5",
        r"(\d) \(\d\)": "$1",
        whole(rf"1/2|{words('half')}"): "0.5",
        rf"{DATE}|\b(?:x ?)?\d+ ?{words('periods')}\b": " P ",
        rf"\b([1-4]) ?{words('times')}(\b|\d)": " F$1 $2",
        r"\bx ?([12])\b": " F$1 ",
        rf"\b{at}[6-9] {rules.conjunctions} {at}(?:1[7-9]|2[0-2]) ?{hours}\b": " F2 ",
        whole(rf"{words('morning')}|0[5-9][03]0|(?:0?[5-9]|10)(?::\d\d| ?{hours}(?:\d\d)?)"): " M ",
        whole(rf"{words('noon')}|1[1-5](?::\d\d| ?{hours}(?:\d\d)?)"): " N ",
        whole(rf"{words('evening')}|(?:1[7-9]|2[0-2])00|(?:1[6-9]|2[0-3])(?::\d\d| ?{hours}(?:\d\d)?)"): " E ",
        r"[MNE][ :=]*[0-]([,;)\n]|\.\s|\.?$)": " G $1",  # `Lunch 0`
        rf"(?:/ ?|\b){words('daily')}\b": " D ",
        rf"(\d|\b){words('tablets')}\b\.?": "$1 U ",
        rf"{whole(words('changed'))}|-*>": " C ",
        whole(words("then")): " X ",
        whole(rules.conjunctions): " & ",
        whole(words("dose_from")): " R ",
        whole(words("dose_to")): " O ",
    }
    for pattern, symbol in steps.items():
        text = text.str.replace_all(across_lines(pattern), symbol)
    return text
