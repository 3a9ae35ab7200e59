"""The stops and conditions that the rules on a drug's status are written in."""

from etl.text.assertion.conditions import NEGATIONS
from etl.text.assertion.distances import FAR, after, before, missing, next_sentence, onwards

ACTIONS = ("taking", "stop", "restart", "refusal", "consider", "avoid", "allergy", "earlier", "switch")
OUTCOMES = ("taking_after", "stop_after", "restart_after", "refusal_after", "consider_after", "avoid_after")
CLAUSE = ("clause", "comma")
LEADING = (*CLAUSE, "link", *ACTIONS)
TRAILING = ("new_clause", "comma", *OUTCOMES, "taking", "stop", "restart")

# The Dutch `zowel aspirine als ticagrelor` holds no condition.
SUPPOSED = (before("both") - before("condition")).is_between(2, 12).not_() | missing(before("both"))
A_RISK = before("consider") == before("purpose")  # `Given the risk of bleeding aspirin was stopped`
# `No reason to stop`, `if it must be stopped`: the drug goes on.
NOT_ACTED_ON = ((before(*NEGATIONS, "needless") <= 8) & (before(*NEGATIONS, "needless") < before(*CLAUSE, "and"))) | (
    (SUPPOSED & (before("condition") < before(*CLAUSE))) | ((before("consider") < before(*CLAUSE)) & ~A_RISK)
)
# In `start apixaban and stop aspirin`, each drug has a verb of its own.
OWN_VERB_BEFORE = (before("taking", "restart") <= 3) & (after("and") < after(*OUTCOMES))
OWN_VERB_AFTER = (before("and") < before(*ACTIONS)) & (after(*OUTCOMES) < after(*CLAUSE, "and"))
OWN_VERB_AFTER |= (before("drug") < before(*ACTIONS)) & (after("taking_after") < after(*CLAUSE).clip(upper_bound=3))
# `Warfarin, digoxin and the statin were stopped`
IN_A_LIST = (after("comma") == 1) & (after("and") < after("stop_after")) & (before(*ACTIONS) >= before("clause"))
# `Refused surgery and remains on warfarin`
TAKEN_ALL_THE_SAME = (before("taking") < before("and")) & (before("and") < before("refusal"))
# `Hold aspirin, Plavix, and warfarin`
ENDS_A_LIST = (before("and") == 1) & (before("drug") <= 3) & missing(after(*OUTCOMES))
# `Avoid ibuprofen, aspirin or alcohol`
AMID_A_LIST = (before("comma") <= 2) & ((after("and", "or") == 1) | ((after("comma") == 1) & (after("and", "or") <= 8)))
AMID_A_LIST &= missing(after(*OUTCOMES))
# In `stop Clexane and from tonight Pradaxa`, what follows the `and` is a new thought.
PAST_AN_AND = (before("and") > 2) & (before("and") < before("stop"))
# `Se eligió warfarina y se suspendió la aspirina`: the verb leads its own drug.
NEXT_DRUGS_VERB = (after("stop_after") - after("and")).is_between(1, 2)
NEXT_DRUGS_VERB &= (after("drug") - after("stop_after")).is_between(1, 4)
# `Zij neemt clopidogrel en is met de aspirine gestopt`
NEXT_DRUGS_VERB |= (after("verb") == after("and") + 1) & (after("drug").is_between(after("verb"), after("stop_after")))
STOP_IS_NEEDLESS = (before("stop") < before("needless")) & (before("needless") == before("avoid"))
STOP_DENIED = after("stop_after") - after(*NEGATIONS) == 1
STOP_DENIED |= (after("stop_after") - after("not_after")).is_between(1, 3)
# `Aspirin 75 mg (ticagrelor stopped)`
NEXT_DRUGS_VERB |= (
    (after("open") < after("stop_after"))
    & (after("drug") < after("close"))
    & ((after("open") < after("drug")) | (after("drug") < after("and", "comma")))
)
# `Check the blood count and, if he bleeds, change to edoxaban`
SECOND_THOUGHT = (before("and") - before("condition")).is_between(1, 2) & (before("switch") <= 2)
UNCONDITIONAL = (before("condition") > 16) & (after("condition") > 24)
ANOTHER_RESTARTS = (onwards("restart_after") > onwards("drug")) & (
    onwards("drug") > after("stop_after").clip(upper_bound=9)
)
ANOTHER_RESTARTS |= missing(after("drug")) & (onwards("drug") < onwards("restart_after"))
ANOTHER_RESTARTS |= onwards("stop", "stop_after").is_between(FAR, onwards("restart_after"))  # Of a later stop.
RESUMED = (
    (onwards("restart_after") < next_sentence(20))
    & (onwards("restart_after") < onwards("consider", "consider_after", "avoid", "avoid_after"))
    & ~(onwards("restart_after") - onwards(*NEGATIONS, "refusal")).is_between(1, 5)
    & (onwards("condition") > onwards("restart_after") + 12)
    & (before("condition") > 16)
    & ~(onwards("avoid_after", "not_after") - onwards("restart_after")).is_between(1, 2)
    & ~ANOTHER_RESTARTS
)
# `He took warfarin. This was stopped.`
IT_WAS_STOPPED = (onwards("stop_it") < onwards("drug")) & (
    missing(after("taking", "taking_after", "verb")) | (after("taking", "taking_after", "verb") > after("stop_it"))
)
# `If AF is found, a DOAC instead of clopidogrel`: one cue both denies and stops.
IN_PLACE_IF = (before("negation") == before("stop")) & ~missing(before("condition"))
# `We advised apixaban, and he agreed`, but not `we advised stopping it`.
PROPOSED = (
    ((before("consider") <= 6) | (after("consider_after") <= 7))
    & missing(before("stop", "avoid", "condition", *NEGATIONS))
    & (onwards("agreed_after") < onwards("drug", "stop", "stop_after", "condition", *NEGATIONS))
)
# The Spanish `por` names a drug that is taken only after one that it replaces.
A_MERE_PREPOSITION = (before("under") == before("switch")) & (
    missing(before("stop", "stop_after", "drug")) | (before(*NEGATIONS) <= 5)
)
# `Sinthrome continues (she had alopecia with warfarin)`
IN_A_REMARK = (before("open") < before("taking", "close", "comma", "and")) & (before("open") > 3)
IS_LASTING = after("lasting") <= 2  # An adjective such as `chronic` leaves room for a verb.
