"""What a drug's own sentence says of it. The first rule that holds decides."""

from etl.text.assertion.conditions import NEGATIONS, opens_clause
from etl.text.assertion.distances import after, before, missing, next_sentence, onwards, word_number
from etl.text.assertion.scopes import Rule

ACTIONS = ("taking", "stop", "restart", "refusal", "consider", "avoid", "allergy", "earlier", "switch")
OUTCOMES = ("taking_after", "stop_after", "restart_after", "refusal_after", "consider_after", "avoid_after")
CLAUSE = ("clause", "comma")
LEADING = (*CLAUSE, "link", *ACTIONS)
TRAILING = ("new_clause", "comma", *OUTCOMES, "taking", "stop", "restart")

A_RISK = before("consider") == before("purpose")  # `Given the risk of bleeding aspirin was stopped`
# `No reason to stop`, `if it must be stopped`: the drug goes on.
NOT_ACTED_ON = ((before(*NEGATIONS, "needless") <= 8) & (before(*NEGATIONS, "needless") < before(*CLAUSE, "and"))) | (
    (before("condition") < before(*CLAUSE)) | ((before("consider") < before(*CLAUSE)) & ~A_RISK)
)
# In `start apixaban and stop aspirin`, each drug has a verb of its own.
OWN_VERB_BEFORE = (before("taking", "restart") <= 3) & (after("and") < after(*OUTCOMES))
OWN_VERB_AFTER = (before("and") < before(*ACTIONS)) & (after(*OUTCOMES) < after(*CLAUSE, "and"))
OWN_VERB_AFTER |= (before("drug") < before(*ACTIONS)) & (after("taking_after") < after(*CLAUSE).clip(upper_bound=3))
# `Warfarin, digoxin and the statin were stopped`
IN_A_LIST = (after("comma") == 1) & (after("and") < after("stop_after")) & missing(before(*ACTIONS))
# `Refused surgery and remains on warfarin`
TAKEN_ALL_THE_SAME = (before("taking") < before("and")) & (before("and") < before("refusal"))
# `Hold aspirin, Plavix, and warfarin`
ENDS_A_LIST = (before("and") == 1) & (before("drug") <= 3) & missing(after(*OUTCOMES))
# In `stop Clexane and from tonight Pradaxa`, what follows the `and` is a new thought.
PAST_AN_AND = (before("and") > 2) & (before("and") < before("stop"))
# `Se eligió warfarina y se suspendió la aspirina`: the verb leads its own drug.
NEXT_DRUGS_VERB = (after("stop_after") == after("and") + 1) & (after("drug") - after("stop_after")).is_between(1, 4)
STOP_IS_NEEDLESS = (before("stop") < before("needless")) & (before("needless") == before("avoid"))
STOP_DENIED = after("stop_after") - after(*NEGATIONS) == 1
STOP_DENIED |= (after("stop_after") - after("not_after")).is_between(1, 3)
# `Aspirin 75 mg (ticagrelor stopped)`
NEXT_DRUGS_VERB |= (
    (after("open") < after("stop_after")) & (after("open") < after("drug")) & (after("drug") < after("close"))
)
UNCONDITIONAL = (before("condition") > 16) & (after("condition") > 24)
ANOTHER_RESTARTS = (onwards("restart_after") - onwards("drug")).is_between(1, 4) & (
    onwards("drug") > after("stop_after").clip(upper_bound=9)
)
ANOTHER_RESTARTS |= missing(after("drug")) & (onwards("drug") < onwards("restart_after"))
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

