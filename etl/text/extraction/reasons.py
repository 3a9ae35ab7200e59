"""Why no anticoagulant is given: a refusal or a medical reason, which may stand in a sentence of its own."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.extraction.drug_lines import NEAR, opens, says, spans, words_in
from etl.text.extraction.drugs import ANTIARRHYTHMICS, listed, oral, said, value, whole_class
from etl.text.extraction.person import is_unanswered
from etl.text.folding import across_lines, cut
from etl.text.frames import is_among, skipped_if_empty
from etl.text.grouped import anywhere
from etl.text.rules import Rules
from etl.text.sifting import meets

SENTENCES_ON = 2
IMPLIED_SENTENCES_ON = 4
VERDICT_SENTENCES_ON = 3
WEAK_RULES = ("stopped_after_a_bleed", "withheld_for_a_cause")  # These find a reason that may not be the one.
ONWARDS = 3000  # Characters.
sentence = pl.col("sentence")


def refused_afterwards(drugs: pl.DataFrame, refusals: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """`We advised apixaban. She declines.` A refusal without an object is of the drugs that were named last.

    One that is `implied`, as by `She is adamant`, reaches further, and only to a drug that is not taken anyway.
    `She accepts the risk` is merely `informed`: it agrees with a doctor who stops or withholds the drug.
    A drug that `is_stopped` stays so, whoever then refuses it.
    """
    by_proxy = sentence.is_in(refusals.filter(value="proxy")["sentence"].implode()) & oral
    by_proxy &= (pl.col("subject") == "other") & said.is_in(["refused", "not_given"])
    drugs = drugs.with_columns(
        is_stopped=said.eq_missing("stopped"),
        said=pl.when(by_proxy).then(answer("refused")).otherwise(said),
        subject=pl.when(by_proxy).then(answer("patient")).otherwise("subject"),
    )
    beside_a_relative = (pl.col("subject") == "other") & value.is_null()  # `He asked his wife, and declined`
    refusals = refusals.with_columns(value=pl.when(beside_a_relative).then(pl.lit("implied")).otherwise(value))
    refusals = refusals.filter(pl.col("presence") != "hypothetical", ~is_unanswered)
    own = drugs.filter(subject="patient")

    def named_before(refusals: pl.DataFrame, drugs: pl.DataFrame, reach: int) -> pl.Expr:
        places = drugs.select("sentence", named_in=sentence, of="note").sort("sentence")
        named = refusals.select("sentence", "note").join_asof(places, on="sentence", check_sortedness=False)
        named = named.filter(pl.col("of") == pl.col("note"), sentence - pl.col("named_in") <= reach)
        return sentence.is_in(named["named_in"].implode())

    is_open = ~said.is_in(["resumed", "paused", "allergy", "refused"]).fill_null(False)
    # `We offered apixaban, which he declined; he stays on warfarin`: the refusal has its drug already.
    is_spent = sentence.is_in(own.filter(said="refused")["sentence"].implode())
    is_open &= ~(is_spent & said.is_in(["active", "described"]).fill_null(False))
    not_taken = said.is_in(["considered", "not_given", "stopped", "earlier"]).fill_null(False)
    not_taken |= said.is_null() & whole_class & ~listed
    stated = named_before(refusals.filter(value.is_null()), own, SENTENCES_ON) & is_open
    implied = named_before(refusals.filter(value="implied"), own.filter(oral), IMPLIED_SENTENCES_ON) & not_taken
    informed = named_before(refusals.filter(value="informed"), own.filter(oral), IMPLIED_SENTENCES_ON)
    by_doctor = (pl.col("presence") != "absent") | ((said == "not_given") & opens(words_in(rules)("deciding"), lower))
    is_withheld = meets(drugs, informed & said.is_in(["stopped", "not_given"]), by_doctor)
    implied |= informed & not_taken & ~pl.lit(is_withheld)
    implied |= named_before(refusals.filter(value.is_null()), own, IMPLIED_SENTENCES_ON) & said.eq_missing("stopped")
    refused = oral & (stated | implied) & (pl.col("subject") == "patient")
    return drugs.with_columns(
        said=pl.when(refused).then(answer("refused")).otherwise(said),
        rule=pl.when(refused & stated)
        .then(pl.lit("refused_afterwards"))
        .when(refused)
        .then(pl.lit("refusal_implied"))
        .otherwise("rule"),
    )


def reasons_against(reasons: pl.DataFrame, drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Those that a list knows, and in a note without one, any other that is given as the cause."""
    known = known_reasons(reasons, drugs, lower, rules)
    own = drugs.filter(oral, ~is_among(drugs["note"], known["note"]), subject="patient")
    is_meant = ~anywhere(said.is_in(["refused", "needless"]) | (pl.col("status") == "active"))
    withheld = own.filter(is_meant, said.is_in(["stopped", "not_given", "considered"]))
    refused = drugs.filter(oral, said="refused", subject="patient")
    return pl.concat([known, other_causes(withheld, lower, rules), vetoes(refused, lower, rules)], how="diagonal")


