"""The towns that stay loaded in QGIS: the panel's, and that of the last algorithm."""

from collections.abc import Iterator
from contextlib import contextmanager

from cruise_planner.transit.cache import Cache

_of_panel: list[Cache] = []
_idle: dict[None, Cache] = {}  # taken out while in use, as algorithms may run side by side


def new_panel_cache() -> Cache:
    _of_panel[:] = [cache := Cache()]
    return cache


@contextmanager
def algorithm_cache() -> Iterator[Cache]:
    """It borrows from the panel's, so that work on another town does not push out the one on the map."""
    cache = _idle.pop(None, Cache(_of_panel))
    try:
        yield cache
    finally:
        _idle[None] = cache


def forget_algorithm_cache() -> None:
    _idle.clear()
