"""The text of every letter, once, in Parquet parts keyed by its hash.

Parts live outside the warehouse's transaction. So a killed run's parts, and the readings cached beside them, serve
the next run; text that no loaded row refers to is swept away later.
"""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from hashlib import sha1
from pathlib import Path
from uuid import uuid4

import polars as pl

from etl.errors import UserError
from etl.files import UNFINISHED, replacing
from etl.workspace import Workspace

PART_BYTES = 20_000_000
PART_LETTERS = 20_000
ROW_GROUP_LETTERS = 250  # Small, so that the review page finds one letter at once.
DEAD_SHARE = 0.25
LOOSE_ACCENT = "[\u0300-\u036f]"
ACCENT_BYTES = (b"\xcc", b"\xcd")  # In UTF-8 each begins with one of these, which are found much faster.
INDEX_SCHEMA = {"language": pl.String, "text_hash": pl.String, "part": pl.String}

Parts = dict[str, pl.Series]  # The hashes of some texts of each.


def letters_path(workspace: Workspace, part: str) -> Path:
    return workspace.notes / "letters" / f"{part}.parquet"


def language_of(part: str) -> str:
    return part.partition("-")[0]


def read_part(workspace: Workspace, part: str, hashes: pl.Series | None = None) -> pl.DataFrame:
    """A part as the batch functions take it: all its texts or some, each with its hash for an id."""
    wanted = True if hashes is None else pl.col("text_hash").is_in(hashes.implode())
    return read_columns(letters_path(workspace, part), ["text_hash", "text"], wanted).rename({"text_hash": "note_id"})


def read_columns(path: Path, columns: list[str], wanted: pl.Expr | bool = True) -> pl.DataFrame:
    try:
        return pl.scan_parquet(path, glob=False).filter(wanted).select(columns).collect()
    except pl.exceptions.PolarsError:
        raise UserError(
            f"{path}: these letters are damaged. Restore the file, or delete it and run `afqi run --reload`."
        ) from None


def write_part(path: Path, rows: pl.DataFrame) -> None:
    with replacing(path) as draft:
        rows.write_parquet(draft, compression_level=1, row_group_size=ROW_GROUP_LETTERS, statistics=False)


def letter_index(workspace: Workspace) -> pl.DataFrame:
    """Which part holds each text."""
    paths = sorted((workspace.notes / "letters").glob("*.parquet"))
    if not paths:
        return pl.DataFrame(schema=INDEX_SCHEMA)
    try:
        found = pl.scan_parquet(paths, glob=False, include_file_paths="path").select("text_hash", "path").collect()
    except pl.exceptions.PolarsError:
        for path in paths:  # To name the damaged one.
            read_columns(path, ["text_hash"])
        raise
    parts = {path: Path(path).stem for path in found["path"].unique()}
    languages = {path: language_of(part) for path, part in parts.items()}
    path_as = partial(found["path"].replace_strict, return_dtype=pl.String)
    return found.select(language=path_as(languages), text_hash="text_hash", part=path_as(parts)).rechunk()


def in_batches(wanted: pl.DataFrame, index: pl.DataFrame, parts: float) -> list[Parts]:
    """The wanted texts, joined up to the size of so many `parts`, as each batch has a fixed cost."""
    sizes = dict(index.group_by("part").len().iter_rows())
    batches, filled = list[Parts](), 0.0
    for part, hashes in by_part(wanted).items():
        filled += len(hashes) / sizes[part]
        if not batches or filled > parts or language_of(part) != language_of(min(batches[-1])):
            batches.append({})
            filled = len(hashes) / sizes[part]
        batches[-1][part] = hashes
    return batches


def by_part(texts: pl.DataFrame) -> Parts:
    parts = texts.select("part", "text_hash").unique().partition_by("part", as_dict=True)
    return {str(part): rows["text_hash"] for (part,), rows in sorted(parts.items())}


def stored_texts(workspace: Workspace, hashes: list[str]) -> dict[str, str]:
    parts = letter_index(workspace).filter(pl.col("text_hash").is_in(hashes))["part"].unique()
    found = (read_part(workspace, part, pl.Series(hashes)) for part in parts)
    return {text_hash: text for letters in found for text_hash, text in letters.rows()}


