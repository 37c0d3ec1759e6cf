"""Keeps what was last loaded, so that a new depot, budget or scheme need not read it again."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from cruise_planner.sources.options import Source

T = TypeVar("T")
_SHAPEFILE_PARTS = (".dbf", ".prj", ".cpg")


class Cache:
    """What the last study areas read: one value for each kind of part.

    A file is known by its path, size and time; data in memory by its identity. A part that one of
    `lenders` holds is taken from there, and they stay as they are.
    """

    def __init__(self, lenders: Sequence["Cache"] = ()) -> None:
        self._lenders = lenders
        self._slots: dict[Hashable, tuple[Any, Any]] = {}

    def get(self, slot: Hashable, inputs: tuple[Any, ...], make: Callable[[], T]) -> T:
        key = _fingerprint(inputs)
        held = (cache._slots.get(slot) for cache in (self, *self._lenders))
        entry = self._slots[slot] = next((one for one in held if one and one[0] == key), None) or (
            key,
            make(),
        )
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
