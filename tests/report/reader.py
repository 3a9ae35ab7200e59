"""A reader who adds and subtracts the page's numbers. All it knows is which stays each number counts."""

import numpy as np

from jobs.report.scores import lowest
from tests.report.hospitals import SCORES, SIZE, among, answered, column, counted, stays_of, undetermined

NOBODY = np.zeros(SIZE, bool)


def leaks(hospital, figures, min_count):
    """The sizes of the small groups of stays that follow from the page."""
    numbers = list(page_numbers(figures))
    for stays, number in numbers:
        assert number is None or number == hospital.count(stays)
    shown = [at for at, (_, number) in enumerate(numbers) if number is not None]
    groups = np.array([*(stays for stays, _ in numbers), *remainders(figures), NOBODY], np.float32)
    common = (groups @ groups.T).astype(float)
    # The difference of two groups follows from the page when their parts outside its span are the same.
    inverse = np.linalg.pinv(common[np.ix_(shown, shown)], 1e-10, hermitian=True)
    outside = common - common[:, shown] @ inverse @ common[shown]
    follows = np.diag(outside)[:, None] + np.diag(outside) - 2 * outside < 1e-4
    contains = common == np.diag(common)
    sizes = groups @ hospital.has
    difference = sizes[:, None] - sizes
    return difference[follows & contains & (difference > 0) & (difference < min_count)].tolist()


def page_numbers(figures):
    """Groups of stays, each with its number on the page or None."""
    inside = stays_of(figures.population)
    for name, headline in figures.headlines.items():
        yield from share_numbers(inside, name, headline)
    for name, size in figures.undetermined.items():
        yield inside & undetermined(name), size
    lines = [(inside & in_periods(line.names), line) for line in figures.trend]
    for stays, line in lines + [(in_departments(line, figures), line) for line in figures.departments]:
        for name, point in line.points.items():
            yield from share_numbers(stays, name, point)
    for label, size in (figures.scores or {}).items():
        yield inside & counted("score_2_or_more_of_stated") & among("score", *scores_in(label, figures)), size
    af = inside & column("af")
    steps = {"loaded": ~NOBODY, "cohort": stays_of("all"), "cardiology": inside, "af": af, "no_af": inside & ~af}
    steps |= {"with_letter": af & column("has_note"), "no_letter": af & ~column("has_note")}
    steps |= {"under_18": column("minor"), "other_department": stays_of("all") & ~inside}
    for step in figures.flow:
        yield from ((steps[name], size) for name, size in ({step.name: step.stays} | step.left_out).items())
    yield from ((among("finding", name), size) for name, size in (figures.audit or {}).items())


def share_numbers(stays, indicator, shown):
    yield stays & counted(indicator), shown.denominator
    yield stays & answered(indicator, True), shown.numerator
    yield stays & answered(indicator, False), None


def remainders(figures):
    """Totals without the cells that are shown, the figures of all stays, and unions of indicators."""
    inside, everywhere = stays_of(figures.population), stays_of("all")
    dated = np.any([NOBODY, *(in_periods(line.names) for line in figures.trend)], axis=0)
    placed = np.any([NOBODY, *(in_departments(line, figures) for line in figures.departments)], axis=0)
    for rest in (inside & ~dated, inside & ~placed, everywhere):
        for name in figures.divided:
            yield from (rest & counted(name), rest & answered(name, True), rest & answered(name, False))
    yield everywhere & ~inside & ~(placed & counted("score_documented"))
    yield everywhere & counted("score_documented") & among("finding", "")
    for name in ("anticoagulated_esc_qi", "anticoagulated_score_2_or_more"):
        yield inside & (counted(name) | counted("anticoagulated_low_risk"))
    for lowest_values in (range(2), range(2, 3), range(3, 10)):
        band = [score for score in SCORES if SCORES[score] and lowest(score) in lowest_values]
        yield inside & counted("score_2_or_more_of_stated") & among("score", *band)


def in_periods(names):
    return among("quarter", *names) | among("year", *names)


def in_departments(line, figures):
    """A joined line is the rest of its side of the hospital, named or not."""
    if len(line.names) == 1:
        return stays_of("all") & among("department", *line.names)
    alone = [each.names[0] for each in figures.departments if len(each.names) == 1]
    side = column("cardiology") == any(name.startswith("Cardio") for name in line.names)
    return stays_of("all") & side & ~among("department", "", *alone)


def scores_in(label, figures):
    if label[0] in "<>":
        return [label]
    without_own_bar = (score for score in SCORES if SCORES[score] and (score.isdigit() or score not in figures.scores))
    return [score for score in without_own_bar if int(label[0]) <= lowest(score) <= int(label[-1])]
