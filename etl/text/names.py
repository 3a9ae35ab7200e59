"""The sections, roles and word lists that a language fills with its own words."""

from typing import Literal

Section = Literal[
    "title", "complaint", "history", "family", "social", "allergies", "home_drugs", "drugs", "exam", "tests",
    "course", "conclusion", "plan", "discharge_drugs", "instructions", "denied", "differential", "other",
    "letterhead", "signature", "leaflet",
]  # fmt: skip
MARGINS = ("letterhead", "signature", "leaflet")  # These say nothing of the patient.
Group = Literal["new", "changed", "continued", "paused", "stopped"]  # Of the drugs in a list.

# The rules in assertion/ say what each role does. Most cues stand before their term; `_after` marks the others.
Role = Literal[
    # Whether it is so.
    "negation", "negation_list", "negation_near", "negation_opening", "pointing",
    "negation_after", "answer_no_after", "not_after", "retraction_after", "affirmed_after", "anymore_after",
    "doubt", "doubt_list", "doubt_near", "doubt_after", "doubt_near_after", "doubt_far_after",
    "unclear", "unclear_after", "condition", "condition_after", "modal", "purpose", "purpose_list", "purpose_after",
    "finding", "about", "hedge", "reply_no", "undenied_after", "final_not", "in_general", "raises_risk",
    "fitting", "exclusion", "proven",
    # When, whose, and what else the sentence is about.
    "past", "past_after", "present", "relative", "relative_near", "relative_after", "patient",
    "observation", "surgery", "correction", "rule", "hearsay", "risk", "article",
    # What happened to a drug.
    "taking", "taking_after", "using", "stop", "stop_after", "restart", "restart_after", "refusal", "refusal_after",
    "consider", "consider_after", "avoid", "avoid_after", "allergy", "allergy_after", "earlier", "earlier_after",
    "switch", "stop_it", "and_stopped", "under", "needless", "needless_after", "chosen", "agreed_after",
    "beside", "aside", "adverb", "rather", "prefers", "stop_all", "when_stopped", "both", "lasting",
    "drug", "harm",  # Filled by mentions: any drug, and a bleed or a stroke.
    "new_clause",  # Filled by each `clause` that is no `adverb`.
    # Whether an operation or another event took place.
    "done", "done_after", "planned", "planned_after", "declined", "declined_after", "population",
    # What ends the reach of a cue, or lets it run along a list.
    "clause", "verb", "which", "link", "definite", "comma", "and", "or", "open", "close", "resumes", "trait", "ignore",
]  # fmt: skip
# These can speak of the sentence before.
LOOKING_BACK = {"restart_after", "stop_all", "stop_it", "agreed_after", "reply_no"}

WordList = Literal[
    # Headings, tables and forms.
    "heading_drugs", "heading_leaving", "heading_arrival", "heading_stay", "heading_new", "heading_changed",
    "heading_continued", "heading_paused", "heading_stopped", "heading_others", "heading_fillers",
    "end_columns", "start_columns", "discharge_date", "answer_yes", "answer_no", "answer_unknown", "institutions",
    # Measured values.
    "on_leaving", "latest", "earlier_on", "in_the_past", "targets", "supposing", "differences", "changes", "pauses",
    "after_what", "it", "value_links", "with", "durations", "day_number", "in_year", "result_columns",
    "other_measures", "grades", "tolerated", "imaging", "arrives",
    # Conditions that are named in passing.
    "seeking", "dismissing", "foreboding", "befallen", "owned", "showing",
    # Organs other than the heart.
    "other_infarcts", "other_repairs",
    # Scores and persons.
    "total", "on_a_scale", "amended", "scorer", "single", "each", "summing", "will", "titles", "sexless",
    "teens", "not_an_age", "she_has", "he_has", "kinswomen", "kinsmen",
    # Sentences and numbers.
    "abbreviations", "unfinished", "female", "male", "digits", "tens", "from", "to", "now", "not_units", "value_leads",
    "score_links", "score_leads", "score_of", "above", "below", "at_least", "at_most", "or_more", "or_less",
    "points",
    # A dose.
    "times", "every", "hours", "daily", "twice_daily", "morning", "noon", "evening", "tablets", "half", "dose_fillers",
    "changed", "dose_from", "dose_to", "by_means_of", "its_dose_changed", "once", "each_of_them",
    "formerly", "dose_leads", "drug_stems", "another_time", "taking_it", "deciding", "not_chosen", "halved",
    "strengths", "divided", "seldom", "doubled", "if", "however", "days_ago", "having", "last_month",
    # Why a drug is withheld.
    "doctors", "owing_to", "illnesses", "not_medical", "cannot", "therefore", "slight", "unexplained", "left_open",
    # When and how a drug is taken.
    "amounts", "periods", "days", "months", "days_ahead", "as_of", "until", "then", "ago", "will_stop", "pause",
    "for_a_while", "open_ended", "in_hospital", "by_mouth", "goes_on", "at_discharge", "stopped", "stop_tails",
    "treated", "will_restart", "provided", "suppose", "for_good", "had_to", "adding", "onto", "at_hour", "asks_use",
    "as_of_later", "stay_days", "despite", "may", "struck", "no_more", "once_it", "is_now", "alone", "from_now",
    "within", "was", "will_be", "never", "denials", "troubles", "no_condition", "at_first", "articles",
    "last_dose", "today", "against", "swallows", "was_paused", "missed", "tried", "attacks",
    "except", "handed_back", "likewise", "until_today", "soon", "possessives",
    "skips", "one_day", "only_from", "as_usual", "as_soon_as", "activities",
    # What the author thinks of a step.
    "no_need", "unwise", "unwilling", "musing", "some_day", "agreeing", "for_long", "but", "halting", "will_give",
    # What is said of a drug further on.
    "ending", "using", "negators", "small_words", "pronouns", "joiners", "subjects",
    "when", "because", "other_treatments", "again", "had", "in_its_place", "switched_to",
]  # fmt: skip
