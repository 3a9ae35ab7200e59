"""What an audit item asks, and what is wrong with the answers that came back."""

from collections.abc import Mapping

from etl.validation.questions import AUDIT_CHOICES, AUDIT_PERSON, AUDIT_TICKS, YES_NO, Question
from jobs.review.night import Stay
from jobs.review.words import say, words


def questions_for(stay: Stay) -> dict[str, Question]:
    return AUDIT_CHOICES | {name: each for name, each in AUDIT_PERSON.items() if stay[f"record_{name}"] is None}


def entries_in(form: Mapping[str, str], stay: Stay) -> dict[str, str]:
    """As they were typed, but that an empty box says what a silent letter does. Yes or no must be answered."""
    entries = {name: "true" if name in form else "false" for name in AUDIT_TICKS}
    for name, question in questions_for(stay).items():
        typed = form.get(name, "").strip() or (question.choices != YES_NO and question.silence) or ""
        entries[name] = question.parse(typed) or typed
    return entries


def faults_in(entries: Mapping[str, str], stay: Stay) -> list[str]:
    faults = []
    for name, question in (questions_for(stay) | AUDIT_TICKS).items():
        title = words().title(name)
        if question.parse(entries[name]) is None:
            low, high = question.limits or (None, None)
            faults.append(say("needs_number" if question.limits else "needs_answer", finding=title, low=low, high=high))
        elif question.only_if and entries[name] != question.silence and not question.applies(entries):
            other, needed = question.only_if
            answer = words().answer(other, needed)
            faults.append(say("contradiction", finding=title, other=words().title(other), answer=answer))
    return faults
