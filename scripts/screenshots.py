"""Retake the manual's pictures in desktop QGIS, from the plugin's zip. Needs xvfb-run.

Name some tours to take only theirs. That of Newport needs CRUISE_PLANNER_TEST_DATA.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from open_in_qgis import make_profile
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "screenshots"
SCREEN = "-screen 0 1366x768x24 -dpi 96 -nolisten tcp"
# Each with its language, and how its pictures are named.
TOURS = {
    "tutorial": ("en_US", "tutorial-{}"),
    "three_clicks": ("zh-Hans", "panel-chinese"),
    "newport": ("en_GB", "{}"),
}


def take(name: str, language: str) -> list[Path]:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    make_profile(folder)
    tour = Path(__file__).resolve().with_name("screenshot_tour.py")
    qgis = [
        "qgis",
        "--nologo",
        "--noversioncheck",
        "--lang",
        language,
        "--profiles-path",
        folder,
        "--code",
        tour,
    ]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "PROJ_NETWORK": "OFF", "TOUR": name}
    subprocess.run(
        ["xvfb-run", "-a", "-s", SCREEN, *qgis], cwd=folder, env=environment, check=True, timeout=600
    )
    return sorted(folder.glob("*.png"))


def keep(picture: Path, name: str) -> None:
    target = ROOT / "docs" / "images" / f"{name}.png"
    Image.open(picture).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(target, optimize=True)
    print(target.relative_to(ROOT))


if __name__ == "__main__":
    for tour in sys.argv[1:] or TOURS:
        language, pattern = TOURS[tour]
        for picture in take(tour, language):
            keep(picture, pattern.format(picture.stem))
