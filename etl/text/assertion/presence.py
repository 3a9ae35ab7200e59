"""Whether a mention is affirmed, denied, doubted or only supposed. The first scope that holds decides."""

import polars as pl

from etl.text.assertion.scopes import NEXT_SENTENCE, Questions, Scope, after, before, onwards
from etl.text.matching.phrases import SENTENCE_GAP

NEGATIONS = ("negation", "negation_list", "negation_near", "negation_opening")
DOUBTS = ("doubt", "doubt_list", "doubt_near")
BREAKS = ("clause", "verb", "which")
PAUSES = ("comma", "and")
LINKS = ("link", "definite")

# A list that `or` closes: `no stroke, TIA or bleed`, but not `no stroke, AF`.
OR_FOLLOWS = (after("or") <= 24) & (after("or") <= after(*BREAKS, *NEGATIONS)) & (after("link") > 1)
BARE_ITEM = (before("comma") == 1) & (after(*PAUSES) == 1)
BEGINS = pl.col("first") % SENTENCE_GAP == 1
# `If her AF returns` takes the AF as read.
NOT_TAKEN_AS_READ = before("definite") > 1
# In `with his known AF, ischaemia was excluded`, the cue has a subject of its own.
IS_SUBJECT = before(*LINKS) > 2
STANDS_BARE = IS_SUBJECT & (before("clause", "verb") > 2)
# `No findings suggestive of AF` is a denial.
IN_A_DENIAL = (before(*NEGATIONS) <= 14) & (before(*NEGATIONS) < before("clause", *PAUSES))
DOUBT_DENIED = IN_A_DENIAL & (before(*NEGATIONS) <= before(*DOUBTS) + 5) & (before(*NEGATIONS) < before(*BREAKS))
NOT_AFFIRMED = (after("affirmed_after") > 1) | (before(*NEGATIONS) < before("comma"))
# `That this is AF, was not confirmed`: the first comma leads on to the main verb.
VERDICT_ON_A_CLAUSE = (after("resumes") == after("comma")) & (before("which", "patient") <= 6) & NOT_TAKEN_AS_READ


def after_or(role: str) -> pl.Expr:
    return (before("or") <= 4) & (before("or") < before(role))


def unlinked(role: str) -> pl.Expr:
    """`No drug for her AF` is about the drug. A link in an earlier item of a list does not matter."""
    in_earlier_item = (before("comma", "or") < before("link")) & (after_or(role) | OR_FOLLOWS)
    not_definite = (before("definite") > 2) | (before(role) <= before("definite"))
    return not_definite & ((before(role) <= before("link")) | in_earlier_item)


def reaches(role: str) -> pl.Expr:
    """The cue is near, or runs along a list."""
    near = (before(role) <= 7) & (before(role) < before(*PAUSES))
    return unlinked(role) & (near | after_or(role) | OR_FOLLOWS)


def in_one_clause(role: str) -> pl.Expr:
    return (before(role) < before("verb")) | (before(role) < before("comma"))


