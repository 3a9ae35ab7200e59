"""A fictional hospital in both source formats, run through the real path."""

from collections.abc import Iterator

from etl.errors import UserError
from etl.settings import load_settings, save_settings
from etl.synthetic.delivery import PATHS, write_delivery
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export, write_mimic
from etl.workspace import Workspace
from jobs.night import Options, run_night

FOLDER = "fictional-hospital"
DUTCH_TABLES = "\n".join(f'{role} = "{FOLDER}/dutch/{name}"' for role, name in PATHS.items())
SETTINGS = f"""\
# The demo's workspace. Every patient and letter here is made up.

[sources.mimic]
input = "{FOLDER}/mimic"

[sources.jessa]
{DUTCH_TABLES}
max_age_days = 0
mirror = true

[report]
title = "Fictional hospital (demo)"
"""


def run_demo(workspace: Workspace, stays: int) -> Iterator[str]:
    folder = workspace.home / FOLDER
    with workspace.locked():
        sources = load_settings(workspace).sources.values()
        is_demo = folder.exists() and all(source.input.is_relative_to(folder.resolve()) for source in sources)
        if not is_demo and (sources or workspace.warehouse.exists()):
            raise UserError(f"{workspace.home}: this workspace has real sources. Give the demo its own --home.")
        folder.mkdir(exist_ok=True)
        write_mimic(make_hospital(stays, "en", seed=1), folder / "mimic")
        dutch = make_hospital(stays, "nl", seed=2, second_language="fr")
        write_delivery(dutch, folder / "dutch")
        write_export(dutch, folder / "export.csv")  # The same letters in one plain table, to try other commands on.
        if not sources:
            save_settings(workspace, SETTINGS)
    yield "A fictional hospital: these figures say nothing of real care, or of afqi's accuracy.\n"
    yield from run_night(workspace, Options(accept_volume=True))
    yield f"\nTables: {load_settings(workspace).publish.folder}\nReport: {workspace.reports / 'report.html'}"
