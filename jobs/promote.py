"""`promote`: put a model into the nightly run, or take it out again."""

from collections.abc import Iterator
from datetime import datetime

import polars as pl

from etl.errors import UserError
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from jobs.night import Preview, preview
from models.evaluation.card import table
from models.evaluation.contest import Contest, hold_contest
from models.evaluation.metrics import show
from models.examples import AF_TYPES
from models.nightly import cached_model
from models.promotions import NIGHTLY_TASKS, Promotion, in_force, read_promotions, write_promotions
from models.store import model_folder, verify

JUDGES = {
    "reviews": "This was judged on reviewers' decisions and audit answers.",
    "codes": "Too few of them are reviewed, so this measured only agreement with the codes, not accuracy.",
    "rules": "Too few of them are reviewed, so this measured only agreement with the rules, not accuracy.",
}
# The rules agree with themselves, so a first second reader has this to reach. Below it, it floods the review queue.
LEAST_AGREEMENT_WITH_RULES = 0.8
# What a model may do, by its task and whether it overrules the rules.
POWERS = {
    ("af", True): "It beat the rules on stays that people read, so it decides AF in the letters.",
    ("af", False): "It can add AF or send a stay to review. To remove AF, it must beat the rules on reviewed stays.",
    ("af_type", True): "It beat the rules on stays that people read, so it decides the type.",
    (
        "af_type",
        False,
    ): "It gives a type where the rules find none. To change one, it must beat them on reviewed stays.",
    ("score", False): "It is a second reader: where it differs from the rules, the stay goes to review.",
}


def promote(workspace: Workspace, name: str, force: bool, dry_run: bool) -> Iterator[str]:
    """Yields what to print, which comes before any refusal."""
    folder = model_folder(workspace, name)
    verify(folder)
    model = cached_model(folder)
    task, language = model.options.task, model.options.language
    if task not in NIGHTLY_TASKS:
        raise UserError(f"{name} predicts {task}; the nightly run uses {', '.join(NIGHTLY_TASKS)}. Use `afqi predict`.")
    if task == "af_type" and not set(model.classes) <= set(AF_TYPES):
        raise UserError(f"{name} has labels that are no AF type. Train it on these: {', '.join(AF_TYPES)}.")
    standing = in_force(read_promotions(workspace)).get((task, language))
    holder = standing.name if standing and standing.name != name else None
    holder_folder = model_folder(workspace, holder) if holder else None
    has_letters = _has_letters_in(workspace, language)
    contest = hold_contest(workspace, folder, holder_folder) if has_letters else None
    overrules = bool(contest and contest.beats_rules and (task, True) in POWERS)
    if contest:
        yield _outcome(contest, task, name, holder)
    if standing and standing.name == name and (standing.overrules or not overrules):
        yield f"{name} is already in use. {POWERS[task, standing.overrules]}"
        return

    objection = _objection(contest, holder, language)
    promotion = Promotion(task, language, name, datetime.now().isoformat(" ", "seconds"), bool(objection), overrules)
    yield POWERS[task, overrules]
    if has_letters:
        now, then = preview(workspace), preview(workspace, promotion)
        yield f"\n{_af_moves(now, then)}\n{_headline_moves(now, then, name)}"
    if objection and not force:
        raise UserError(f"{name} is not promoted: {objection}\nTo use it all the same: afqi promote {name} --force")
    if dry_run:
        yield f"{name} would be promoted. Nothing was changed."
        return
    with workspace.locked():
        earlier = [each for each in read_promotions(workspace) if each != standing or holder]
        write_promotions(workspace, [*earlier, promotion])
    yield f"{name} is promoted, and counts from the next `afqi run`. To take it back: afqi promote {name} --undo"


def _outcome(contest: Contest, task: str, name: str, holder: str | None) -> str:
    lines = [
        f"{'F1' if task == 'af' else 'Macro F1'} on {contest.stays:,} stays of patients whom neither has seen:",
        f"  {name}: {show(contest.challenger)}",
        f"  {holder or 'the rules'}: {show(contest.holder)}",
        f"  lead of {name} over the rules: {show(contest.lead)}",
    ]
    return "\n".join([*lines, JUDGES[contest.judge]])


def _has_letters_in(workspace: Workspace, language: str) -> bool:
    snapshot = Snapshot(workspace)
    return (
        snapshot.exists
        and not snapshot.scan("stay_notes").filter(letter_language=language).head(1).collect().is_empty()
    )


def _objection(contest: Contest | None, holder: str | None, language: str) -> str | None:
    if contest is None:
        return (
            f"too few labelled stays with letters in its language ({language}) are left to judge it, beside those that "
            "it or the model in use was trained on. Load more, or review some."
        )
    score = contest.challenger["value"] or 0
    if contest.judge == "rules" and holder is None:
        if score < LEAST_AGREEMENT_WITH_RULES:
            return (
                f"its F1 against the rules is under {LEAST_AGREEMENT_WITH_RULES}, so it would flood the review queue."
            )
    elif score < (contest.holder["value"] or 0):
        return f"it is worse than {holder or 'the rules'}."
    return None


def _af_moves(now: Preview, then: Preview) -> str:
    before, after = set(now.af_stays.rows()), set(then.af_stays.rows())
    return f"Stays that gain AF: {len(after - before):,}. Stays that lose AF: {len(before - after):,}."


def _headline_moves(now: Preview, then: Preview, name: str) -> str:
    both = now.headlines.join(then.headlines, on=["source", "indicator"], how="full", coalesce=True, suffix="_then")

    def rate(row: dict, end: str) -> str:
        share = row[f"proportion{end}"]
        return "-" if share is None else f"{share:.1%} ({row[f'numerator{end}']:,} of {row[f'denominator{end}']:,})"

    moved = both.with_columns(move=100 * (pl.col("proportion_then") - pl.col("proportion"))).sort("source", "indicator")
    rows = [
        [
            row["source"],
            row["indicator"],
            rate(row, ""),
            rate(row, "_then"),
            "-" if row["move"] is None else f"{row['move']:+.1f}",
        ]
        for row in moved.iter_rows(named=True)
    ]
    return table(["Source", "Headline", "Now", f"With {name}", "Points"], rows)


def undo(workspace: Workspace, name: str | None) -> str:
    """Take back the last promotion, or the last of the model or task with this name."""
    with workspace.locked():
        promotions = read_promotions(workspace)
        current = in_force(promotions)
        places = [at for at, each in enumerate(promotions) if current[each.task, each.language] == each]
        named = [at for at in places if name in (None, promotions[at].name)]
        if not (places := named or [at for at in places if promotions[at].task == name]):
            used = ", ".join(each.name for each in current.values()) or "only the rules"
            raise UserError(f"There is no promotion{f' of {name}' if name else ''} to undo. In use: {used}.")
        undone = promotions.pop(places[-1])
        write_promotions(workspace, promotions)
    restored = in_force(promotions).get((undone.task, undone.language))
    reader = restored.name if restored else "the rules alone"
    return f"{undone.name} is out of use. From the next `afqi run`, {undone.task} is read by {reader}."
