"""Converting many letters at once, on every core. Each gets its `text`, its `format` and why it is `unreadable`."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl

from etl.budget import Budget
from etl.settings import Compute
from etl.sources.formats.convert import INNER_SIGNS, WHOLE_CELL_SIGNS, Letter, read_cell, read_document
from etl.sources.formats.limits import MOST_CHARACTERS

SCHEMA = dict.fromkeys(Letter._fields, pl.String)
SECONDS_TO_MEASURE = 0.2  # The first letter also pays for an import.
SECONDS_WORTH_SHARING = 1
IDLE_SECONDS = 20

Given = TypeVar("Given")


def needs_converting(cells: pl.Series) -> pl.Series:
    text = pl.first().fill_null("")
    # Apart, as a pattern that starts with fixed text is found many times faster than one that may not.
    signs = [text.str.contains(sign) for sign in (r"^\s*$", *WHOLE_CELL_SIGNS, *INNER_SIGNS)]
    return cells.to_frame().select(pl.any_horizontal(*signs, text.str.len_bytes() > MOST_CHARACTERS)).to_series()


def cells_as_text(batch: pl.DataFrame, cores: int | None = None) -> pl.DataFrame:
    """Plain cells stay as they are. An unreadable one becomes empty."""
    texts = batch["text"].fill_null("")
    places = needs_converting(texts).arg_true()
    plain = batch.select(text=texts, format=pl.lit("text"), unreadable=pl.lit(None, pl.String)).head(batch.height)
    if places.is_empty():
        return batch.with_columns(plain)
    letters = convert_all(read_cell, texts.gather(places).to_list(), cores)
    rows = pl.int_range(batch.height, eager=True).scatter(places, pl.int_range(len(places), eager=True) + batch.height)
    return batch.with_columns(plain.vstack(letters)[rows])


def documents_as_text(paths: Sequence[Path], encoding: str | None = None, cores: int | None = None) -> pl.DataFrame:
    """One row for each path."""
    return convert_all(partial(read_document, encoding=encoding), paths, cores)


def convert_all(convert: Callable[[Given], Letter], given: Sequence[Given], cores: int | None) -> pl.DataFrame:
    """Begins here, and hands the rest to other processes once that is worth their start."""
    letters: list[Letter] = []
    cores, started = cores or Budget.of(Compute()).cores, time.monotonic()
    for one in given:
        letters.append(convert(one))
        seconds = time.monotonic() - started
        if (
            cores > 1
            and seconds > SECONDS_TO_MEASURE
            and seconds * (len(given) / len(letters) - 1) > SECONDS_WORTH_SHARING
        ):
            letters += on_every_core(convert, given[len(letters) :], cores)
            break
    return pl.DataFrame(letters, schema=SCHEMA, orient="row")


def on_every_core(convert: Callable[[Given], Letter], given: Sequence[Given], cores: int) -> list[Letter]:
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", idle_worker_timeout=IDLE_SECONDS):
        return Parallel(cores)(map(delayed(convert), given))
