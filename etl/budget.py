"""How a night shares out its memory: half for DuckDB, and half for Python and the cores that read letters."""

import re
from dataclasses import dataclass
from functools import cache

import duckdb

from etl.settings import Compute

GB = 10**9
PYTHON_ITSELF = GB // 2
A_CORE = GB // 2
MOST_CORES = 16
A_BYTE_OF_TEXT = 27  # The reader's memory for it, in letters that are dense with findings.
MOST_PARTS_A_BATCH = 2  # The reader would split a larger one.
LEAST_DEFAULT = 3 * GB


@dataclass(frozen=True)
class Budget:
    duckdb_bytes: int
    cores: int  # For reading, for converting and for DuckDB, each of whose threads needs room too.

    @classmethod
    def of(cls, compute: Compute) -> "Budget":
        machine_bytes, machine_cores = machine()
        cores = min(machine_cores, MOST_CORES)
        enough_for_every_core = 2 * (PYTHON_ITSELF + (cores + 1) * A_CORE)
        default = max(LEAST_DEFAULT, min(machine_bytes // 2, enough_for_every_core))
        whole = in_bytes(compute.memory) if compute.memory else default
        for_duckdb = in_bytes(compute.memory_limit) if compute.memory_limit else whole // 2
        rest = whole - for_duckdb if compute.memory else whole // 2
        return cls(for_duckdb, max(1, min(cores, (rest - PYTHON_ITSELF) // A_CORE)))

    @property
    def text_a_core(self) -> int:
        """Bytes to read at a time, in a command that leaves DuckDB's share free."""
        return (A_CORE + self.duckdb_bytes // self.cores) // A_BYTE_OF_TEXT

    def parts_a_batch(self, used_by_duckdb: int) -> float:
        """A core has room to read one part. DuckDB waits meanwhile, so what it does not use makes room for more."""
        return min(1 + max(0, self.duckdb_bytes - used_by_duckdb) / (self.cores * A_CORE), MOST_PARTS_A_BATCH)


@cache
def machine() -> tuple[int, int]:
    """Its bytes and cores. DuckDB heeds a container's limits, and by default takes four fifths of the memory."""
    with duckdb.connect() as con:
        [(memory, cores)] = con.execute("SELECT current_setting('memory_limit'), current_setting('threads')").fetchall()
    return in_bytes(memory) * 5 // 4, cores


def in_bytes(size: str) -> int:
    [(number, prefix, binary)] = re.findall(r"([\d.]+) ?([KMGTP])(I?)B", size.upper())
    return int(float(number) * (1024 if binary else 1000) ** ("KMGTP".index(prefix) + 1))
