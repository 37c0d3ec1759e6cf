"""Keeps what was last loaded, so that a new depot, budget or scheme need not read it again."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from cruise_planner.sources.options import Source

T = TypeVar("T")
_SHAPEFILE_PARTS = (".dbf", ".prj", ".cpg")


class Cache:
    """What the last study areas read: one value for each kind of part.

    A file is known by its path, size and time; data in memory by its identity.
    """

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[Any, Any]] = {}

    def get(self, slot: Hashable, inputs: tuple[Any, ...], make: Callable[[], T]) -> T:
        key = _fingerprint(inputs)
        entry = self._slots.get(slot)
        if entry is None or entry[0] != key:
            entry = self._slots[slot] = key, make()
        value: T = entry[1]
        return value


@dataclass(frozen=True, eq=False)
class _Same:
    """Holds on to the object, so that its id is not given to another."""

    held: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.held is self.held


def _fingerprint(value: Any) -> Any:
    if isinstance(value, Source):
        options = [getattr(value, field.name) for field in fields(value) if field.name != "data"]
        return _data_fingerprint(value), _fingerprint(options)
    if hasattr(value, "cached_as"):
        return _Same(value.cached_as)
    if isinstance(value, list | tuple):
        return tuple(map(_fingerprint, value))
    return dict(value) if isinstance(value, Mapping) else value


def _data_fingerprint(source: Source) -> Any:
    if source.path is None:
        return source.data if isinstance(source.data, str) else _Same(source.data)
    path = source.path.resolve()
    # An edit may change only a file beside the named one, or one inside a named folder.
    beside = (
        [*path.iterdir()]
        if path.is_dir()
        else [path.parent / (path.stem + part) for part in _SHAPEFILE_PARTS]
    )
    files = [file for file in (path, path.parent / f"{path.name}-wal", *beside) if file.exists()]
    return path, [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
