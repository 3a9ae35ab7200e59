"""The batch functions: notes in, findings out. They serve one machine and a cluster alike."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from typing import NamedTuple, TypeVar

import polars as pl

from etl.text.assertion.scopes import wording
from etl.text.detection.letters import KNOWN_LANGUAGE, detect_languages
from etl.text.detection.passages import MixedRules
from etl.text.doubts.reasons import review_reasons
from etl.text.doubts.veto import claims_after_veto, without_vetoed
from etl.text.fields.af import af_fields
from etl.text.fields.conditions import condition_fields
from etl.text.fields.drugs import drug_fields
from etl.text.fields.notes import Notes
from etl.text.fields.person import person_fields
from etl.text.fields.scores import score_fields
from etl.text.fields.values import value_fields
from etl.text.folding import fold
from etl.text.frames import as_text, is_among
from etl.text.rules import NamedRules, Rules, outside_fields
from etl.text.stages import Parsed, parse
from etl.text.version import LANGUAGES

LONGEST_NOTE = 2_000_000  # Characters.
SHARD_BYTES = 60_000_000  # The most text that one thread reads at a time.
BYTES_AT_ONCE = 90_000_000  # For all threads together.
LEAST_SHARD_BYTES = 1_000_000  # A shard has a fixed cost of about this much text.
MOST_THREADS = 4

TOPICS = (af_fields, score_fields, drug_fields, person_fields, condition_fields, value_fields)
MENTION_COLUMNS = (
    *("concept", "start", "end", "section", "presence", "time", "subject", "cue", "value", "number", "status"),
    *("sentence_start", "sentence_end", "rule"),
)

Result = TypeVar("Result")


class Reading(NamedTuple):
    notes: pl.DataFrame
    mentions: pl.DataFrame


def read_notes(notes: pl.DataFrame, rules: Rules, threads: int | None = None) -> Reading:
    """For a frame with `note_id` and `text`: one row a note, in order, and one row a mention.

    Each note is read in its own language. It uses every core, unless `threads` says otherwise: give 1 where several
    batches are read at once.
    """
    readings = in_shards(notes, lambda shard: read_shard(shard, rules), threads)
    return Reading(*map(pl.concat, zip(*readings, strict=True)))


def read_by_name(notes: pl.DataFrame, rules: NamedRules) -> Reading:
    return read_notes(notes, rules.loaded)


def find_mentions(notes: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """The mentions alone. `Rules.extended` adds concepts."""
    return read_notes(notes, rules).mentions


def in_shards(notes: pl.DataFrame, read: Callable[[pl.DataFrame], Result], threads: int | None = None) -> list[Result]:
    """Polars gives a column of text one core, so each core gets notes of its own."""
    notes = notes.select("note_id", pl.col("text").cast(pl.String).fill_null(""))
    threads = threads or min(pl.thread_pool_size(), MOST_THREADS)
    if len(parts := shards(notes, threads, min(SHARD_BYTES, BYTES_AT_ONCE // threads))) == 1:
        return [read(notes)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(read, parts))


def shards(notes: pl.DataFrame, threads: int, most: int) -> list[pl.DataFrame]:
    """Of equal size, up to about `most` bytes, and as many for each thread."""
    sizes = notes["text"].str.len_bytes().fill_null(0).cast(pl.Int64)
    total = int(sizes.sum())
    rounds = total // (threads * most) + 1
    size = max(total // (threads * rounds) + 1, LEAST_SHARD_BYTES)
    if total < size:
        return [notes]
    return notes.with_columns(shard=(sizes.cum_sum() - sizes) // size).partition_by("shard", include_key=False)


def read_shard(shard: pl.DataFrame, rules: Rules) -> Reading:
    texts = readable(shard)
    cased = fold(texts)
    notes = shard.with_columns(detect_languages(texts, cased, rules.language)).with_row_index("row")
    notes = notes.with_columns(
        cased=pl.when(KNOWN_LANGUAGE).then(cased).otherwise(pl.lit("")),
        read_as=pl.when(KNOWN_LANGUAGE)
        .then(pl.format("{} {}", "language", "also"))
        .otherwise(pl.lit(f"{rules.language} ")),
    )
    numbered = notes.with_columns(note_id="row")
    groups = numbered.partition_by("read_as", as_dict=True) or {(rules.language,): numbered}
    readings = [read_alike(group, rules_for(rules, *str(languages).split())) for (languages,), group in groups.items()]
    tables = (reduce(partial(pl.DataFrame.merge_sorted, key="note_id"), parts) for parts in zip(*readings, strict=True))
    return Reading(*(table.with_columns(shard["note_id"].gather(table["note_id"])) for table in tables))


def rules_for(rules: Rules, language: str, *also: str) -> Rules:
    main = rules.in_language(language)
    if also and also not in main.mixtures:
        main.mixtures[also] = MixedRules.of(main, *(rules.in_language(each) for each in also if each in LANGUAGES))
    return main.mixtures[also] if also else main


def read_alike(notes: pl.DataFrame, rules: Rules) -> Reading:
    parsed = parse(notes["cased"], rules)
    claims = claims_after_veto(parsed)
    parsed = without_vetoed(parsed, claims)
    reported = parsed._replace(mentions=parsed.mentions.clear()) if rules.fields_only else parsed
    return Reading(notes_table(notes, parsed, claims), mentions_table(notes, reported))


def too_long() -> pl.Expr:
    return pl.col("text").str.len_chars() > LONGEST_NOTE


def readable(notes: pl.DataFrame) -> pl.Series:
    return notes.select(pl.when(too_long()).then(pl.lit("")).otherwise("text")).to_series()


def mentions_table(notes: pl.DataFrame, parsed: Parsed) -> pl.DataFrame:
    mentions = parsed.mentions.with_columns(cue=wording(parsed.cues, parsed.mentions["cue_at"]))
    order = pl.col("note").cast(pl.Int64) * 2**32 + pl.col("start")
    mentions = mentions.select("note", *MENTION_COLUMNS).sort(order, maintain_order=True)
    return mentions.select(notes["note_id"].gather(mentions["note"]), *MENTION_COLUMNS).with_columns(
        *(as_text(mentions[name]) for name in ("concept", "presence", "time", "subject", "status")),
        pl.when(pl.col("section") != "").then(as_text(mentions["section"])),
    )


def notes_table(notes: pl.DataFrame, parsed: Parsed, claims: pl.DataFrame) -> pl.DataFrame:
    given = Notes(parsed, notes.height)
    sentences = parsed.sentences.select("note", "only_heading", "text")
    mentioning = parsed.mentions.select("note", "concept").remove(pl.col("concept").is_in(outside_fields()))["note"]
    without_mentions = sentences.filter(~is_among(sentences["note"], mentioning))
    content = without_mentions.filter(~pl.col("only_heading"), pl.col("text").str.contains("[a-z]"))["note"]
    has_content = is_among(given.numbers, content.append(mentioning))
    set_aside = (
        pl.when(too_long())
        .then(pl.lit("too_long"))
        .when(~KNOWN_LANGUAGE)
        .then(pl.lit("other_language"))
        .when(~pl.col("text").str.contains(r"[\pL0-9]"))
        .then(pl.lit("empty"))
        .when(~pl.lit(has_content) & pl.col("text").str.contains("[A-Za-z]"))
        .then(pl.lit("headline_only"))
    )
    fields = pl.DataFrame([column for topic in TOPICS for column in topic(given)])
    reasons = review_reasons(given, fields, claims, notes)
    if not (known := notes.select(KNOWN_LANGUAGE).to_series()).all():
        fields = fields.select(pl.when(known).then(pl.all()))
    return notes.select("note_id", set_aside=set_aside, language="language").hstack([*fields, *reasons])
