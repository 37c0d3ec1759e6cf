"""The user's own schemes, kept as files in the profile so that every project has them."""

import hashlib
import re
from pathlib import Path

from cruise_planner.design.schemes.scheme import Scheme
from cruise_planner.design.schemes.scheme_file import PLANNING_PRESETS, PRESETS, load_scheme, scheme_to_toml
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.atomic_write import drafted, publish, write_failed
from cruise_planner.qgis_plugin.panel.project_store import profile_folder


def preset_summaries() -> dict[str, str]:
    return {
        "express": tr("fast main roads first"),
        "arterial": tr("main roads that pass many places"),
        "demand": tr("the most important places"),
        "riders": tr("the most travel time saved"),
        "reach": tr("the most places, in any shape"),
        "paper-1": tr("published: carrying passengers"),
        "paper-2": tr("published: picking up"),
        "paper-3": tr("published: following demand"),
    }


def known_schemes() -> tuple[dict[str, Scheme], list[str]]:
    """The presets, the usual ones first, and saved schemes; and a message for each unreadable file."""
    schemes, faults = {name: load_scheme(name) for name in (*PLANNING_PRESETS, *PRESETS)}, []
    for path in sorted(profile_folder("schemes").glob("*.toml")):
        try:
            scheme = load_scheme(path)
        except InputError as error:
            faults.append(str(error))
        else:
            schemes.setdefault(scheme.name, scheme)
    return schemes, faults


def save_scheme(scheme: Scheme) -> None:
    path = _file_of(scheme.name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_failed(path, error.strerror) from error
    write_scheme(scheme, path)


def delete_scheme(name: str) -> None:
    _file_of(name).unlink(missing_ok=True)


def write_scheme(scheme: Scheme, path: Path) -> None:
    with drafted(path) as draft:
        draft.write_text(scheme_to_toml(scheme), encoding="utf-8")
        publish(draft, path)


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name)[:40]


def _file_of(name: str) -> Path:
    # The digest tells apart names that differ only in case or punctuation.
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return profile_folder("schemes") / f"{file_stem(name)}-{digest}.toml"
