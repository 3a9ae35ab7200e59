"""What a scheduler needs to run this workspace every night. It is printed, and nothing is installed."""

import getpass
import glob
import shlex
import subprocess
import sys
from dataclasses import dataclass
from datetime import time
from pathlib import Path

from etl.errors import UserError
from etl.fingerprint import ROOT, fingerprint
from etl.settings import load_settings
from etl.workspace import Workspace


@dataclass(frozen=True)
class Task:
    name: str
    command: list[str]
    home: Path
    at: time
    user: str
    variables: list[str]  # Those that hold a database's address.

    @property
    def secrets(self) -> str:
        return str(self.home / "afqi.env")

    @property
    def secrets_advice(self) -> list[str]:
        form = "postgresql://USER:PASSWORD@HOST/DATABASE"
        return [f"# Put this line in the workspace's afqi.env: {variable}='{form}'" for variable in self.variables]


def schedule_text(workspace: Workspace, scheduler: str | None, at: time) -> str:
    settings = load_settings(workspace)
    # Not resolved: a virtual environment's Python is a link, and what it links to has none of the libraries.
    command = [sys.executable, str(ROOT / "cli.py"), "--home", str(workspace.home), "run"]
    if not all(part.isprintable() for part in command):
        raise UserError(f"{str(workspace.home)!r}: a scheduler cannot take a path with a line break. Rename it.")
    name = f"afqi-{fingerprint(str(workspace.home))[:6]}"  # Two workspaces must not replace each other's task.
    variables = {query.database for source in settings.sources.values() for query in source.queries.values()}
    variables |= {"AFQI_POSTGRES"} if settings.publish.postgres else set()
    task = Task(name, command, workspace.home, at, getpass.getuser(), sorted(variables))
    write = SCHEDULERS[scheduler or ("windows" if sys.platform == "win32" else "systemd")]
    warning = "# This workspace has no source yet. Check --home, or add one with `afqi build-cohort`."
    return "\n".join(write(task) if settings.sources else [warning, *write(task)])


def systemd(task: Task) -> list[str]:
    program, *arguments = (part.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") for part in task.command)
    command = " ".join(f'"{part}"' for part in [program, *(argument.replace("$", "$$") for argument in arguments)])
    secrets = glob.escape(task.secrets.replace("\\", "\\\\")).replace("%", "%%")  # systemd takes it for a wildcard.
    return [
        f"# Save these two files, then: sudo systemctl enable --now {task.name}.timer",
        *task.secrets_advice,
        "",
        f"# /etc/systemd/system/{task.name}.service",
        "[Unit]",
        "Description=afqi's nightly run",
        "Wants=network-online.target",
        "After=network-online.target remote-fs.target",
        "",
        "[Service]",
        "Type=oneshot",
        f"User={task.user}",
        f"EnvironmentFile=-{secrets}",
        f"ExecStart={command}",
        "",
        f"# /etc/systemd/system/{task.name}.timer",
        "[Unit]",
        "Description=Start afqi every night",
        "",
        "[Timer]",
        f"OnCalendar=*-*-* {task.at:%H:%M}:00",
        "Persistent=true",
        "",
        "[Install]",
        "WantedBy=timers.target",
    ]


def cron(task: Task) -> list[str]:
    secrets, log_file = shlex.quote(task.secrets), shlex.quote(str(task.home / "run.log"))
    run = f"{shlex.join(task.command)} >> {log_file} 2>&1"
    # Cron mails what a job prints, so only a night that needs attention prints anything.
    line = f'set -a; [ -f {secrets} ] && . {secrets}; {run} || echo "afqi exited with $?; see" {log_file}'
    return [
        f"# Add this line with `crontab -e`, as {task.user}.",
        *task.secrets_advice,
        f"{task.at.minute} {task.at.hour} * * * " + line.replace("%", r"\%"),
    ]


def windows(task: Task) -> list[str]:
    program, *arguments = task.command
    advice = [f"# Give that account the variable {variable}, in its environment." for variable in task.variables]
    return [
        "# Run this in PowerShell as an administrator. It asks for the account that owns the workspace.",
        *advice,
        f"$action = New-ScheduledTaskAction -Execute {powershell_text(subprocess.list2cmdline([program]))} "
        f"-Argument {powershell_text(subprocess.list2cmdline(arguments))}",
        f"$trigger = New-ScheduledTaskTrigger -Daily -At '{task.at:%H:%M}'",
        # The trigger holds its time in UTC, which would move it by an hour with summer time.
        f"$trigger.StartBoundary = (Get-Date '{task.at:%H:%M}').ToString('s')",
        "$settings = New-ScheduledTaskSettingsSet -StartWhenAvailable -MultipleInstances IgnoreNew",
        "$account = Get-Credential",
        f"Register-ScheduledTask -TaskName '{task.name}' -Action $action -Trigger $trigger -Settings $settings "
        "-User $account.UserName -Password $account.GetNetworkCredential().Password",
    ]


def powershell_text(text: str) -> str:
    """PowerShell also ends a string at a curly quote."""
    return "'{}'".format("".join(2 * letter if letter in "'‘’‚‛" else letter for letter in text))


SCHEDULERS = {"systemd": systemd, "cron": cron, "windows": windows}
