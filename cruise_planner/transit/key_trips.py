"""Door-to-door minutes between the depot, the pins and key places, today and with each proposal."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.transit.demand.travel_demand import TravelDemand
from cruise_planner.transit.evaluation import Evaluation, LineResult
from cruise_planner.transit.line import Role, runs_of
from cruise_planner.transit.settings import LONGEST_MIN
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.travel_times import transit_minutes
from cruise_planner.transit.zone_times import MIN_PER_M, Minutes, ZoneTimes

MOST_PROPOSALS = 8
_MOST_PINS, _MOST_OF_A_KIND, _USUAL_SPOTS = 8, 2, 7
_SAME_SPOT_M, _OUTLYING_M = 150.0, 1000.0
_COLUMNS = {
    **dict.fromkeys(("proposal_id", "from_id", "to_id"), int),
    **dict.fromkeys(("from_name", "to_name"), object),
    **dict.fromkeys(("walk_min", "today_min", "proposal_min"), float),
}

Spot = tuple[str, Floats]


def key_trips(evaluation: Evaluation, progress: Progress) -> pd.DataFrame:
    """A row for each proposal and each pair of spots, both ways. A proposal replaces today's lines."""
    area = evaluation.area
    proposals = [one for one in evaluation.proposals if one.lines[0].role != Role.TODAY][:MOST_PROPOSALS]
    spots = _spots(area, [evaluation.results[row] for one in proposals for row in one.by_row])
    if len(spots) < 2:
        return pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)
    names, count = [name for name, _ in spots], len(spots)
    stop_xy = np.unique(np.vstack([line.stops.door_xy for one in proposals for line in one.lines]), axis=0)
    before = _times_between(area, np.array([xy for _, xy in spots]), stop_xy, progress.part(0, 0.5))
    today = before.minutes[:count, :count]
    if area.today.replaced and any(result.line.role == Role.TODAY for result in evaluation.results):
        running = [*area.today.staying, *area.today.replaced]
        today = np.minimum(
            today,
            transit_minutes(
                area.walking, area.service, running, before.demand.xy[:count], progress.part(0.5, 0.7)
            ),
        )
    rows = []
    for proposal, _ in progress.part(0.7, 1).each(proposals):
        after = before.with_runs([run for _, run in runs_of(proposal.lines, area.service)])
        for a, b in permutations(range(count), 2):
            minutes = (each[a, b] for each in (before.walk_min, today, after.minutes))
            rows.append((proposal.id, a + 1, b + 1, names[a], names[b], *minutes))
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS).replace(np.inf, np.nan).round(1)


def place_name(name: str, category: object) -> str:
    """A railway station often has only its town's name."""
    is_bare = name and category == "station" and "station" not in name.lower() and not name.endswith("站")
    return tr("{name} station").format(name=name) if is_bare else name


def _times_between(area: StudyArea, spot_xy: Floats, stop_xy: Floats, progress: Progress) -> ZoneTimes:
    """By the service that stays. Each spot is a zone of no size, as is each stop, where riders may change."""
    xy, count = np.vstack([spot_xy, stop_xy]), len(spot_xy)
    doors, nobody = area.walking.doors(xy), np.zeros((len(xy), len(xy)), np.float32)
    walks = area.walking.walks_m(doors[:count], doors, LONGEST_MIN / MIN_PER_M, progress.part(0, 0.3)).tocoo()
    walk_min: Minutes = np.full_like(nobody, np.inf)
    walk_min[walks.row, walks.col] = walk_min[walks.col, walks.row] = walks.data * MIN_PER_M
    points = TravelDemand(xy, xy, 0.0, np.zeros(len(xy)), nobody, has_head_count=False)
    times = ZoneTimes(points, area.walking, doors, walk_min, walk_min)
    staying = area.today.staying
    if not staying:
        return times
    return times.or_else(transit_minutes(area.walking, area.service, staying, xy, progress.part(0.3, 1)))


def _spots(area: StudyArea, results: Sequence[LineResult]) -> list[Spot]:
    spots: list[Spot] = []

    def add(candidates: Iterable[Spot], count: int, apart_m: float = _SAME_SPOT_M) -> None:
        most = len(spots) + count
        for name, xy in candidates:
            if len(spots) < most and all(name != n and math.dist(xy, at) > apart_m for n, at in spots):
                spots.append((name, xy))

    add(_pins(results), _MOST_PINS)
    if spots:
        for kind in ("hospitals", "stations"):
            add(_key_places(area, results, kind, spots[0][1]), _MOST_OF_A_KIND)
        add(_busy_stops(results), _MOST_OF_A_KIND, _OUTLYING_M)
        add(_key_places(area, results, "schools", spots[0][1]), _USUAL_SPOTS - len(spots))
    return spots


def _busy_stops(results: Sequence[LineResult]) -> list[Spot]:
    """The most boardings first. Away from the key places, they stand for the homes that gain."""
    stops = [
        (one.gains.boardings[at] / one.gains.boardings.sum() * one.gains.trips_helped, name, xy)
        for one in results
        for at, (name, xy) in enumerate(zip(one.line.stops.names, one.line.stops.door_xy, strict=True))
        if one.gains.boardings[at] > 0
    ]
    return [(name, xy) for _, name, xy in sorted(stops, key=lambda stop: -stop[0])]


def _pins(results: Sequence[LineResult]) -> Iterator[Spot]:
    for one in sorted(results, key=lambda one: not one.line.stops.set_by_hand):  # the planner's names lead
        yield from ((one.line.stops.names[at], one.line.stops.door_xy[at]) for at in one.pinned_stops)


def _key_places(area: StudyArea, results: Sequence[LineResult], kind: str, depot_xy: Floats) -> list[Spot]:
    """Named ones in reach: those that most lines serve first, then the nearest, and bus stations last."""
    places, rows = area.pieces.places, np.unique(np.concatenate([one.reach.possible for one in results]))
    rows = rows[(area.pieces.kinds[rows] == kind) & (places["name"].fillna("").to_numpy()[rows] != "")]
    xy = shapely.get_coordinates(shapely.point_on_surface(np.asarray(places.geometry.array)[rows]))
    served = np.sum([np.isin(rows, one.walks.index) for one in results], axis=0)
    is_for_buses = places["category"].to_numpy()[rows] == "bus_station"
    order = np.lexsort((np.hypot(*(xy - depot_xy).T), -served, is_for_buses))
    names, categories = (places[column].to_numpy()[rows] for column in ("name", "category"))
    return [(place_name(names[at], categories[at]), xy[at]) for at in order]
