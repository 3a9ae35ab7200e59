"""Time a first night on one machine and on a running Ray cluster.

    python -m benchmarks.cluster EXPORT ADDRESS

EXPORT is a Dutch export. The workspaces are made beside it, so it must be on storage that the nodes share.
"""

import tempfile
from pathlib import Path

import click

from benchmarks.processes import time_afqi


@click.command(help=__doc__)
@click.argument("export", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("address")
def main(export: Path, address: str) -> None:
    for name, compute in {"one machine": "", "cluster": f"ray_address = '{address}'"}.items():
        with tempfile.TemporaryDirectory(dir=export.parent) as home:
            settings = f"[sources.jessa]\ninput = '{export}'\nmax_age_days = 0\n[compute]\n{compute}\n"
            Path(home, "afqi.toml").write_text(settings, encoding="utf-8")
            click.echo(f"{name}: {time_afqi(Path(home), 'run').seconds:.1f} s")


if __name__ == "__main__":
    main()
