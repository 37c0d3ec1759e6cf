"""Schemes as TOML files, and the presets that ship as such files."""

import difflib
import json
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from cruise_planner.design.schemes.scheme import (
    PlaceRewards,
    RoadRewards,
    Scheme,
    ShapePenalties,
    TripRewards,
    TurnRewards,
)
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.settings import Kind, settings_of, stored_names

FORMAT_VERSION = 2  # which added the table of trips
MAX_FILE_BYTES = 1_000_000
PRESET_FOLDER = Path(__file__).with_name("presets")
PLACE_PRESETS = ("express", "arterial", "demand")
PLANNING_PRESETS = (*PLACE_PRESETS, "riders")
PAPER_PRESETS = ("paper-1", "paper-2", "paper-3")
PRESETS = (*PLACE_PRESETS, "reach", *PAPER_PRESETS, "riders")  # Processing also knows them by position
_SECTIONS: dict[str, Any] = {
    part.table: part for part in (TripRewards, PlaceRewards, RoadRewards, TurnRewards, ShapePenalties)
}


def load_scheme(scheme: Scheme | str | Path) -> Scheme:
    """A preset by name, or a scheme file, which gives the scheme its name unless it holds one."""
    if isinstance(scheme, Scheme):
        return scheme
    if isinstance(scheme, str) and scheme.lower() in PRESETS:
        preset = _preset(scheme.lower())
        return replace(preset, categories=dict(preset.categories))  # the one part that a caller could change
    path = Path(scheme)
    if not path.is_file():
        message = tr("There is no scheme or scheme file called {name}. The presets are {presets}.")
        raise InputError(message.format(name=scheme, presets=", ".join(PRESETS)), setting="schemes")
    try:
        return scheme_from_table({"name": path.stem} | _read_table(path))
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}", setting="schemes") from error


def scheme_from_table(table: Mapping[str, Any]) -> Scheme:
    version = table.get("format_version", FORMAT_VERSION)
    if version not in range(1, FORMAT_VERSION + 1):
        message = tr("This scheme has format version {version!r}. Update Cruise Planner to read it.")
        raise InputError(message.format(version=version))
    _check_keys(table, ["format_version", "name", "categories", *_SECTIONS], section="")
    sections = {name: _read_section(name, _section(table, name)) for name in _SECTIONS}
    return Scheme(str(table["name"]), categories=_section(table, "categories"), **sections)


def scheme_to_table(scheme: Scheme) -> dict[str, Any]:
    sections = {
        table: {stored: getattr(getattr(scheme, table), name) for name, stored in stored_names(part).items()}
        for table, part in _SECTIONS.items()
    }
    return {
        "format_version": FORMAT_VERSION,
        "name": scheme.name,
        **sections,
        "categories": dict(scheme.categories),
    }


def scheme_to_toml(scheme: Scheme) -> str:
    def literal(value: object) -> str:
        # JSON spells strings, numbers, booleans and lists as TOML does.
        return json.dumps(value, ensure_ascii=False)

    table = scheme_to_table(scheme)
    lines = [f"{key} = {literal(table[key])}" for key in ("format_version", "name")]
    for name in _SECTIONS:
        lines += ["", f"[{name}]", *(f"{key} = {literal(value)}" for key, value in table[name].items())]
    lines += ["", "[categories]", *(f"{literal(k)} = {literal(v)}" for k, v in scheme.categories.items())]
    return "\n".join(lines) + "\n"


@cache
def _preset(name: str) -> Scheme:
    return load_scheme(PRESET_FOLDER / f"{name}.toml")


def _read_table(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(tr("The file is too large to be a scheme."))
    import charset_normalizer

    text = str(charset_normalizer.from_path(path).best() or "")
    try:
        # Text pasted from a web page brings no-break spaces.
        table = _tidied(tomllib.loads("\n".join(text.replace("\xa0", " ").splitlines())))
    except tomllib.TOMLDecodeError as error:
        message = tr("Cannot read the scheme: {cause}. Each line must look like this one: weight = 1.5")
        raise InputError(message.format(cause=error)) from error
    if not table.keys() & {"categories", *_SECTIONS}:
        _check_keys(table, ["format_version", "name", *_SECTIONS], section="")
        raise InputError(tr("The file holds no rewards. Start from a copy of a preset."))
    return table


def _tidied(table: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise InputError(tr("The key {key} appears twice. Remove one.").format(key=key))
        lowered[key.lower()] = value if key.lower() == "name" else _tidied_value(value)
    return lowered


def _tidied_value(value: Any) -> Any:
    if isinstance(value, dict):
        return _tidied(value)
    if isinstance(value, list):
        return [_tidied_value(entry) for entry in value]
    is_quoted_number = isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d+)?", value.strip())
    return float(value) if is_quoted_number else value


def _section(table: Mapping[str, Any], name: str) -> dict[str, Any]:
    section = table.get(name, {})
    if not isinstance(section, dict):
        raise InputError(tr("{key} must be a section, written as [{key}].").format(key=name))
    return section


def _read_section(name: str, section: dict[str, Any]) -> Any:
    declared = {each.stored: each for each in settings_of(_SECTIONS[name]).values()}
    _check_keys(section, declared, section=name)
    values = {}
    for key, value in section.items():
        if declared[key].kind is Kind.SWITCH and not isinstance(value, bool):
            raise InputError(tr("{key} must be true or false.").format(key=f"{name}.{key}"))
        as_list = tuple(value) if isinstance(value, list | tuple) else (value,)
        values[declared[key].name] = as_list if declared[key].kind is Kind.NUMBERS else value
    return _SECTIONS[name](**values)


def _check_keys(table: Mapping[str, Any], valid: Collection[str], *, section: str) -> None:
    # A key in the wrong section is as likely as a misspelt one, so look for the nearest everywhere.
    full_names = {
        key: f"{name}.{key}" for name, part in _SECTIONS.items() for key in stored_names(part).values()
    }
    full_names |= {key: f"{section}.{key}".lstrip(".") for key in valid}
    for key in table:
        if key not in valid:
            nearest = full_names[difflib.get_close_matches(key, full_names, n=1, cutoff=0)[0]]
            message = tr("Unknown key {key}. Did you mean {nearest}?")
            raise InputError(message.format(key=f"{section}.{key}".lstrip("."), nearest=nearest))