# fmt: off
STATUS = (
    Rule("allergic_to", "allergy", trigger="allergy", before=5, stops=LEADING, example="en: Allergic to [warfarin]."),
    Rule("allergy", "allergy", trigger="allergy_after", after=2, stops=TRAILING, example="en: [Aspirin] allergy."),
    Rule("taken_beside", "active", trigger="beside", before=2, example="en: Avoid NSAIDs on top of [apixaban]."),
    Rule("refuses", "refused", trigger="refusal", before=8, stops=(*CLAUSE, "verb"),
         when=~TAKEN_ALL_THE_SAME, example="en: He refuses [warfarin]."),
    Rule("was_refused", "refused", trigger="refusal_after", after=14, stops=("taking", "switch"),
         when=after("refusal_after") < after("and"), example="en: [Warfarin] was declined."),
    Rule("stop_is_unwise", "active", trigger="stop", before=3, stops=(*LEADING, "and"),
         when=(after("avoid_after", "needless_after") <= 2) & (word_number(before("stop")) <= 2)
         & (after("comma", "clause", "open") > 2),
         example="en: Stopping [apixaban] is not advisable."),
    Rule("was_not_stopped", "active", trigger="stop_after", after=7, stops=(*TRAILING, "and", "drug", "open"),
         when=STOP_DENIED,
         example="en: [Warfarin] was not reversed."),
    Rule("not_needed", "needless", trigger="needless", before=6, stops=(*CLAUSE, "verb", "stop"),
         example="en: No indication for [anticoagulation]."),
    Rule("was_not_needed", "needless", trigger="needless_after", after=8, stops=TRAILING,
         example="en: [Anticoagulation] is not needed."),
    Rule("avoid", "not_given", trigger="avoid", before=8, stops=(*CLAUSE, "verb"),
         when=~OWN_VERB_AFTER & ~STOP_IS_NEEDLESS, example="en: A poor candidate for [warfarin]."),
    Rule("was_avoided", "not_given", trigger="avoid_after", after=8, stops=TRAILING,
         example="en: [Warfarin] is contraindicated."),
    Rule("no_need_to_stop", "active", trigger="stop", before=6, stops=LEADING,
         when=NOT_ACTED_ON & (before(*NEGATIONS) > before("stop")), example="en: No cause to stop [apixaban]."),
    Rule("not_to_be_stopped", "active", trigger="stop_after", after=14, stops=TRAILING,
         when=NOT_ACTED_ON, example="en: Call if [apixaban] is stopped."),
    Rule("none_until_resumed", "paused", trigger="negation", before=2, when=RESUMED & (after("restart_after") < 9),
         example="en: No [apixaban] today, resume tomorrow."),
    Rule("no_drug", "not_given", trigger="negation", before=7, stops=(*CLAUSE, "and", "link"),
         when=~IN_PLACE_IF, example="en: No [anticoagulation]."),
    Rule("passed_over", "considered", trigger="rather", before=2,
         when=(before("drug") <= 3) & (before("prefers") - before("drug")).is_between(1, 3),
         example="en: I preferred apixaban to [warfarin]."),
    Rule("chose", "active", trigger="chosen", before=4, stops=LEADING,
         when=UNCONDITIONAL & (after("avoid_after", "stop_after", "not_after") > 3),
         example="en: Of the options of treatment he chose [apixaban]."),
    Rule("agreed_to", "active", trigger="agreed_after", after=next_sentence(4),
         when=PROPOSED, example="en: We offered [apixaban]. She accepted."),
    Rule("consider", "considered", trigger="consider", before=10, stops=(*CLAUSE, "stop"),
         when=(before("consider") < before("and")) & ~(A_RISK & (after("stop_after") <= 2)),
         example="en: Consider [apixaban]."),
    Rule("was_considered", "considered", trigger="consider_after", after=7, stops=TRAILING,
         when=~OWN_VERB_BEFORE, example="en: [Apixaban] was discussed."),
    Rule("once_it_stops", "stopped", trigger="when_stopped", before=3, stops=LEADING,
         example="en: Check the INR after stopping [amiodarone]."),
    Rule("pause", "paused", trigger="stop", before=6, stops=LEADING,
         when=RESUMED, example="en: Hold [apixaban] today. Resume on Friday."),
    Rule("was_paused", "paused", trigger="stop_after", after=14, stops=TRAILING,
         when=RESUMED, example="en: [Apixaban] was held and resumed."),
    Rule("stop", "stopped", trigger="stop", before=6, stops=LEADING,
         when=~OWN_VERB_AFTER & ~PAST_AN_AND, example="en: Stop [warfarin]."),
    Rule("stop_list", "stopped", trigger="stop", before=8, stops=("clause", "link", *ACTIONS),
         when=ENDS_A_LIST, example="en: Stop digoxin, aspirin, and [warfarin]."),
    Rule("was_stopped", "stopped", trigger="stop_after", after=14, stops=TRAILING,
         when=~OWN_VERB_BEFORE & ~NEXT_DRUGS_VERB, example="en: [Warfarin] was stopped."),
    Rule("stopped_past_a_clause", "stopped", trigger="stop_after", after=16, stops=(*CLAUSE, "and", "drug"),
         when=after("which") == 1, example="nl: De [Xarelto] die elders was gestart mag gestopt worden."),
    Rule("stopped_past_an_aside", "stopped", trigger="stop_after", after=20, stops=("and", "drug"),
         when=(after("which") <= 2) & (after("comma") < 14) & UNCONDITIONAL,
         example="en: [Sotalol], which she takes, was stopped."),
    Rule("list_was_stopped", "stopped", trigger="stop_after", after=12, stops=("clause", *OUTCOMES),
         when=IN_A_LIST, example="en: [Warfarin], digoxin and aspirin were stopped."),
    Rule("list_was_considered", "considered", trigger="consider_after", after=8, stops=("clause", *OUTCOMES),
         when=(after("comma") == 1) & (after("drug") == 2) & missing(before(*ACTIONS)),
         example="en: [Flecainide], sotalol and ablation were discussed."),
    Rule("stopped_past_commas", "stopped", trigger="stop_after", after=16, stops=("and", "drug"),
         when=(after("comma") == 1) & (after("aside") == 2) & UNCONDITIONAL,
         example="en: [Warfarin], despite her high score, was stopped."),
    Rule("all_were_stopped", "stopped", trigger="stop_all", after=next_sentence(1), when=~RESUMED & ~OWN_VERB_BEFORE,
         example="en: [Aspirin], ticagrelor and a statin, begun in the ambulance, have all been stopped."),
    Rule("stopped_again", "stopped", trigger="and_stopped", after=16, stops=("drug",),
         when=~RESUMED, example="en: [Amiodarone] was started on day 2 and stopped before discharge."),
    Rule("not_restarted", "stopped", trigger="restart_after", after=9, stops=TRAILING,
         when=(after("restart_after") - after(*NEGATIONS, "not_after")).is_between(1, 3),
         example="en: [Warfarin] is not to be recommenced."),
    Rule("not_continued", "not_given", trigger="taking_after", after=9, stops=(*TRAILING, "and", "drug"),
         when=(after("taking_after") - after("not_after")).is_between(1, 3),
         example="nl: [Amiodarone] niet per os verderzetten."),
    Rule("in_a_condition", "considered", trigger="condition", before=20, stops=CLAUSE,
         example="en: The dentist must be told if he starts [warfarin]."),
    Rule("after_a_condition", "considered", trigger="condition", before=40,
         when=opens_clause("condition"), example="en: If it recurs, start [apixaban]."),
    Rule("restart", "resumed", trigger="restart", before=6, stops=LEADING,
         when=UNCONDITIONAL, example="en: Restart [apixaban]."),
    Rule("was_restarted", "resumed", trigger="restart_after", after=9, stops=TRAILING,
         when=UNCONDITIONAL, example="en: [Apixaban] was resumed."),
    Rule("restart_if", "considered", trigger="restart", before=6, stops=LEADING,
         example="en: Restart [apixaban] at the next clinic visit if the scan is clear."),
    Rule("restarted_if", "considered", trigger="restart_after", after=9, stops=TRAILING,
         example="en: [Apixaban] to be resumed at the clinic if the scan is clear."),
    Rule("before_a_condition", "considered", trigger="condition", after=5, stops=CLAUSE,
         example="en: Start [apixaban] if AF is found."),
    Rule("formerly", "earlier", trigger="earlier", before=6, stops=(*CLAUSE, "switch", "present", "close"),
         when=before("earlier") <= before("taking") + 3, example="en: Previously on [warfarin]."),
    Rule("in_the_past", "earlier", trigger="earlier_after", after=4, stops=TRAILING,
         example="en: [Warfarin] in the past."),
    Rule("it_was_paused", "paused", trigger="stop_it", after=next_sentence(3),
         when=IT_WAS_STOPPED & RESUMED, example="nl: Hij neemt [Xarelto]. Dit werd onderbroken en hervat."),
    Rule("it_was_stopped", "stopped", trigger="stop_it", after=next_sentence(3),
         when=IT_WAS_STOPPED, example="nl: Hij nam [Xarelto]. Dit werd gestopt."),
    Rule("harmed_on", "harmed", trigger="under", before=4, stops=("clause", "verb"),
         when=(before("harm") <= before("under") + 8) & (before("harm") <= before("clause", "verb") + 1),
         example="en: A stroke on [aspirin]."),
    Rule("on_it", "described", trigger="under", before=3, stops=("clause", *ACTIONS), example="en: AF on [apixaban]."),
    Rule("takes", "active", trigger="taking", before=24, stops=("clause", *ACTIONS), example="en: Start [apixaban]."),
    Rule("is_taken", "active", trigger="taking_after", after=7, stops=TRAILING, example="en: [Apixaban] was started."),
    Rule("therapy_with", "active", trigger="using", before=6, stops=CLAUSE, example="en: Therapy with [apixaban]."),
)
# fmt: on