@skipped_if_empty
def vetoes(refused: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """`The surgeon does not want her on warfarin` is a medical reason, and no refusal."""
    joiner = rf"\b(?:{rules.conjunctions}|{rules.words('however')})\b"
    doctor = rf"(?:^|[,;] |{joiner} )(?:[a-z]{{1,3}}[ '])?{rules.words('doctors')}"
    refused = refused.with_columns(before=cut(lower, pl.col("sentence_start"), pl.col("start")))
    words = pl.col("before").str.extract(across_lines(rf"{doctor} ((?:[a-z]+[ ']){{1,5}})$"))
    moves_on = words.str.contains(across_lines(rf"{joiner}|\b{rules.words('female', 'male')}\b"))
    is_vetoed = ~moves_on & (pl.col("rule") == "refuses")
    return as_reasons(refused.filter(is_vetoed), "refused_by_a_doctor")


def as_reasons(drugs: pl.DataFrame, rule: str) -> pl.DataFrame:
    """A reason that no term shows is a mention at the place of its drug."""
    return drugs.select(
        *("note", "sentence", "sentence_start", "sentence_end", "start", "end", "section", "time", "subject"),
        concept=pl.lit("contraindication", drugs["concept"].dtype),
        presence=answer("present"),
        rule=pl.lit(rule),
    )


@skipped_if_empty
def other_causes(withheld: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """`No warfarin because of her colitis`, or `he cannot have it`."""
    word, start, end = words_in(rules), pl.col("start"), pl.col("end")
    drugs = with_grounds(withheld, lower, rules).filter(~pl.col("too_slight"), ~pl.col("unexplained"))
    drugs = drugs.with_columns(
        before=cut(lower, pl.col("sentence_start"), start), beyond=cut(lower, end, pl.col("sentence_end"))
    )
    cause = rf"\b{rules.words('owing_to')}"
    illness = rf"{cause}[^,;:]*{rules.words('illnesses')}"
    has_a_cause = says(rf"^[^,;:]{{0,40}}{illness}", "beyond") | says(rf"^{illness}[^,;:]*,?[^,;:]*$", "before")
    small = r"[ '](?:[a-z]{1,4}[ ']){0,3}"  # Not so in `without warfarin cardioversion is impossible`.
    is_ruled_out = says(rf"{word('cannot')}[ '](?:[a-z]{{1,3}}[ '])?$", "before")
    is_ruled_out |= says(rf"^{small}{word('cannot')}(?: ?$|[,.;]| [a-z]{{1,4}}\b)", "beyond")
    has_a_cause &= said != "considered"
    harmless = rf"\b{rules.words('not_medical')}"
    is_harmless = says(rf"(?s)(?:{cause}|{word('cannot')}).*{harmless}", "before") | says(harmless, "beyond")
    return as_reasons(drugs.filter(has_a_cause | is_ruled_out, ~is_harmless), "withheld_for_a_cause")


@skipped_if_empty
def known_reasons(reasons: pl.DataFrame, drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """The reasons that an anticoagulant is withheld for. `rule` says how near the two stand.

    The plainer a reason, the further it reaches. Any counts in the same sentence, frailty in the next to a decision,
    a risk close by, a verdict also after a drug that is only weighed, and a new bleed anywhere after a stop.
    """
    own = drugs.filter(oral, is_among(drugs["note"], reasons["note"]), subject="patient")
    not_taken = with_grounds(own.filter(said.is_in(["stopped", "not_given", "considered"])), lower, rules)
    not_taken = not_taken.remove("unexplained")
    withheld = not_taken.filter(said != "considered")
    decided = withheld.filter((said == "stopped") | (pl.col("rule") == "was_avoided") | pl.col("by_author"), ~listed)
    is_ended = (pl.col("status") == "dropped") & anywhere(said == "not_given")
    given_up = own.filter(said.is_in(["stopped", "earlier"]) | is_ended)
    unwanted = own.filter(said.is_in(["refused", "needless"]))["note"].append(withheld.filter("too_slight")["note"])

    place = pl.col("note").cast(pl.Int64) * 2**32 + sentence

    def near(drugs: pl.DataFrame, before: int = 0, after: int = 0) -> pl.Expr:
        places = drugs.select(place).to_series()
        return place.is_in(pl.concat(places + step for step in range(-before, after + 1)).implode())

    open_question = ~pl.col("note").is_in(unwanted.implode()) & (pl.col("subject") == "patient")
    real, weighty = pl.col("presence") == "present", value.ne_missing("frailty")
    current = real & (pl.col("time") == "current")
    is_verdict = value.eq_missing("verdict")
    rivals = drugs.filter(pl.col("concept").is_in(ANTIARRHYTHMICS))
    open_question &= ~(is_verdict & near(rivals) & ~near(own))  # `Flecainide would be unsafe`
    nearby = (weighty & near(withheld, SENTENCES_ON, SENTENCES_ON)) | (real & near(decided, 1, 1))
    weighed = (value.is_null() | is_verdict | real) & near(not_taken.remove("too_slight"))
    weighed |= is_verdict & near(not_taken, -1, VERDICT_SENTENCES_ON)
    dropped = own.filter(status="dropped")  # By whatever else.
    weighed |= (is_verdict | value.is_null()) & current & near(dropped)
    # With a score of 0, `the risk outweighs the benefit` says that there is no need.
    in_sentence = near(withheld.remove("too_slight")) | (near(withheld) & real & (value == "bleed"))
    from_afar = (
        pl.when(nearby)
        .then(pl.lit("withheld_nearby"))
        .when(weighed)
        .then(pl.lit("weighed_against"))
        .when(weighty & current & pl.col("note").is_in(given_up["note"].implode()))
        .then(pl.lit("stopped_after_a_bleed"))
    )
    rule = pl.when(in_sentence).then(pl.lit("withheld_for")).when(open_question).then(from_afar)
    # In `not anticoagulated - falls`, the denial is the drug's. In `no bleeding, so apixaban`, it is not.
    denials = withheld.group_by("cue_at").agg(drug_at=pl.col("start").min())
    reasons = reasons.join(denials, on="cue_at", how="left", maintain_order="left")
    is_the_drugs = (pl.col("drug_at") < pl.col("start")) | (
        pl.col("drug_at").is_not_null() & (pl.col("rule") != "denied")
    )
    reasons = reasons.remove((pl.col("presence") == "absent") & ~is_the_drugs.fill_null(False))
    reasons = reasons.with_columns(rule=rule).drop_nulls("rule").drop("drug_at")
    # A pause is no contraindication, and to call it one would flatter the hospital.
    reasons = reasons.remove(meets(reasons, pl.col("rule") != "withheld_for", *sets_a_restart(lower, rules)))
    return reasons.with_columns(presence=answer("present"), subject=answer("patient"))  # A risk is a reason too.


def sets_a_restart(lower: pl.Series, rules: Rules) -> tuple[pl.Expr, pl.Expr]:
    """Whether a sentence after the reason resumes something on a given day: `Restart tomorrow`."""
    word, span = words_in(rules), spans(rules)
    text = cut(lower, pl.col("start"), pl.col("start") + ONWARDS)
    restart = across_lines(rf"{word('will_restart')}{NEAR}(?:{span.date}|{span.short})")
    is_open = pl.element().str.contains(across_lines(word("negators", "open_ended", "provided", "may")))
    return text.str.contains(restart), text.str.extract_all(rf"[^.\n]*{restart}").list.eval(~is_open).list.any()


@skipped_if_empty
def with_grounds(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds whether a drug is withheld `by_author`, as the AF is `too_slight` to treat, or `unexplained`."""
    word, begins = words_in(rules), pl.col("sentence_start")
    start, end, closes = pl.col("start"), pl.col("end"), pl.col("sentence_end")
    texts = drugs.select(
        said, lead=cut(lower, begins, start), rest=cut(lower, end, closes), text=cut(lower, begins, closes)
    )
    by_author = says(word("deciding", "therefore"), "lead")
    too_slight, unexplained = says(word("slight"), "text"), says(word("unexplained"), "text")
    unexplained |= (said == "considered") & says(word("left_open"), "text")
    unexplained |= says(r"\([^(),]*$", "lead") & says(r"^\), ", "rest")  # An item: `AF (no warfarin), falls`.
    return drugs.hstack(texts.select(by_author=by_author, too_slight=too_slight, unexplained=unexplained))
