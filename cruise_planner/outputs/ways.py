"""The trips of a plan's routes, one direction at a time, as timetables, feeds and travel times list them."""

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import ExportedRoute
from cruise_planner.transit.schedules import has_opposite
from cruise_planner.transit.timetable import ClockTimetable, Departures


@dataclass(frozen=True, eq=False)
class Way:
    route: ExportedRoute
    calls: gpd.GeoDataFrame
    timetable: ClockTimetable
    is_back: bool = False  # from the far terminal, by streets that were not planned

    @property
    def number(self) -> str:
        return f"{self.route.route_id}{'b' * self.is_back}"

    @property
    def name(self) -> str:
        return tr("{route}, way back").format(route=self.route.name) if self.is_back else self.route.name

    def times_s(self, departures: Departures) -> Floats:
        """Departures by calls: when the bus leaves each stop, and when it reaches the last."""
        after_s = np.append(self.calls["departure_s"].iloc[:-1], self.calls["arrival_s"].iloc[-1])
        return np.asarray(departures.leaves_s.round()[:, None] + after_s)

    def layover_min(self, departures: Departures) -> Floats:
        """After each trip."""
        return np.asarray((departures.until_s - departures.leaves_s) / 60 - self.route.figures["run_min"])


def ways_of(routes: Sequence[ExportedRoute]) -> list[Way]:
    """Each needs two stops. A line also comes back, unless one of the others leads back from its end."""
    terminals = [shapely.get_coordinates(route.line)[[0, -1]] for route in routes]
    ways = []
    for route, own in zip(routes, terminals, strict=True):
        if not route.comes_back:
            ways.append(Way(route, route.calls, route.timetable))
            continue
        there, back = route.timetable.each_way()
        ways.append(Way(route, route.calls, there))
        if not has_opposite(own, [other for other in terminals if other is not own]):
            ways.append(Way(route, _reversed(route.calls), back, is_back=True))
    return ways


def timetable_notes(ways: Sequence[Way]) -> list[str]:
    """What their departures assume or leave out."""
    notes = {
        tr(
            "Lines from a feed keep the chosen day's departures, on the days that have the same ones, and "
            "all with the stops of their usual trip. Their yearly figures are of the feed's whole week."
        ): any(way.route.is_from_feed for way in ways),
        tr(
            "The way back of a line is taken to call at the same stops, and to be as long and as slow. "
            "For its own streets and stops, plan with the opposite direction."
        ): any(way.is_back for way in ways),
    }
    return [note for note, holds in notes.items() if holds]


def _reversed(calls: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    back, last = calls.iloc[::-1], calls.iloc[-1]
    return back.assign(
        along_m=last["along_m"] - back["along_m"],
        arrival_s=last["departure_s"] - back["departure_s"],
        departure_s=last["departure_s"] - back["arrival_s"],
        can_hail=False,
    )
