"""The value that follows the name of a risk score, as bounds: `> 2` is 3 to 9."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.extraction.number_words import number_words
from etl.text.extraction.score_wordings import (
    any_digit,
    form_totals,
    stated_value,
    value_in_next_sentence,
    value_texts,
    with_later_value,
)
from etl.text.folding import cut, for_folded_text
from etl.text.frames import skipped_if_empty
from etl.text.layout.results import table_cells
from etl.text.rules import Rules, any_of
from etl.text.sifting import sift

HIGHEST = {"score": 9, "va": 8, "chads2": 6, "has_bled": 9}
WINDOW, LEADING = 170, 60  # Characters after and before the name.
SENTENCES_ON = 3
# As in `CHADS2VASC2: 4`.
TWO_OF_THE_NAME = r"^[ -]?2((?: score)?(?: of| is| van| de| ?[:=])? [0-9](?:[ \r\n]*$|[,.;)](?:[^0-9]|$)|/9|[\r\n]))"
# A date, the range of the scale, or an aside such as `(3.2% a year)`.
NO_VALUE = r"[0-9]+[/.-][0-9]+[/.-][0-9]{2,4}|[(\[](?:0 ?- ?|max\.? ?|/)9[)\]]|\([0-9][0-9.,]+ ?[%a-z][^()]*\)"
PLAIN_VALUE = r"^[ :=]*[0-9](?:[^=>]*$|[.;] )"  # Most are, and need no search.
BLANKS = r"[ \t\r\n]{2,}|[\t\r\n]"  # Not each single one, which would take far longer to replace.
NEXT_ITEM = r"(?s)^\r?\n[ \t]*[0-9][.)] +[a-z].*"  # A hard wrap would leave a blank, or a word, after the name.


@skipped_if_empty
def read_scores(scores: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `low` and `high`; `value` is `4`, `>2`, `<2`, `3-4`, or `blank` where it was removed from the note."""
    scores = scores.filter(pl.col("value").ne_missing("unnamed") | follows_its_name()).with_columns(
        window=cut(lower, pl.col("start"), pl.col("end")).str.extract(r"(?:vasc?|bled)([0-9])$").fill_null("")
        + cut(lower, pl.col("end"), pl.col("end") + WINDOW),
        leading=cut(lower, (pl.col("start") - LEADING).clip(pl.col("sentence_start")), pl.col("start")),
    )
    foreseen = pl.col("leading").str.contains(for_folded_text(rf"\b{rules.words('will')}\s+(?:[a-z]+\s+)?$"))
    scores = scores.with_columns(
        pl.col("leading").str.replace_all(r"\s+", " "), foreseen=pl.col("value").eq_missing("unnamed") & foreseen
    )
    result = rules.words("result_columns", "total")
    as_result = for_folded_text(rf"^\.\s+{result} ?:")  # As in `CHA2DS2-VASc. Result: 2`.
    scores = scores.with_columns(
        pl.col("window").str.replace(TWO_OF_THE_NAME, "$1").str.replace_all(NO_VALUE, "").str.replace(as_result, ":")
    )
    window, ends_sentence = (
        pl.col("window"),
        ~pl.col("window").str.head(pl.col("sentence_end") - pl.col("end")).str.contains("[0-9]"),
    )
    scores = table_cells(scores, lower, rules).pipe(form_totals, lower, rules)
    scores = share_values(
        scores.with_columns(
            pl.when(ends_sentence)
            .then(window.str.replace(NEXT_ITEM, ""))
            .otherwise(window)
            .str.replace_all(BLANKS, " ")
        ),
        rules,
    )
    scores = with_later_value(scores, rules)
    scores = scores.with_columns(later=pl.coalesce(value_in_next_sentence(rules), "later")).with_columns(
        pl.coalesce("later", "window").alias("window"),
        pl.col("placed_in_past", "supposed", "general") & pl.col("later").is_null(),
    )
    worded = sift(scores, ~window.str.contains(PLAIN_VALUE))
    texts = scores["window"].clone().scatter(worded, value_texts(scores[worded], rules)["window"])
    parts = texts.str.extract_groups(stated_value(rules)).struct.unnest()
    digits = {word: str(number) for word, number in number_words(rules).items() if number <= HIGHEST["score"]}

    def number(name: str) -> pl.Expr:
        return pl.col(name).replace(digits).cast(pl.Int32, strict=False)

    def has(*names: str) -> pl.Expr:
        return pl.any_horizontal(pl.col(names).is_not_null())

    highest = pl.col("concept").cast(pl.String).replace_strict(HIGHEST, return_dtype=pl.Int32)
    leading = pl.col("leading").str.extract(
        for_folded_text(rf"(?:^|[^\d.,/a-z])(\d|{any_of(digits)})[\s-]+{rules.words('score_of')}\s*$")
    )
    stated = pl.coalesce(
        on_the_scale(rules),
        pl.when(~has("not_a_score")).then(pl.coalesce(number("new"), number("digit"))),
        leading.replace(digits).cast(pl.Int32),
        points_around(rules).replace(digits).cast(pl.Int32),
    )
    value = pl.col("stated")
    low = pl.when(has("above")).then(value + 1).when(has("below", "at_most", "or_less")).then(0).otherwise(value)
    high = (
        pl.when(has("above", "at_least", "or_more"))
        .then("highest")
        .when(has("below"))
        .then(value - 1)
        .otherwise(pl.max_horizontal(value, pl.when(number("upper") == value + 1).then(number("upper"))))
    )
    bounds = scores.hstack(parts).with_columns(stated=stated, highest=highest)
    bounds = bounds.select("blank", "highest", value.is_not_null(), low=low, high=high)
    low, high = pl.col("low"), pl.col("high")
    valid = pl.col("stated") & (low <= high) & (high <= pl.col("highest"))
    label = (
        pl.when(low == high)
        .then(low.cast(pl.String))
        .when((high == pl.col("highest")) & (low > 0))
        .then(pl.format(">{}", low - 1))
        .when(low == 0)
        .then(pl.format("<{}", high + 1))
        .otherwise(pl.format("{}-{}", low, high))
    )
    supposed = is_threshold(rules)
    presence = pl.when(pl.col("value").is_null()).then("presence").when(supposed).then(answer("hypothetical"))
    rule = (
        pl.when(pl.col("value").is_null())
        .then("rule")
        .when(supposed)
        .then(pl.lit("threshold"))
        .otherwise(pl.lit("stated"))
    )
    scores = scores.with_columns(
        bounds.select(
            low=pl.when(valid).then(low),
            high=pl.when(valid).then(high),
            number=pl.when(valid & (low == high)).then(low.cast(pl.Float64)),
            value=pl.when(valid).then(label).when(has("blank")).then(pl.lit("blank")),
        )
    )
    return scores.with_columns(presence=presence.otherwise(answer("present")), rule=rule).drop(
        "window", "leading", "later", "foreseen"
    )


