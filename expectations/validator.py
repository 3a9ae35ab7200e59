"""Great Expectations itself. Run as a program, it answers the requests of validator_process.py until they end."""

import gc
import os
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import pyarrow as pa

# Only the position of one failing row is asked for: the full format copies the values.
RESULT_FORMAT = {"result_format": "SUMMARY", "partial_unexpected_count": 1}
SLOW_AND_UNUSED = ("scipy.stats", "altair")  # Great Expectations imports them for checks that we do not make.


@cache
def batch_definition() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    return (
        context.data_sources.add_pandas("afqi").add_dataframe_asset("table").add_batch_definition_whole_dataframe("all")
    )


def validate(expectation: str, arguments: Mapping[str, Any], table: pa.Table) -> dict[str, Any]:
    """In plain types. `faulty_rows` is None if the expectation could not be run."""
    batch = batch_definition().get_batch({"dataframe": table.to_pandas()})
    import great_expectations as gx

    suite = gx.ExpectationSuite("checks", [getattr(gx.expectations, expectation)(**arguments)])
    [outcome] = batch.validate(suite, result_format=RESULT_FORMAT).results
    count, places = map(outcome.result.get, ("unexpected_count", "partial_unexpected_index_list"))
    return {
        "success": bool(outcome.success),
        "faulty_rows": None if count is None else int(count),
        "first_faulty_row": int(places[0]) if places else None,
    }


def import_when_used(name: str) -> None:
    stand_in = sys.modules[name] = ModuleType(name)

    def from_the_real_one(attribute: str) -> Any:
        if attribute.startswith("__"):  # Python asks for these of every module.
            raise AttributeError(attribute)
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]
        return getattr(import_module(name), attribute)

    vars(stand_in)["__getattr__"] = from_the_real_one


def serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # What a library prints is no answer.
    gc.disable()  # Imports make many objects and no garbage.
    for name in SLOW_AND_UNUSED:
        import_when_used(name)
    sys.modules["sqlalchemy"] = None  # type: ignore[assignment]  # It does without, as without the `database` extra.
    batch_definition()
    gc.freeze()
    gc.enable()
    with suppress(EOFError):
        while True:
            pickle.dump(validate(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    serve()
