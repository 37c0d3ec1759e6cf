"""Retake the tutorial's pictures in desktop QGIS, from the plugin's zip. Needs xvfb-run."""

import os
import shutil
import subprocess
from pathlib import Path

from open_in_qgis import make_profile
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "screenshots"
SCREEN = "-screen 0 1366x768x24 -dpi 96 -nolisten tcp"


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
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb"}
    subprocess.run(
        ["xvfb-run", "-a", "-s", SCREEN, *qgis], cwd=folder, env=environment, check=True, timeout=600
    )
    return sorted(folder.glob("*.png"))


def keep(picture: Path, name: str) -> None:
    target = ROOT / "docs" / "images" / f"tutorial-{name}.png"
    Image.open(picture).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(target, optimize=True)
    print(target.relative_to(ROOT))


if __name__ == "__main__":
    for picture in take("english", "en_US"):
        keep(picture, picture.stem)
    keep(next(picture for picture in take("chinese", "zh-Hans") if picture.stem == "compare"), "chinese")