def on_the_scale(rules: Rules) -> pl.Expr:
    """In `5 points on CHA2DS2-VASc and 1 on HAS-BLED`, the number after a name is the next scale's."""
    on, points = rules.words("on_a_scale"), rules.words("points")
    pattern = for_folded_text(rf"\b(\d) (?:{points} {on}(?:[ '][a-z]+){{0,5}}|{on}(?:[ '][a-z]+){{0,2}})[ ']$")
    has_its_own = pl.col("window").str.contains("^[ :=]*[0-9]")
    return pl.when(~has_its_own).then(pl.col("leading").str.extract(pattern)).cast(pl.Int32)


def points_around(rules: Rules) -> pl.Expr:
    """`Five CHA2DS2-VASc points`, or `a single point on the CHA2DS2-VASc`."""
    point, count = rules.words("points"), rf"\b({any_digit(rules)})"
    leading = pl.col("leading").str.replace(for_folded_text(rf"\b{rules.words('single')} ({point}\b|$)"), "1 $1")
    before = leading.str.extract(
        for_folded_text(rf"{count} {point} {rules.words('on_a_scale', 'from')}[ '][a-z ]{{0,4}}$")
    )
    around = pl.when(pl.col("window").str.contains(f"^[ -]{point}")).then(leading)
    return pl.coalesce(around.str.extract(for_folded_text(f"{count} $")), before)


def is_threshold(rules: Rules) -> pl.Expr:
    """A stated value stands, whatever else its sentence denies or doubts, unless it is part of a general rule."""
    is_exact = pl.col("low") == pl.col("high")
    as_a_limit = pl.col("leading").str.contains(for_folded_text(rf"\b{rules.words('at_least')} [a-z]+ $"))
    in_a_leaflet = (pl.col("section") == "leaflet") & ~(pl.col("owned") & is_exact)
    stands_apart = is_exact & pl.col("leading").str.contains(
        "(?:; (?:[a-z]{1,4} )?|\\()$"
    )  # The condition before it is another clause's.
    return (
        (pl.col("supposed") & ~stands_apart)
        | pl.col("foreseen")
        | in_a_leaflet
        | (pl.col("general") & (as_a_limit | ~is_exact))
    )


def follows_its_name() -> pl.Expr:
    """A plain `the score` is the scale that was named just before."""
    same = (pl.col("concept") == pl.col("concept").shift()) & (pl.col("note") == pl.col("note").shift())
    return same & (pl.col("sentence") - pl.col("sentence").shift() <= SENTENCES_ON)


def share_values(scores: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `CHA2DS2-VASc and HAS-BLED are 4 and 2`, each name takes its own value."""
    joined = for_folded_text(rf"\s*(?:[/,&]|{rules.conjunctions})\s*")
    between = pl.col("window").str.head((pl.col("start").shift(-1) - pl.col("end")).clip(0))
    is_first = (pl.col("sentence") == pl.col("sentence").shift(-1)) & between.str.contains(
        rf"^[ -]*(?:scores?)?{joined}(?:[a-z]{{1,3}} )?$"
    )
    pair = pl.col("window").str.extract_groups(rf"^(?:resp\.|\.\.+|[^0-9.]){{0,40}}([0-9]){joined}([0-9])(?:[^0-9]|$)")
    each = rules.words("each")
    alike = pl.col("window").str.extract(for_folded_text(rf"^[^0-9.]{{0,40}}(\d) [a-z ]{{0,10}}{each}\b"))
    return scores.with_columns(
        window=pl.coalesce(
            pl.when(is_first).then(pl.coalesce(pair.struct[0], alike).shift(-1)),
            pl.when(is_first.shift()).then(pair.struct[1]),
            "window",
        )
    )
