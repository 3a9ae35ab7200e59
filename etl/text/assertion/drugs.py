"""What a drug's own sentence says of it. The first scope that holds decides."""

from etl.text.assertion.presence import NEGATIONS
from etl.text.assertion.scopes import FAR, NEXT_SENTENCE, Questions, Scope, after, before, onwards, opens_clause

ACTIONS = ("taking", "stop", "restart", "refusal", "consider", "avoid", "allergy", "earlier", "switch")
OUTCOMES = ("taking_after", "stop_after", "restart_after", "refusal_after", "consider_after", "avoid_after")
CLAUSE = ("clause", "comma")
BEFORE = (*CLAUSE, "link", *ACTIONS)
AFTER = (*CLAUSE, *OUTCOMES, "taking", "stop", "restart")

# `No reason to stop`, `if it must be stopped`: the drug goes on.
NOT_ACTED_ON = ((before(*NEGATIONS) <= 8) & (before(*NEGATIONS) < before(*CLAUSE, "and"))) | (
    before("condition", "consider") < before(*CLAUSE)
)
# In `start apixaban and stop aspirin`, each drug has a verb of its own.
OWN_VERB_BEFORE = (before("taking", "restart") <= 3) & (after("and") < after(*OUTCOMES))
OWN_VERB_AFTER = (before("and") < before(*ACTIONS)) & (after(*OUTCOMES) < after(*CLAUSE, "and"))
# `Warfarin, digoxin and the statin were stopped`
IN_A_LIST = (after("comma") == 1) & (after("and") < after("stop_after")) & (before(*ACTIONS) == FAR)
# `Refused surgery and remains on warfarin`
TAKEN_ALL_THE_SAME = (before("taking") < before("and")) & (before("and") < before("refusal"))
# `Hold aspirin, Plavix, and warfarin`
ENDS_A_LIST = (before("and") == 1) & (before("drug") <= 3) & (after(*OUTCOMES) == FAR)
UNCONDITIONAL = (before("condition") > 16) & (after("condition") > 24)
ANOTHER_RESTARTS = (onwards("restart_after") - onwards("drug")).is_between(1, 4) & (
    onwards("drug") > after("stop_after").clip(upper_bound=9)
)
RESUMED = (
    (onwards("restart_after") < NEXT_SENTENCE + 20)
    & (onwards("restart_after") < onwards("consider", "consider_after", "avoid", "avoid_after"))
    & ~(onwards("restart_after") - onwards(*NEGATIONS)).is_between(1, 5)
    & (onwards("condition") > onwards("restart_after") + 12)
    & (before("condition") > 16)
    & ~(onwards("avoid_after", "not_after") - onwards("restart_after")).is_between(1, 2)
    & ~ANOTHER_RESTARTS
)
# `He took warfarin. This was stopped.`
IT_WAS_STOPPED = (onwards("stop_it") < onwards("drug").clip(upper_bound=NEXT_SENTENCE + 4)) & (
    after("taking", "taking_after", "verb") > after("stop_it").clip(upper_bound=FAR - 1)
)

STATUS = (
    Scope("allergy", "allergy", 5, BEFORE),
    Scope("allergy", "allergy_after", 2, AFTER),
    Scope("refused", "refusal", 8, CLAUSE, when=~TAKEN_ALL_THE_SAME),
    Scope("refused", "refusal_after", 14, ("taking", "switch"), when=after("refusal_after") < after("and")),
    Scope("not_given", "avoid", 8, (*CLAUSE, "verb"), when=~OWN_VERB_AFTER),
    Scope("not_given", "avoid_after", 8, AFTER),
    Scope("active", "stop", 6, BEFORE, when=NOT_ACTED_ON & (before(*NEGATIONS) > before("stop"))),
    Scope("active", "stop_after", 9, AFTER, when=NOT_ACTED_ON),
    Scope("not_given", "negation", 7, (*CLAUSE, "and", "link")),
    Scope("considered", "consider", 10, (*CLAUSE, "stop"), when=before("consider") < before("and")),
    Scope("considered", "consider_after", 7, AFTER, when=~OWN_VERB_BEFORE),
    Scope("paused", "stop", 6, BEFORE, when=RESUMED),
    Scope("paused", "stop_after", 9, AFTER, when=RESUMED),
    Scope("stopped", "stop", 6, BEFORE, when=~OWN_VERB_AFTER),
    Scope("stopped", "stop", 8, ("clause", "link", *ACTIONS), when=ENDS_A_LIST),
    Scope("stopped", "stop_after", 14, AFTER, when=~OWN_VERB_BEFORE),
    Scope("stopped", "stop_after", 16, (*CLAUSE, "and"), when=after("which") == 1),
    Scope("stopped", "stop_after", 20, ("and", "drug"), when=(after("which") <= 2) & (after("comma") < 14)),
    Scope("stopped", "stop_after", 12, ("clause", *OUTCOMES), when=IN_A_LIST),
    Scope("considered", "condition", 20, CLAUSE),
    Scope("considered", "condition", 40, when=opens_clause("condition")),
    Scope("resumed", "restart", 6, BEFORE, when=UNCONDITIONAL),
    Scope("resumed", "restart_after", 9, AFTER, when=UNCONDITIONAL),
    Scope("considered", "restart", 6, BEFORE),
    Scope("considered", "restart_after", 9, AFTER),
    Scope("considered", "condition", 5, CLAUSE, side="after"),
    Scope("earlier", "earlier", 6, (*CLAUSE, "switch", "present")),
    Scope("earlier", "earlier_after", 4, AFTER),
    Scope("paused", "stop_it", FAR, side="after", when=IT_WAS_STOPPED & RESUMED),
    Scope("stopped", "stop_it", FAR, side="after", when=IT_WAS_STOPPED),
    Scope("active", "taking", 24, ("clause", *ACTIONS)),
    Scope("active", "taking_after", 7, AFTER),
    Scope("active", "using", 6, CLAUSE),
)

WHAT_HAPPENED = Questions(said=STATUS)
