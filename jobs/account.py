"""What `build-cohort` understood of a source: its headers, its letters, its stays, and what they allow."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from textwrap import fill

from etl.sources.adapter import Understood
from etl.sources.changes import understood_files
from etl.sources.load import unused_files
from etl.sources.stay_facts import GROUP
from etl.store.history import Run
from etl.store.warehouse import Connection, set_variables
from jobs.summary import disabled

WIDTH = 118
NAMES_SHOWN = 8
OURS = "source = getvariable('source')"
SIZES = f"""
    SELECT count(*), count(*) FILTER (cardiology), count(*) FILTER (af_coded),
        count(*) FILTER (af_coded AND cardiology), count(*) FILTER (has_note)
    FROM mart.cohort WHERE {OURS}
"""
# Each gives names with their counts.
COUNTS = {
    "Formats": f"SELECT format, count(*) FROM core.notes WHERE {OURS} AND unreadable IS NULL GROUP BY 1",
    "Languages": f"SELECT letter_language, count(*) FROM mart.stay_notes WHERE {OURS} GROUP BY 1",
    "Types": f"SELECT note_type, count(DISTINCT note_id) FROM loaded.letters WHERE {OURS} GROUP BY 1",
    "Letters left out": f"SELECT step, removed FROM mart.cohort_attrition WHERE {OURS} AND unit = 'note'",
    "Stays left out": f"SELECT step, removed FROM mart.cohort_attrition WHERE {OURS} AND unit = 'stay'",
    "Stays": f"SELECT if(has_note, 'with a letter', 'without'), count(*) FROM mart.cohort WHERE {OURS} GROUP BY 1",
    "AF stays": f"""
        SELECT CASE
            WHEN af_coded AND af_text THEN 'by codes and text' WHEN af_coded THEN 'by codes only'
            WHEN af_text THEN 'by text only' ELSE 'by review'
        END, count(*) FROM mart.af_flags WHERE {OURS} AND af GROUP BY 1
    """,
}
INDICATORS = f"""
    SELECT indicator, denominator > 0 FROM mart.qi_proportions
    WHERE {OURS} AND population = 'all' AND period_type = 'all' AND dimension = 'all' ORDER BY indicator
"""


def account(con: Connection, source: str, run: Run) -> str:
    set_variables(con, source=source)
    sizes = "{}: {:,} stays, {:,} in cardiology; {:,} coded AF, {:,} of them in cardiology; {:,} with a letter"
    indicators = con.execute(INDICATORS).fetchall()
    facts = [
        *tables(con, source),
        ("Files not used", listed(unused_files(con, source))),
        *((label, listed(dict(con.execute(query).fetchall()))) for label, query in COUNTS.items()),
        ("Indicators with a figure", ", ".join(name for name, has_figure in indicators if has_figure)),
        ("No stay to judge yet", ", ".join(name for name, has_figure in indicators if not has_figure)),
        ("Missing", "; ".join(disabled(con, source))),
        (
            "Failed checks",
            ", ".join(each.check_name for each in run.checks if each.failed and each.source == source) or "none",
        ),
    ]
    lines = (
        fill(f"{label}: {text}", WIDTH, initial_indent="  ", subsequent_indent=" " * 6) for label, text in facts if text
    )
    return "\n".join([sizes.format(source, *con.execute(SIZES).fetchall()[0]), *lines])


def tables(con: Connection, source: str) -> Iterator[tuple[str, str]]:
    by_role: dict[str, list[Understood]] = defaultdict(list)
    for role, _, understood in understood_files(con, source):
        by_role[role].append(understood)
    for role, files in by_role.items():
        headers = {header: columns for file in files for header, columns in file.headers.items()}
        used = (f"{header} -> {column.replace(GROUP, 'group ')}" for header in headers for column in headers[header])
        rows = sum(file.rows for file in files)
        yield f"{role}, {rows:,} rows in {len(files):,} file{'s' * (len(files) > 1)}", ", ".join(used)
        yield "  columns ignored", ", ".join(header for header, columns in headers.items() if not columns)
        yield "  rows not used", listed(sum((Counter(file.unused) for file in files), Counter()))
        yield "  cells that are no number", listed(sum((Counter(file.cells_unread) for file in files), Counter()))
        unknown = sum((Counter(file.unknown_names) for file in files), Counter())
        yield "  commonest unknown names", listed(dict(unknown.most_common(NAMES_SHOWN)))


def listed(counts: dict[str, int]) -> str:
    ordered = sorted(
        ((name, count) for name, count in counts.items() if name and count), key=lambda pair: (-pair[1], pair[0])
    )
    return ", ".join(f"{name} ({count:,})" for name, count in ordered)
