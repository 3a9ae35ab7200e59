"""The ways in which a score's value follows its name: at once, after a sum, as a form's total, or as an update."""

import polars as pl

from etl.text.extraction.moments import says
from etl.text.folding import AT_LEAST, AT_MOST, TICKED, cut, for_folded_text
from etl.text.frames import changed_where, only_where, skipped_if_empty
from etl.text.layout.lines import GAP
from etl.text.rules import Rules, any_of

# A number past another scale's name is that scale's.
OTHER_SCALES = "ds2|chads|bled|inr|nyha|ehra|nihss|orbit|mmse|moca|rankin|pain"
ITEMS = r"^[0-2]\)?[,;] [a-z /]+\(?[0-2](?:[,;.)]|$)"  # As in `hypertension 1, age 2`.
OFF_THE_SCALE = for_folded_text(r"\d+[.,]\d+|\d\d+|\d ?%|\bt[yi]p[eo] [12]\b")  # As an age or a yearly risk is.
LONGEST_FORM = 1200


def form_totals(scores: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Where items with their points follow a name, its `window` becomes their total."""
    end, form, total = pl.col("end"), pl.col("form"), rules.words("total")
    other_scale = (pl.col("note") == pl.col("note").shift(-1)) & (pl.col("concept") != pl.col("concept").shift(-1))
    shares = pl.col("window").str.contains(r"^[ \t|]+has.?bled[ \t|]*\r?\n")  # Two scales, a column each.
    stop = pl.min_horizontal(end + LONGEST_FORM, pl.when(other_scale & ~shares).then(pl.col("start").shift(-1)))
    first_column = form.str.replace_all(r"([0-9])[ \t|]+[0-9-][ \t|]*(\r?\n|$)", "$1$2")
    forms = scores.select("note", "end", "window", stop=stop).with_row_index("row")
    forms = forms.filter(~pl.col("window").str.contains(r"^[^a-z\n]*(?:scores?[^a-z\n]*)?[0-9]"))
    forms = forms.with_columns(form=cut(lower, end, pl.col("stop")))
    forms = changed_where(forms.filter(form.str.contains(total)), shares, form=first_column)
    answer = rf"[0-2]\)?|{rules.words('answer_yes')}|{rules.words('answer_no')}"
    item = rf"\b(?:{answer})[ |]*(?:{rules.words('points')} *)?[\r\n,;]| [0-2] [a-z]|\n\W*[0-2]\b|[\[(]x[\])]|{TICKED}"
    cells = rf"[^\d\n,;.]{{0,40}}?\.*[ (]*(?:\d{GAP})?"
    closes = rf"(?: ?/ ?9)? *(?:{rules.words('points')} *)?(?:$|[\r\n;()|*]| [a-z]|[.,-]\D|\.$)"
    last_row = rf"(?:[\n,;]|\d )[^\w\n]*{total}\b{cells}(\d){closes}"
    totals = (form.str.extract(for_folded_text(each)) for each in (last_row, rf"\n\W*(\d) +{total}\s*(?:\n|$)"))
    before_total = form.str.head(form.str.find(for_folded_text(rf"{last_row}|\n\W*\d +{total}")) + 1)
    is_form = before_total.str.contains(for_folded_text(item)) & ~before_total.str.contains(r"[a-z]\.\s+(?:[a-z]+ ){3}")
    is_form |= form.str.contains(for_folded_text(rf"^[^\d]*\n\W*\d(?:\t|  ) *{total}"))  # The total on top.
    forms = forms.filter(form.str.contains(for_folded_text(rf"[\n,;\d]\W*{total}\b")))
    found = forms.filter(is_form).select("row", total=pl.coalesce(totals)).drop_nulls()
    return scores.with_columns(scores["window"].clone().scatter(found["row"], found["total"]))


def may_be_updated(rules: Rules) -> pl.Expr:
    later, digit = rules.words("now", "amended", "on_leaving", "changes", "summing"), any_digit(rules)
    return pl.col("window").str.contains(for_folded_text(rf"\d[^.]*\b\d\b|\b{digit}\b[^.]*\b{later}\b"))


def with_later_value(scores: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Adds the `later` value in `from 3 to 5`, `3 in 2019, now 5` and `3 on admission and 5 at discharge`."""
    words = rules.words
    others = for_folded_text(rf"(?:{OTHER_SCALES}|[,;] (?:[a-z]+ )?(?:hb|{words('other_measures')})\b[a-z ]*\d).*")
    own, later = pl.col("window").str.replace(others, "").str.replace(value_to_come(rules), "$1"), pl.col("later")
    then, now = words("in_the_past", "earlier_on"), words("now", "amended", "on_leaving")
    few, links = r"[a-z' ]{0,30}", rf"(?:{words('score_links')} )*"
    old = rf"^(?:[^\d.]|\d{{4}})*\d(?:/9)?(?: \([^()]*\))?(?:{few}(?:\b{then}\b|\d{{4}}){few})?\)?"
    verb = rf"(?:{words('score_links', 'scorer', 'changes', 'pauses')}|{rules.conjunctions})"
    same_subject = rf"(?:(?:[a-z]+[ ']){{0,7}}{verb}[ '])?"  # Not so in `4, bisoprolol now 5`.
    digit, closes = any_digit(rules), closing_a_value(rules)
    wordings = (
        rf"^[^\d.]*\d ?[,;] [^\d.]{{0,50}}\b{words('changes')}\b{few}\b{words('to')} (\d\b.*)",
        rf"^[^\d.]*\d[a-z ]{{0,30}}, {words('changes')} {words('to')} (\d\b.*)",
        rf"^[^\d.]*\d[a-z ]{{0,30}}[,;] [^\d.]{{0,40}}\b{words('it')} {words('score_leads')} (\d\b.*)",
        rf"^[^\d.]*\b{then}\b[^\d.]*\d, {few}\b{words('score_leads')} (?:{words('after_what')} {few} )?(\d\b.*)",
        rf"^[^\d.]*\b{words('from')} \d {words('to')} (\d.*)",
        rf"{old}(?:[,;]|,? {rules.conjunctions}) {words('after_what')} {few},? (\d(?:\.(?: .*)?)?)$",
        rf"{old}[,;]? {same_subject}{now},? {links}(\d\b.*)",
        rf"^[^\d.]*\d[^.]*(?:[,;] |\b{verb}[ ']){words('now')},? (?:{words('scorer')} )?{links}(\d{closes}.*)",
        rf"^[^.]*\b{digit}\b[^.]*\b{words('amended', 'summing')},? {links}({digit}{closes}.*)",
        rf"^[^.]*\d[^.]*, (\d) {words('summing')}\b",
        rf"^[^\d.]*\d ?[,;] {words('with', 'after_what')} {few}\b{words('now')} {links}(\d{closes}.*)",
        rf"^[^\d.]*\d[^.]*; (?:{words('scorer')} )+{words('score_leads')} {links}(\d{closes}.*)",
        rf"{old}(?:,|,? {rules.conjunctions}) {links}((?:{words('at_least')} )?\d (?:[a-z]+ ){{0,2}}{now}\b.*)",
    )
    scores = only_where(scores, may_be_updated(rules), later=own)
    found = pl.coalesce(later.str.extract(for_folded_text(each)) for each in wordings)
    scores = only_where(scores, later.is_not_null(), later=found)
    counts_a_thing = later.str.contains(for_folded_text(rf"^\d {words('not_units')}\b"))
    return scores.with_columns(later=pl.when(~counts_a_thing).then(later))


def value_to_come(rules: Rules) -> str:
    """A clause with a score that does not hold yet: `, falling to 2 once he drinks less`."""
    words, few = rules.words, "[a-z' ]*"
    foreseen = rf"{few}\b{words('will')} {few}\d\b"
    awaited = rf"{few}\b{words('to')} \d {words('supposing')}\b"
    return for_folded_text(rf"(\d[^.]*?)[,;(](?:{foreseen}|{awaited}).*")


def value_in_next_sentence(rules: Rules) -> pl.Expr:
    """`We use the CHA2DS2-VASc. Yours is 3.` Any word that could name something else rules it out."""
    words, digit = rules.words, any_digit(rules)
    leads = rf"(?:\? |\. (?:{words('score_links', 'scorer', 'now', 'amended')},?[ '])+)"
    rest = pl.col("window").str.replace(f"(?:{OTHER_SCALES}).*", "")
    return rest.str.extract(for_folded_text(rf"^[^.?]*{leads}({digit}{closing_a_value(rules)}.*)"))


def any_digit(rules: Rules) -> str:
    return any_of([r"\d", *rules.counted("digits", 0)])


def closing_a_value(rules: Rules) -> str:
    """What follows a digit that counts nothing else."""
    reason = f"(?:{rules.words('points', 'because', 'owing_to')}|{rules.conjunctions})"
    return rf"(?: ?/ ?9| {reason}\b| ?[(:]|[,.;](?: |$)| ?$)"


@skipped_if_empty
def value_texts(scores: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """The `window`, less a sum's terms (`C1 H1 D1 = 3`) or a clause that stands before the value."""
    window, sentence, later = pl.col("window"), pl.col("sentence"), pl.col("later")
    own = window.str.head(pl.col("sentence_end") - pl.col("end")).str.replace(rf"(?:;|{OTHER_SCALES}).*", "")
    texts = scores.select(window, sentence=own.str.replace(r"([0-9]\)) ?-*>", "$1 ="))
    total, loose_total = (
        sentence.str.extract(for_folded_text(rf"^[\s:=(]*{terms}\s*(=\s*\d\W*(?:[a-z][^=]*)?)$"))
        for terms in (r"\d[a-z ()]*(?:\+\s?\d[a-z ()]*)+", r"[a-z-][^=]*\d\)?")
    )
    texts = texts.with_columns(sentence.str.replace_all(OFF_THE_SCALE, "nn"), total=total, loose_total=loose_total)
    summed = sentence.str.extract(for_folded_text(rf"^[^\d=]*, {rules.words('summing')} (\d\W*)$"))
    leads = rf"(?:\b{rules.words('score_leads')}\s|[:=])\s*"
    led = sentence.str.extract(
        for_folded_text(
            rf"^\D*?{leads}(?:[a-z]+ ){{0,2}}?((?:[<>{AT_LEAST}{AT_MOST}]\s*)?\d.*|{any_digit(rules)}\.? *$)"
        )
    )
    marked = sentence.str.extract(
        for_folded_text(rf"^\D*?((?:[<>{AT_LEAST}{AT_MOST}]=?\s*\d|\d ?/ ?9|\d {rules.words('points')})\b.*)")
    )
    closing = sentence.str.extract(
        for_folded_text(rf"^\)?(?:[ '][a-z]+){{1,7}} ({any_digit(rules)}(?:\.? *$|, | \())")
    )  # After any verb.
    counts = window.str.contains(for_folded_text(r"^, \d [a-z]+ [a-z]")) & ~window.str.contains(
        for_folded_text(rf"^, \d {rules.words('points')}\b")
    )
    direct = pl.when(window.str.contains(stated_value(rules)), ~counts).then(window)
    texts = texts.with_columns(stated=pl.coalesce("total", summed, direct, "loose_total"))
    texts = only_where(texts, pl.col("stated").is_null(), later=led, marked=marked, closing=closing)
    led_to = pl.when(~later.str.contains(ITEMS)).then(later)
    closes_on = pl.when(~says(sentence, rules, "will")).then("closing")
    return texts.select(window=pl.coalesce("stated", led_to, "marked", closes_on, pl.lit("")))


def stated_value(rules: Rules) -> str:
    words = rules.words
    digit = rf"(?:\d+|{any_of(rules.counted('digits', 0))}\b)"
    # Brackets before the value hold its breakdown, as in `CHA2DS2-VASc (age 2, hypertension 1) = 3`.
    links = rf"(?:[ \t:=()\[~*|'\x22-]|,[ ]|/[ ]|\.\.+|{words('score_links')}\b|\([a-z][^()]*\))*?"
    signs = (
        rf"(?P<at_least>>\s*/?\s*=|=>|{AT_LEAST}|{words('at_least')})|(?P<at_most><\s*/?\s*=|{AT_MOST}|{words('at_most')})"
        rf"|(?P<above>>|{words('above')})|(?P<below><|{words('below')})"
    )
    tails = (
        rf"(?P<not_a_score>[.,](?:[1-9]|0\d)|(?:x|dd|e|de|ste|st|nd|rd|th)\d?\b|\s*%|[/-]\d+[/-]\d|\s*{words('not_units')}\b)"
        rf"|\s*(?:-+>|=>|>)\s*(?P<new>\d)\b|(?:-|\s+{words('to')}\s+)(?P<upper>\d)\b"
        rf"|\s*(?:/\s*9\s*)?(?:(?P<or_more>\+(?:\s*[^\s\d]|\s*$)|{words('or_more')})|(?P<or_less>{words('or_less')}))"
    )
    return for_folded_text(
        rf"^{links}(?:(?:{signs})\s*)?(?:(?P<blank>__+|\[\*\*|\[[a-z]+\])|(?P<digit>{digit})(?:{tails})?)"
    )
