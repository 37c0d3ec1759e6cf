"""What QGIS's own Python must bring, and what to say where it falls short.

This and all that `plugin` imports before the check must run on Python 3.9, with no package.
"""

from __future__ import annotations

import re
import sys
from importlib import import_module

from cruise_planner.language import tr
from cruise_planner.packages import install_advice, newer_qgis_advice
from cruise_planner.qgis_plugin.translator import BUNDLE

OLDEST_PYTHON = (3, 11)  # older ones cannot read pyproject.toml, which says the same


def minimum_versions() -> dict[str, str]:
    import tomllib

    project = tomllib.loads((BUNDLE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return dict(requirement.split(">=") for requirement in project["dependencies"])


def python_problem() -> str | None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        message = tr("Cruise Planner needs Python {needed} or later, and this QGIS has {found}. {remedy}")
        needed, found = ("{}.{}".format(*version) for version in (OLDEST_PYTHON, sys.version_info))
        return message.format(needed=needed, found=found, remedy=newer_qgis_advice())
    return None


def stock_problem() -> str | None:
    """One message with the remedy, or None where the plugin can run. It loads all the packages."""
    if problem := python_problem():
        return problem
    missing, unfit, minimums = [], [], minimum_versions()
    for package, needed in minimums.items():
        try:
            found = str(import_module(package.replace("-", "_")).__version__)
        except Exception as error:  # one that was built for another NumPy may raise anything
            absent = str(error.name).replace("_", "-") if isinstance(error, ModuleNotFoundError) else None
            if absent == package:
                missing.append(package)
            elif absent not in minimums:  # or else that one is named in its turn
                unfit.append(tr("{package} (does not load)").format(package=package))
            continue
        if _numbers(found) < _numbers(needed):
            text = tr("{package} {found} (needs {needed})")
            unfit.append(text.format(package=package, found=found, needed=needed))
    if unfit:
        # QGIS was built against these, so upgrading them under it would break it.
        message = tr("This QGIS has Python packages that Cruise Planner cannot use: {packages}. {remedy}")
        unfit += [tr("{package} (missing)").format(package=package) for package in missing]
        return message.format(packages=", ".join(unfit), remedy=newer_qgis_advice())
    if missing:
        message = tr("These Python packages are missing: {packages}. {remedy}")
        return message.format(packages=", ".join(missing), remedy=install_advice(*missing, is_stock=True))
    return None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in [*re.findall(r"\d+", version), 0, 0, 0][:3]]
