"""Imports an optional package or a step on first use, and gives all advice on how to get a package.

The plugin loads this before it has checked its Python, so it must run on 3.9.
"""

from __future__ import annotations

import importlib
import pkgutil
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from cruise_planner.errors import MissingPackageError
from cruise_planner.language import tr

_CONDA_NAMES = {"socks": "pysocks", "torch": "pytorch"}
_PIP_NAMES = {"socks": "PySocks"}


def require(package: str, purpose: str) -> ModuleType:
    """Import `package`. `purpose` is translated text that completes "It is needed for ..."."""
    try:
        return importlib.import_module(package)
    except ImportError as error:
        name = package.partition(".")[0]
        if isinstance(error, ModuleNotFoundError) and error.name == name:
            cause = tr("The Python package {package} is not installed.").format(
                package=_PIP_NAMES.get(name, name)
            )
        else:
            cause = tr("The Python package {package} does not load ({error}).").format(
                package=name, error=error
            )
        need = tr("It is needed for {purpose}.").format(purpose=purpose)
        raise MissingPackageError(f"{cause} {need} {install_advice(name)}", package=name) from error


def deferred(name: str) -> Callable[..., Any]:
    """The function "module:name" of this package. Declarations name their work so, and load no library."""
    return lambda *values, **named: pkgutil.resolve_name(f"cruise_planner.{name}")(*values, **named)


def install_advice(*packages: str, is_stock: bool = False) -> str:
    """What to run, and where. Stock packages are those that QGIS should bring, so pip must not add them."""
    if is_stock and not _is_conda():
        names = " ".join(f"python3-{package}" for package in packages)
        if sys.platform == "darwin":
            return newer_qgis_advice()
        if sys.platform == "win32":
            return tr("In OSGeo4W Setup, select these and restart QGIS: {packages}").format(packages=names)
        return tr("Install these with your system's package manager and restart QGIS: {packages}").format(
            packages=names
        )
    if not _is_in_qgis():
        advice = tr("Run this in a terminal: {command}")
    elif sys.platform == "win32" and not _is_conda():
        advice = tr("Open the OSGeo4W Shell from the Start menu, run this and restart QGIS: {command}")
    else:
        advice = tr("Run this in a terminal and restart QGIS: {command}")
    return advice.format(command=install_command(*packages))


def newer_qgis_advice() -> str:
    if sys.platform in ("win32", "darwin") and not _is_conda():
        return tr("Install the current QGIS from qgis.org, which brings what is needed.")
    # Another QGIS from the distribution would use the same Python and packages.
    packages = "qgis geopandas pyogrio scipy networkx matplotlib-base requests"
    return tr("Upgrading in place can break QGIS, so install a second one with conda: {command}").format(
        command=f"conda create -n cruise-qgis -c conda-forge python=3.12 {packages}"
    )


def install_command(*packages: str) -> str:
    if _is_conda():
        names = " ".join(_CONDA_NAMES.get(package, package) for package in packages)
        return f"conda install --freeze-installed -c conda-forge -p {_quoted(sys.prefix)} {names}"
    names = " ".join(_PIP_NAMES.get(package, package) for package in packages)
    if not _is_in_qgis():
        return f"{_quoted(sys.executable)} -m pip install {names}"
    pythons = {"win32": "python", "darwin": _quoted(str(find_python() or "python3"))}
    # Distributions lock their Python against pip even for the user's own folder.
    python = pythons.get(sys.platform, "PIP_BREAK_SYSTEM_PACKAGES=1 python3")
    return f"{python} -m pip install --user {names}"


def find_python() -> Path | None:
    """Inside QGIS, `sys.executable` may be QGIS itself."""
    version = "python{}.{}".format(*sys.version_info)
    prefix, beside = Path(sys.exec_prefix), Path(sys.executable).parent
    candidates = (
        prefix / "python.exe",
        prefix / "bin" / version,
        beside / "python",
        beside / version,
        beside / "python3",
        beside / "bin" / "python3",
    )
    return next((path for path in candidates if path.is_file()), None)


def _is_conda() -> bool:
    return (Path(sys.prefix) / "conda-meta").is_dir()


def _is_in_qgis() -> bool:
    return "qgis.core" in sys.modules


def _quoted(path: str) -> str:
    if sys.platform == "win32":
        return f'"{path}"' if " " in path else path
    return shlex.quote(path)
