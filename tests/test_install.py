"""afqi as users get it: outside the checkout, and as the README says."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli

ROOT = Path(__file__).parents[1]
PACKAGES = ("jobs", "models", "expectations", "etl", "sql")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def project(tmp_path):
    """A copy, as building leaves files beside the source."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "afqi-*", "build", "*.egg-info")
    return shutil.copytree(ROOT, tmp_path / "project", ignore=left_out)


def test_the_wheel_holds_every_file_of_the_packages(project, tmp_path):
    files = {path.relative_to(project).as_posix() for name in PACKAGES for path in (project / name).rglob("*.*")}
    run(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-index", "--no-build-isolation", "-w", tmp_path, project
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert (files | {"cli.py"}) - set(wheel.namelist()) == set()


@pytest.mark.install
@pytest.mark.parametrize("route", ["wheels", "git"])
def test_the_demo_runs_from_a_clean_install(project, tmp_path, route):
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip, pins = [programs / "python", "-m", "pip"], ["-c", ROOT / "constraints.txt"]
    if route == "wheels":
        run(*pip, "wheel", *pins, "--wheel-dir", tmp_path / "wheels", project)
        run(*pip, "install", "--no-index", "--find-links", tmp_path / "wheels", "afqi")
    else:
        run(*pip, "install", *pins, f"git+{ROOT.as_uri()}")
    shutil.rmtree(project)
    assert "torch" not in run(*pip, "freeze")
    assert "score_documented" in run(programs / "afqi", "demo", cwd=tmp_path)
    assert (tmp_path / "afqi-demo" / "reports" / "report.html").exists()


def test_the_commands_of_the_readme_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AFQI_HOME", raising=False)
    blocks = re.findall(r"```sh(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    commands = re.findall(r"^afqi (.*)", "".join(blocks).replace("\\\n", ""), re.MULTILINE)
    assert len(commands) > 5
    for command in ["demo --stays 300", *commands]:  # `make demo` comes first there.
        outcome = CliRunner().invoke(cli.main, shlex.split(command, comments=True))
        assert outcome.exit_code == 0, f"{command}\n{outcome.output}"


def test_help_and_status_import_no_heavy_library(tmp_path):
    script = "import cli, sys\nfor command in '--help', 'status': cli.main([command], standalone_mode=False)\n"
    loaded = run(
        sys.executable, "-c", script + "print(*sys.modules)", cwd=ROOT, env=os.environ | {"AFQI_HOME": str(tmp_path)}
    )
    assert {"polars", "duckdb", "numpy", "pydantic"} & set(loaded.split()) == set()


def test_links_in_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    assert set(pages[1:]) <= {page.parent / link for page, link in links if page.name == "README.md"}