# What follows a term can settle a doubt, or take the term back.
VERDICTS = (
    Scope("absent", "doubt_near_after", 4, ("clause", *PAUSES), when=onwards("reply_no") <= NEXT_SENTENCE),
    Scope("uncertain", "undenied_after", 10, ("clause", "comma"), when=before(*NEGATIONS) <= 8),
    Scope("absent", "answer_no_after", 4, (*PAUSES, "verb", "link"), when=IS_SUBJECT),
    Scope("absent", "retraction_after", 14, ("and", "verb", "link"), when=NOT_TAKEN_AS_READ),
    Scope("absent", "negation_after", 4, ("clause", *PAUSES), when=before("doubt", "purpose") <= 3),
    Scope("present", "affirmed_after", 6, ("clause", *PAUSES), when=before("doubt", "doubt_near") <= 3),
    Scope("present", "anymore_after", 1),
    Scope("hypothetical", "purpose_after", 1),
    Scope("uncertain", "doubt_near_after", 1),
    Scope("uncertain", "unclear_after", 2, PAUSES, when=before(*NEGATIONS) <= 5),
)
LEADING = (
    Scope("uncertain", "unclear", 4, PAUSES, when=before(*NEGATIONS) <= before("unclear") + 4),
    Scope("absent", "pointing", 3, (*PAUSES, *LINKS), when=IN_A_DENIAL),
    Scope("uncertain", "doubt_near", 5, (*BREAKS, *LINKS, *PAUSES, *NEGATIONS), when=~DOUBT_DENIED),
    Scope("uncertain", "doubt", 24, (*BREAKS, *NEGATIONS), when=reaches("doubt") & ~DOUBT_DENIED),
    Scope("uncertain", "doubt_list", 30, ("clause", *NEGATIONS), when=NOT_TAKEN_AS_READ & in_one_clause("doubt_list")),
    Scope("absent", "negation_near", 1),
    Scope("absent", "negation_list", 150, BREAKS, when=(unlinked("negation_list") | BARE_ITEM) & NOT_AFFIRMED),
    Scope("absent", "negation", 60, BREAKS, when=reaches("negation") & NOT_AFFIRMED),
    Scope("absent", "negation_opening", 16, (*BREAKS, *LINKS), when=BARE_ITEM),
    Scope("hypothetical", "purpose", 16, BREAKS, when=reaches("purpose")),
    Scope("hypothetical", "purpose", 16, (*BREAKS, *LINKS), when=before("and") == 1),
    Scope("hypothetical", "purpose", 40, (*BREAKS, *LINKS), when=BARE_ITEM & (before("purpose") > 2)),
    Scope("hypothetical", "purpose_list", 80, ("verb", "close"), when=NOT_TAKEN_AS_READ),
    Scope("hypothetical", "condition", 30, ("clause", "comma"), when=NOT_TAKEN_AS_READ),
    Scope("hypothetical", "condition", 60, BREAKS, when=reaches("condition")),
)
TRAILING = (
    Scope("uncertain", "doubt_after", 10, ("clause", *PAUSES, "negation_after"), when=IS_SUBJECT),
    Scope("absent", "negation_after", 10, ("clause", *PAUSES), when=IS_SUBJECT),
    Scope("absent", "negation_after", 12, ("clause", "and"), when=(after("or") < after("negation_after")) & BEGINS),
    Scope("absent", "negation_after", 2, ("clause", *PAUSES), when=NOT_TAKEN_AS_READ),
    Scope("absent", "negation_after", 6, (*BREAKS, "comma", "link"), when=BEGINS & (after("and") == 1)),
    Scope("absent", "negation_after", 20, ("clause", "and"), when=VERDICT_ON_A_CLAUSE),
    Scope("uncertain", "doubt_far_after", 14, ("and", "verb"), when=NOT_TAKEN_AS_READ),
    Scope("hypothetical", "condition_after", 5, ("clause", "comma", "link"), when=NOT_TAKEN_AS_READ),
)
# Where the verb comes last, as in Dutch, any `not` or `can` in the clause bears on a term that has no article.
NEW_TO_THE_TEXT = (before("definite") > 2) & ((before("link") > 3) | (before("about") == before("link")))
NO_ADVERB = after("hedge") < after("doubt_near")  # In `AF probably paroxysmal`, the doubt is about what follows.
FOUND_AFTER = after("finding") < after("clause", "comma", "which", "open")
FOUND_JUST_BEFORE = (before("finding") <= 4) & (before("finding") < before("clause", "link", *PAUSES))
LOOSE = (
    # A word of doubt anywhere in the clause.
    Scope("uncertain", "hedge", 12, ("clause", *PAUSES, *NEGATIONS), when=NEW_TO_THE_TEXT),
    Scope(
        "uncertain", "hedge", 7, ("clause", "which", "link", *PAUSES), when=NEW_TO_THE_TEXT & NO_ADVERB, side="after"
    ),
    # A negator anywhere in a clause that has a verb of finding.
    Scope(
        "absent",
        "not_after",
        12,
        ("clause", "which", "open", *PAUSES),
        when=NEW_TO_THE_TEXT & FOUND_AFTER & (after("finding") <= after("not_after") + 6) & (after("link") > 1),
    ),
    Scope(
        "absent", "not_after", 12, ("clause", *PAUSES), when=NEW_TO_THE_TEXT & (after("finding") <= 2), side="before"
    ),
    Scope("absent", "negation", 14, ("clause", "which", *PAUSES), when=NEW_TO_THE_TEXT & FOUND_JUST_BEFORE),
    Scope(
        "absent",
        "not_after",
        7,
        ("clause", "which", "link", "open", *PAUSES),
        when=STANDS_BARE & (after("link") > after("not_after") + 1),
    ),
    Scope(
        "absent",
        "not_after",
        8,
        ("clause", "link", *PAUSES),
        when=STANDS_BARE & (before("not_after") > 2),
        side="before",
    ),
    Scope("hypothetical", "modal", 6, ("clause", "which", *PAUSES), when=STANDS_BARE),
    Scope("hypothetical", "modal", 6, ("clause", "which", "open", *PAUSES), when=STANDS_BARE, side="after"),
)

WHETHER = Questions(presence=(*VERDICTS, *LEADING, *TRAILING, *LOOSE))
