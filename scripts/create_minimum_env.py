"""Build an environment that has each dependency at exactly its minimum in pyproject.toml."""

import argparse
import subprocess
import tomllib
import venv
from pathlib import Path

TEST_TOOLS = ("pytest", "openpyxl", "osmium")


def create(prefix: Path) -> None:
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["osmnx"]]
    pins = [requirement.replace(">=", "==") for requirement in requirements]
    venv.create(prefix, clear=True, with_pip=True)
    pip = [prefix / "bin/python", "-m", "pip", "install", "-q", "--only-binary=:all:"]
    subprocess.run([*pip, *pins, *TEST_TOOLS], check=True)
    # Written last: make takes this file as proof that the environment is whole.
    (prefix / "pins.txt").write_text("\n".join(pins), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    create(parser.parse_args().prefix.resolve())
