"""A language's words for a dose as capital letters, so that one grammar reads every language."""

import polars as pl

from etl.text.folding import BOXES, HALF, TICKED, UNTICKED, across_lines
from etl.text.rules import Rules

DATE = r"\b\d{1,2}(?:/\d\d|[/.-]\d{1,2}[/.-]\d\d(?:\d\d)?)\b"
MILLIGRAMS = r"(?:mg[rs]?|mill?igram\w*)"
UNTICKED_CHOICE = rf"(?:{UNTICKED}|\[ \])[^{BOXES}\[\n]*"
MINUTES = r"(?::\d\d|\.[03]0)"
IN_WORDS = (2, 2.5, 5, 10, 15, 20, 30, 60, 75, 110, 150)  # In the order of a language's `strengths`.


def symbols(text: pl.Expr, rules: Rules) -> pl.Expr:
    """S5 is a strength, F2 a frequency, D daily, M N E the times of day, U a tablet, G a word that adds nothing,
    C a change, K one that refers back to the drug, R from or of, O to or at, and X `then`.
    """
    words = rules.words
    at = f"(?:{words('at_hour')} )?"
    hours, every = words("hours"), rf"(?:\B/|\b{words('every')}) ?"
    ends = r"( *[\n,;)]|\.\s|\.?$)"

    def whole(pattern: str) -> str:
        return rf"\b(?:{pattern})\b"

    digits = {whole(word): str(digit) for word, digit in rules.counted("digits", 0).items() if 0 < digit < 4}
    steps = {
        rf"\.{{3,}}|mg ?/ ?d?l\b|{UNTICKED_CHOICE}|{TICKED}|\[x\]": " ",
        r"\b([01])\.([01])\.([01])\b": "$1-$2-$3",
        r"(\d)[,'](\d)": "$1.$2",
        r"\b(5|\d{2,3})x([12])\b": "$1 x$2",
        rf"(\d+(?:\.\d+)?)(?: ?|-){MILLIGRAMS}(\b|\d|x)": " S$1 $2",
        rf"S2 (?:5\b|{rules.conjunctions} {words('half')})": "S2.5 ",  # `2 mg 5`
        rf"\b{words('formerly')}[ :]+(?:\d ?{words('times')} ?)? ?S[\d.]+[^,;)\n.]*": " ",
        whole(words("its_dose_changed", "will_restart")): " K ",
        whole(words("once")): " F1 ",
        whole(words("divided")): " V ",
        whole(words("dose_fillers")): " G ",
        whole(words("twice_daily")) + rf"|(?:/ ?|{every})12 ?{hours}\b|{every}12{ends}": " F2 $1",
        rf"(?:/ ?|{every})(?:24 ?{hours}|1 {words('days')})\b|{every}24{ends}": " F1 $1",
        HALF + "|" + whole(rf"1/2|{words('half')}"): " 0.5 ",
        **digits,
        r"(\d) \(\d\)": "$1",
        rf"{DATE}|\b(?:x ?)?\d+ ?{words('periods')}\b": " P ",
        rf"\b([1-4]) ?{words('times')}(\b|\d)": " F$1 $2",
        r"\bx ?([12])\b": " F$1 ",
        rf"F\d +{words('seldom')}\b": " P ",  # `Blood tests twice a year`
        rf"\b{at}[6-9] {rules.conjunctions} {at}(?:1[7-9]|2[0-2]) ?{hours}\b": " F2 ",
        whole(rf"{words('morning')}|0[5-9][03]0|(?:0?[5-9]|10)(?:{MINUTES}|(?:\.\d\d)? ?{hours}(?:\d\d)?)"): " M ",
        whole(rf"{words('noon')}|1[1-5](?:{MINUTES}| ?{hours}(?:\d\d)?)"): " N ",
        whole(
            rf"{words('evening')}|(?:1[7-9]|2[0-2])00|(?:1[6-9]|2[0-3])(?:{MINUTES}|(?:\.\d\d)? ?{hours}(?:\d\d)?)"
        ): " E ",
        rf"\b{words('formerly')} (?:[a-zG']{{1,5}} ){{0,3}}[MNE]\b": " ",  # `Mornings instead of evenings`
        r"[MNE][ :=]*[0-]([,;)\n]|\.\s|\.?$)": " G $1",  # `Lunch 0`
        rf"(?:/ ?|\b){words('daily')}\b|/ ?d\b": " D ",
        rf"(\d|\b){words('tablets')}\b\.?": "$1 U ",
        r"\b\d{2,3} +U|# ?\d{2,3}\b": " G ",  # The size of the pack
        r"D[ G]*: *([12])\b": " F$1 ",  # `Doses a day: 2`
        rf"{whole(words('changed'))}|-*>": " C ",
        whole(words("then")): " X ",
        whole(rules.conjunctions): " & ",
        whole(words("dose_from")): " R ",
        whole(words("dose_to")): " O ",
        whole(words("small_words", "pronouns", "joiners", "using")): " ",
        # In two doses, a tablet's strength is taken twice, and a day's total once.
        r"(S(?:2\.5|5|75|110|150) [^DS]*)V": "$1 F2 ",
        "V": " G ",
    }
    for pattern, symbol in steps.items():
        text = text.str.replace_all(across_lines(pattern), symbol)
    return text


def strengths_in_figures(text: pl.Expr, rules: Rules) -> pl.Expr:
    """`Five milligrams`, as it is dictated."""
    listed = rules.counted("strengths", 0).items()
    numbers = {word: IN_WORDS[at] for spellings, at in listed for word in spellings.split("|")}
    figures = {f" {word} {unit}": f" {number} {unit}" for word, number in numbers.items() for unit in ("mg", "mil")}
    return text.str.replace_many(figures, leftmost=True)


def times_a_day(line: pl.Expr) -> pl.Expr:
    moments = pl.sum_horizontal(line.str.contains(symbol) for symbol in "MNE")
    stated = line.str.extract("F([0-9])").cast(pl.Float64)
    return pl.coalesce(stated, pl.when(moments > 0).then(moments), pl.when(line.str.contains("D")).then(1))