def with_hashes(letters: pl.DataFrame) -> pl.DataFrame:
    """Line ends and accents are written one way, so that a letter is the same however its file was saved."""
    text = letters["text"].fill_null("")
    if text.str.contains("\r", literal=True).any():
        text = text.str.replace_all("\r\n?", "\n")
    if any(text.cast(pl.Binary).bin.contains(byte).any() for byte in ACCENT_BYTES):
        text = text.zip_with(~text.str.contains(LOOSE_ACCENT), text.str.normalize("NFC"))
    hashes = [sha1(letter).hexdigest()[:32] for letter in text.cast(pl.Binary)]
    return letters.with_columns(text=text, text_hash=pl.Series(hashes, dtype=pl.String))


class LetterWriter:
    """Gathers texts that the workspace does not hold yet into parts of an even size."""

    def __init__(self, workspace: Workspace, language: str) -> None:
        self.workspace, self.language = workspace, language
        self.stored = set(letter_index(workspace).filter(language=language)["text_hash"])
        self.waiting = pl.DataFrame(schema={"text_hash": pl.String, "text": pl.String})
        self.writing: Future[None] | None = None

    def holds(self, hashes: pl.Series) -> pl.Series:
        return pl.Series([text_hash in self.stored for text_hash in hashes], dtype=pl.Boolean)

    def add(self, letters: pl.DataFrame) -> None:
        is_new = ~self.holds(letters["text_hash"])
        new = letters.filter(is_new & letters["text_hash"].is_first_distinct()).select("text_hash", "text")
        self.stored.update(new["text_hash"])
        self.waiting = self.waiting.vstack(new)
        if self.waiting["text"].str.len_bytes().sum() > PART_BYTES // 2 or self.waiting.height >= PART_LETTERS:
            self.begin_writing()

    def begin_writing(self) -> None:
        """A part is compressed while the next is parsed."""
        self.close()
        thread = ThreadPoolExecutor(1)
        self.writing, self.waiting = thread.submit(self.write, self.waiting), self.waiting.clear()
        thread.shutdown(wait=False)

    def close(self) -> None:
        """Waits for the part that is being written, so that none appears after a load has failed."""
        writing, self.writing = self.writing, None
        if writing:
            writing.result()

    def write(self, waiting: pl.DataFrame) -> None:
        for letters in waiting.iter_slices(PART_LETTERS):
            write_part(letters_path(self.workspace, f"{self.language}-{uuid4().hex[:16]}"), letters)

    def flush(self) -> None:
        self.begin_writing()
        self.close()


def sweep(workspace: Workspace, index: pl.DataFrame, in_use: pl.DataFrame, dead_share: float = DEAD_SHARE) -> None:
    """Remove texts that no letter uses any more, with their caches, from parts where they pass `dead_share`."""
    dead = index.join(in_use, on=["language", "text_hash"], how="anti")
    sizes = dict(index.group_by("part").len().iter_rows())
    for (part,), hashes in dead.group_by("part"):
        if hashes.height > dead_share * sizes[part]:
            remove_texts(workspace, str(part), hashes["text_hash"].to_list(), whole=hashes.height == sizes[part])
    for draft in workspace.notes.glob(f"*/.*{UNFINISHED}"):
        draft.unlink()


def remove_texts(workspace: Workspace, part: str, hashes: Collection[str], whole: bool) -> None:
    # Letters go before their caches: a cache may know a text that its part has lost, which does no harm.
    letters = letters_path(workspace, part)
    for path in workspace.notes.glob("conversions/*.parquet"):
        with suppress(pl.exceptions.PolarsError):  # A damaged one is made again.
            write_part(path, pl.read_parquet(path, glob=False).filter(~pl.col("text_hash").is_in(hashes)))
    for path in (letters, *workspace.notes.glob(f"*/{part}.*.parquet")):
        if whole:
            path.unlink()
        else:
            key = pl.col("text_hash" if path == letters else "note_id")
            write_part(path, pl.read_parquet(path, glob=False).filter(~key.is_in(hashes)))
