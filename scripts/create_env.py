"""Build environment.yml into a folder, with a `run` script that starts commands inside it."""

import argparse
import asyncio
import subprocess
from pathlib import Path

import yaml
from rattler import VirtualPackage, install, solve

RUN_SCRIPT = """#!/usr/bin/env bash
export CONDA_PREFIX="$(cd "$(dirname "$0")" && pwd)"
export PATH="$CONDA_PREFIX/bin:$PATH"
for hook in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do source "$hook"; done
export PROJ_NETWORK=OFF
exec "$@"
"""


async def create(prefix: Path, qgis_version: str) -> None:
    recipe = yaml.safe_load(Path("environment.yml").read_text(encoding="utf-8"))
    *conda_packages, from_pip = recipe["dependencies"]
    specs = [f"qgis={qgis_version}" if s.startswith("qgis=") else s for s in conda_packages]
    records = await solve(recipe["channels"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)
    subprocess.run([prefix / "bin/python", "-m", "pip", "install", "-q", *from_pip["pip"]], check=True)
    # Written last: make takes this file as proof that the environment is whole.
    (prefix / "run").write_text(RUN_SCRIPT, encoding="utf-8")
    (prefix / "run").chmod(0o755)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("qgis_version")
    arguments = parser.parse_args()
    asyncio.run(create(arguments.prefix.resolve(), arguments.qgis_version))
