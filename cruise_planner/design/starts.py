"""The routes that the chains of a round start from: the best so far, and rough changes to them."""

from collections.abc import Sequence

import numpy as np

from cruise_planner.arrays import Ints
from cruise_planner.design.legs import Legs

_LONGEST = 1.3  # budgets
# Shares of the changed routes. The rest are plain copies.
_REVERSED, _GRAFTED = 0.15, 0.3


def starts_from(
    legs: Legs, routes: Sequence[Ints], opposite: Ints, count: int, fresh: float, rng: np.random.Generator
) -> list[Ints]:
    """A share `fresh` of them go out to any one waypoint. `opposite` is each one's the other way, or -1.

    Those made from the same route stand together.
    """
    graph = legs.objective.search_graph
    exits, starts = legs.waypoint_on[[graph.sources, graph.sinks]].T, list[tuple[int, Ints]]()
    for attempt, (is_fresh, kind, one, *dice) in enumerate(rng.random((3 * count, 5)).tolist()):
        route, (source, sink) = routes[attempt % len(routes)], exits[int(one * len(exits))]
        family, is_changed = attempt % len(routes), attempt >= len(routes)
        if is_changed and is_fresh < fresh and not graph.via_segments:
            family = count + attempt
            route = _joined(legs, np.array([source, int(dice[0] * len(opposite)), sink]))
        elif is_changed and kind < _REVERSED:
            back = opposite[route[-2:0:-1]]
            route = _joined(legs, np.array([source, *back[back >= 0][int(2 * dice[0]) :: 2], sink]))
        elif is_changed and kind < _REVERSED + _GRAFTED:
            route = _grafted(legs, route, routes[int(one * len(routes))], *dice)
        pairs = route[:-1], route[1:]
        if legs.between[pairs].min() >= 0 and (not is_changed or legs.use[pairs].sum() < _LONGEST):
            starts.append((family, route))
            if len(starts) == count:
                break
    return [route for _, route in sorted(starts, key=lambda one: one[0])]


def _joined(legs: Legs, points: Ints) -> Ints:
    """Where there is no leg, the route goes by way of one more waypoint."""
    missing = (legs.between[points[:-1], points[1:]] < 0).nonzero()[0]
    if not len(missing):
        return points
    return np.insert(
        points, missing + 1, (legs.use[points[missing]] + legs.use.T[points[missing + 1]]).argmin(1)
    )


def _grafted(legs: Legs, route: Ints, donor: Ints, where: float, size: float) -> Ints:
    """A stretch of another route, in place of whatever lies between its ends."""
    middle = donor[1:-1][int(where * (len(donor) - 2)) :][: 1 + int(size * len(donor) / 2)]
    if not len(middle):
        return route
    leave = int(legs.use[route[:-1], middle[0]].argmin())
    rejoin = leave + 1 + int(legs.use[middle[-1], route[leave + 1 :]].argmin())
    return np.concatenate([route[: leave + 1], middle, route[rejoin:]])
