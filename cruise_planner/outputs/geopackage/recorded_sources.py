"""The sources in a request's record: listed, rid of secrets, and with paths that can be handed on."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from cruise_planner.redaction import redact

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]")  # on either system, since plans travel
_ANY_HOME = re.compile(r"(?:/home/|/Users/|[A-Za-z]:[/\\]Users[/\\])[^/\\]+[/\\]")


def input_names(settings: Any) -> Iterator[str]:
    """The path of each source or, for one that was no file, where it came from."""
    if _is_source(settings):
        if name := settings.get("data") or settings.get("origin") or settings.get("title"):
            yield name
    elif isinstance(settings, Mapping | list | tuple):
        for entry in settings.values() if isinstance(settings, Mapping) else settings:
            yield from input_names(entry)


def input_files(settings: Mapping[str, Any]) -> list[Path]:
    return [Path(name.partition("|")[0]) for name in input_names(settings)]  # QGIS adds |layername=...


def with_sources(settings: Any, convert: Callable[[Mapping[str, Any]], Mapping[str, Any]]) -> Any:
    if _is_source(settings):
        return convert(settings)
    if isinstance(settings, Mapping):
        return {key: with_sources(entry, convert) for key, entry in settings.items()}
    return [with_sources(entry, convert) for entry in settings] if isinstance(settings, list) else settings


def without_secrets(settings: Mapping[str, Any]) -> dict[str, Any]:
    return _with_texts(settings, ("data", "origin", "title", "layer"), masked_source)


def masked_source(text: str) -> str:
    """The path of a file that exists is no address, even where a folder is called user=ann."""
    path, bar, options = text.partition("|")
    return path + bar + redact(options) if os.path.exists(path) else redact(text)  # noqa: PTH110 never raises


def with_relative_paths(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """For a file in `folder`. A layer may be named after its path, so titles lose their folders."""
    settings = _with_texts(settings, ("title",), _without_folder)
    return _with_paths(settings, lambda path: _relative(path, folder) if _ABSOLUTE.match(path) else path)


def with_absolute_paths(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    def absolute(path: str) -> str:
        if path.startswith("~/"):
            return str(Path.home().resolve() / path[2:])
        return os.path.normpath(folder / path) if path.startswith(("./", "../")) else path

    return _with_paths(settings, absolute)


def shareable_notes(notes: Iterable[str], settings: Mapping[str, Any]) -> tuple[str, ...]:
    """A plan is handed on, and its author's folders and passwords are nobody's business."""
    names = {str(Path.home()): "~"} if Path.home().name else {}
    names |= {
        path: _without_folder(path) for path in (name.partition("|")[0] for name in input_names(settings))
    }

    def cleaned(note: str) -> str:
        for path in sorted(names, key=len, reverse=True):
            note = note.replace(path, names[path])
        return redact(note)

    return tuple(map(cleaned, notes))


def _relative(path: str, folder: Path) -> str:
    """As QGIS writes it, unless the way there would spell out a home folder."""
    home = Path.home().resolve()
    if Path(path).is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{Path(path).relative_to(home).as_posix()}"
    other = _ANY_HOME.match(path)  # as in an old plan that somebody else made
    if other and not folder.is_relative_to(other[0]) and not os.path.exists(path):  # noqa: PTH110 never raises
        return f"~/{PureWindowsPath(path[other.end() :]).as_posix()}"
    if Path(path).is_absolute():
        with suppress(ValueError):  # on another drive
            relative = Path(os.path.relpath(path, folder)).as_posix()
            return relative if relative.startswith("../") else f"./{relative}"
    return path


def _without_folder(name: str) -> str:
    return PureWindowsPath(name).name if _ABSOLUTE.match(name) else name  # splits at either kind of slash


def _with_paths(settings: Mapping[str, Any], convert: Callable[[str], str]) -> dict[str, Any]:
    def converted(text: str) -> str:
        path, bar, options = text.partition("|")  # QGIS adds |layername=...
        return convert(path) + bar + options

    return _with_texts(settings, ("data", "origin"), converted)


def _with_texts(
    settings: Mapping[str, Any], keys: Iterable[str], convert: Callable[[str], str]
) -> dict[str, Any]:
    def converted(source: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**source, **{key: convert(source[key]) for key in keys if isinstance(source.get(key), str)}}

    return dict(with_sources(settings, converted))


def _is_source(value: Any) -> bool:
    """A request's own has all its fields. The panel leaves some out, and knows a layer by its id."""
    return isinstance(value, Mapping) and any(
        key in value and isinstance(value[key], str | None) for key in ("data", "layer_id")
    )
