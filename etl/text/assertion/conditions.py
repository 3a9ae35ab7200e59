"""The conditions that rules share: where a mention stands in its clause or list."""

import polars as pl

from etl.text.assertion.distances import after, before, missing, word_number

NEGATIONS = ("negation", "negation_list", "negation_near", "negation_opening")
DOUBTS = ("doubt", "doubt_list", "doubt_near")
BREAKS = ("clause", "verb", "which")
PAUSES = ("comma", "and")
ITEM_ENDS = ("clause", *PAUSES)
LINKS = ("link", "definite")

# A list that `or` closes: `no stroke, TIA or bleed`, but not `no stroke, AF`.
OR_FOLLOWS = (after("or") <= 24) & (after("or") <= after(*BREAKS, *NEGATIONS)) & (after("link") > 1)
BARE_ITEM = (before("comma") == 1) & (after(*PAUSES) == 1)
OPENS_SENTENCE = word_number() == 1
# `If her AF returns` presupposes the AF.
INDEFINITE = before("definite") > 1
# In `with his known AF, ischaemia was excluded`, the cue has a subject of its own.
IS_SUBJECT = before(*LINKS) > 2
STANDS_BARE = IS_SUBJECT & (before("clause", "verb") > 2)
# `No findings suggestive of AF` is a denial.
IN_A_DENIAL = (before(*NEGATIONS) <= 14) & (
    (before(*NEGATIONS) < before(*ITEM_ENDS))
    | (
        (before("or") < before(*ITEM_ENDS)) & (before(*NEGATIONS) < before("clause", "verb"))
    )  # `No A, B or C to suggest`
)
DOUBT_DENIED = IN_A_DENIAL & (before(*NEGATIONS) <= before(*DOUBTS) + 5) & (before(*NEGATIONS) < before(*BREAKS))
PLAINLY_SAID = ~IN_A_DENIAL & (before("condition", "purpose", "doubt_near", "doubt_list") > 14)
# A bracket ends a list that it opened, as in `the risks (pain, bleeding)`, and not one in `pain (5%), stroke`.
IN_THE_SAME_LIST = (before("purpose_list") <= before("close")) | (before("open") < before("purpose_list"))
NOT_AFFIRMED = (after("affirmed_after") > 1) | (before(*NEGATIONS) < before("comma"))
# An aside with a date tells of something that happened: `aspirin without indication (stent in 2012)`.
NOT_AFFIRMED &= (before(*NEGATIONS) < before("open")) | ((after("past_after") > 2) & (before("past") > 1))
# `No obeso hipertenso` denies the first adjective alone.
SPENT_ON_A_TRAIT = ((before("trait") == before("negation") - 1) | (before("trait") == 1)) & (before("or") > 1)
# In the patient's own list, the family is one item: `Risk factors: family history, smoking, hypertension`.
OWN_NEXT_ITEM = (
    (before("comma") < before("relative")) & (before("relative") < before("past")) & ~missing(before("past"))
)
# Where a letter weighs risks, a stroke is the one to come, unless it has a time or an owner.
FEARED = (pl.col("concept") == "stroke") & (before("past", "definite") > 3) & (after("past_after") > 3)
# `She eats if helped and weighs 60 kg`
NO_NEW_MEASURE = (pl.col("concept") != "weight_kg") | (before("condition") < before("and"))
# `That this is AF, was not confirmed`: the first comma leads on to the main verb.
VERDICT_ON_A_CLAUSE = (after("resumes") == after("comma")) & (before("which", "patient") <= 6) & INDEFINITE
# Where the verb comes last, as in Dutch, any `not` or `can` in the clause bears on a term that has no article.
NEW_TO_THE_TEXT = (before("definite") > 2) & ((before("link") > 3) | (before("about") == before("link")))
NO_ADVERB = after("hedge") < after("doubt_near")  # In `AF probably paroxysmal`, the doubt is about what follows.
FOUND_AFTER = after("finding") < after("clause", "comma", "which", "open")
# `Hartfalen niet verbeterd` denies the improvement. Only a last `niet`, or one with a finding, denies the term.
DENIES_THE_TERM = (after("final_not") == after("not_after")) | (after("comma", "clause") == after("not_after") + 1)
DENIES_THE_TERM |= FOUND_AFTER
# `AF has never been proven`, but not `AF not proven before now`, which is new.
PROOF_DENIED = (after("proven") - after("negation")).is_between(1, 5) & (after("proven") < after(*ITEM_ENDS, "link"))
PROOF_DENIED &= after("past", "past_after", "present") > after("proven") + 3
FOUND_JUST_BEFORE = (before("finding") <= 4) & (before("finding") < before("clause", "link", *PAUSES))


def after_or(role: str) -> pl.Expr:
    return (before("or") <= 4) & (before("or") < before(role))


def unlinked(role: str) -> pl.Expr:
    """`No drug for her AF` is about the drug. A link in an earlier item of a list does not matter."""
    in_earlier_item = (before("comma", "or") < before("link")) & (after_or(role) | OR_FOLLOWS)
    not_definite = (before("definite") > 2) | (before(role) <= before("definite"))
    not_definite &= (before("article") > 1) | (before(role) <= 2)  # `Il n'a pas supporté la FA`
    return not_definite & ((before(role) <= before("link")) | in_earlier_item)


def reaches(role: str) -> pl.Expr:
    """The cue is near, or runs along a list."""
    near = (before(role) <= 7) & (before(role) < before(*PAUSES))
    return unlinked(role) & (near | after_or(role) | OR_FOLLOWS)


def in_one_clause(role: str) -> pl.Expr:
    return (before(role) < before("verb")) | (before(role) < before("comma"))


def opens_clause(role: str) -> pl.Expr:
    return (word_number(before(role)) <= 3) | (before("clause") == before(role) + 1)


def valve_aside(role: str) -> pl.Expr:
    """A valve is often named as the reason for another plan: `Target INR 3 (metallic MVR)`."""
    return (pl.col("concept") == "mechanical_valve") & (before("open", "patient", "definite") < before(role))
