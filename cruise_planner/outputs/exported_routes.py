"""What every export needs of a plan's routes. It uses only what the GeoPackage holds."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats, Geometries, records
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.outputs.geopackage.edited_routes import check_unedited
from cruise_planner.outputs.geopackage.record import from_values
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.route_looks import looks_of
from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.transit.fleet import least_cycle_min
from cruise_planner.transit.operation import RoundTrip
from cruise_planner.transit.settings import ServiceSettings
from cruise_planner.transit.timetable import ClockTimetable, Departures, timing_points
from cruise_planner.units import Units

_BREAKS = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]+")  # XML cannot hold most of these


@dataclass(frozen=True, eq=False)
class ExportedRoute:
    plan: Plan
    figures: dict[str, Any]  # its row of `routes`
    name: str
    colour: str
    frame: Frame

    @property
    def route_id(self) -> int:
        return int(self.figures["route_id"])

    @property
    def closed(self) -> bool:
        return bool(pd.notna(self.figures.get("closed")) and self.figures["closed"])

    @cached_property
    def line(self) -> shapely.LineString:
        """In the frame's metres."""
        return self.frame.project(np.array([self.figures["geometry"]]), self.frame.source_crs)[0]

    @cached_property
    def stops(self) -> gpd.GeoDataFrame:
        return self.rows("stops")

    @cached_property
    def timetable(self) -> ClockTimetable:
        """A plan from before they were stored gets the one that its settings and figures describe."""
        rows, service = self.rows("departures"), service_of(self.plan)
        if "days" in rows and len(rows):
            return ClockTimetable.from_rows(rows, service.weekday)
        if len(rows):
            return ClockTimetable((Departures.given(service.day.days, rows["leaves_s"].to_numpy(float)),))
        count = 1 if self.closed else 2
        ways = self.plan.routes.set_index("route_id").loc[self._pair or [self.route_id] * count]
        # The stored run time is rounded down, which could save a bus that the figures count.
        runs_min = np.minimum(
            ways["run_min"] + 0.01, ways["cycle_min"] / least_cycle_min(count, service.layover_share)
        )
        timetable = RoundTrip(list(runs_min), np.nan, service, ways["headway_min"].max()).timetable()
        return timetable.each_way()[self._pair.index(self.route_id)] if self._pair else timetable

    @cached_property
    def _pair(self) -> list[int]:
        """The two directions of a line between terminals, where the plan has both."""
        pairs = self.plan.routes.reindex(columns=["opposite_of", "route_id"]).dropna().astype(int).to_numpy()
        return next((pair for pair in pairs.tolist() if self.route_id in pair and not self.closed), [])

    @property
    def is_from_feed(self) -> bool:
        return not self.timetable.day.buses

    @property
    def comes_back(self) -> bool:
        """By a way that no route stands for."""
        return len(self.stops) > 1 and bool(np.isfinite(self.timetable.day.back_s).any())

    @property
    def bus_of(self) -> int:
        """The route whose buses run it: itself, or the other direction of a line between terminals."""
        return int(self.rows("departures").get("bus_of", pd.Series(self._pair or [self.route_id])).min())

    @cached_property
    def calls(self) -> gpd.GeoDataFrame:
        """Its stops, the first again after a lap, with `arrival_s` and `departure_s` from the run's start."""
        calls = self.stops
        if "timing_point" not in calls:
            by = calls["time_min"].to_numpy(), calls["pois_walk"].to_numpy(), self.figures["run_min"]
            calls = calls.assign(timing_point=timing_points(*by, is_loop=self.closed))
        if self.closed:
            lap_m = calls["along_m"].iloc[0] + self.figures["length_m"]
            lap = calls.iloc[:1].assign(along_m=lap_m, time_min=self.figures["run_min"], can_hail=False)
            calls = pd.concat([calls, lap])
        times_s, left_s = [], -1
        for time_min, dwell_s in zip(calls["time_min"], calls["dwell_s"], strict=True):
            arrival_s = max(round(time_min * 60), left_s + 1)
            left_s = arrival_s + round(dwell_s)
            times_s.append((arrival_s, left_s))
        arrivals_s, departures_s = np.transpose(times_s)
        is_timed = calls["timing_point"].fillna(False).to_numpy(bool, copy=True)
        is_timed[[0, -1]] = True
        return calls.assign(arrival_s=arrivals_s, departure_s=departures_s, timing_point=is_timed)

    def times_s(self, departures: Departures) -> Floats:
        """Departures by calls: when the bus leaves each stop, and when it reaches the last."""
        after_s = np.append(self.calls["departure_s"].iloc[:-1], self.calls["arrival_s"].iloc[-1])
        return np.asarray(departures.leaves_s.round()[:, None] + after_s)

    def rows(self, layer: str) -> gpd.GeoDataFrame:
        """The route's own rows of a layer, in driving order; none where the plan lacks the layer."""
        table = self.plan.layers.get(layer)
        if table is None:
            return gpd.GeoDataFrame(geometry=[], crs=self.frame.source_crs)
        rows = table[table["route_id"] == self.route_id]
        return rows.sort_values("seq") if "seq" in rows else rows

    def flat(self, layer: gpd.GeoDataFrame) -> Geometries:
        return self.frame.project(np.asarray(layer.geometry.array), self.frame.source_crs)

    def lonlat(self, shapes: Any) -> Floats:
        """The vertices of shapes that are in the frame's metres."""
        if self.frame.is_local_grid:
            raise local_grid_error()
        return self.frame.restore_xy(shapely.get_coordinates(shapes), LONLAT)


def exported_routes(plan: Plan, route_ids: Collection[int] | None = None) -> list[ExportedRoute]:
    if not len(plan.layers.get("routes", ())):
        raise InputError(tr("This plan holds no route to export."), setting="output")
    routes, crs = plan.routes, plan.routes.crs
    check_unedited(plan, route_ids)
    check_route_ids(route_ids, routes["route_id"].tolist())
    if crs.is_engineering:
        frame = Frame(crs, crs)
    else:
        lon, lat = routes.iloc[:1].to_crs(LONLAT).get_coordinates().iloc[0]
        frame = Frame.centred_on(lon, lat, crs)
    return [
        ExportedRoute(plan, row, plain_text(look.label), look.colour, frame)
        for row, look in zip(records(routes), looks_of(routes), strict=True)
        if route_ids is None or look.route_id in route_ids
    ]


def runnable(routes: list[ExportedRoute], notes: list[str]) -> list[ExportedRoute]:
    """Those with two stops or more."""
    kept = [route for route in routes if len(route.stops) > 1]
    if not kept:
        message = tr("No route has two stops. Lengthen the route or shorten the stop spacing.")
        raise InputError(message, setting="output")
    note = tr("Route {route} has fewer than two stops and is left out.")
    notes += [note.format(route=route.route_id) for route in routes if route not in kept]
    return kept


def timetable_notes(routes: list[ExportedRoute]) -> list[str]:
    """What their departures leave out."""
    notes = {
        tr(
            "Lines from a feed keep the chosen day's departures, on the days that have the same ones, and "
            "all with the stops of their usual trip. Their yearly figures are of the feed's whole week."
        ): any(route.is_from_feed for route in routes),
        tr(
            "A route that is no loop has stops and times only in its planned direction. Its buses are "
            "given as long to get back. To list that way too, add the opposite direction."
        ): any(route.comes_back for route in routes),
    }
    return [note for note, holds in notes.items() if holds]


def check_route_ids(route_ids: Collection[int] | None, known: Collection[int]) -> None:
    if route_ids is not None and not (len(route_ids) and set(route_ids) <= set(known)):
        message = tr("Choose the routes to export from this plan's own: {routes}.")
        raise InputError(message.format(routes=", ".join(map(str, known))), setting="route_ids")


def local_grid_error() -> InputError:
    message = tr(
        "This export needs longitude and latitude, but the roads are on a local grid. "
        "Plan on roads whose CRS is tied to the earth."
    )
    return InputError(message, setting="output")


def service_of(plan: Plan) -> ServiceSettings:
    """As the plan was worked out: what was asked for, with the speeds that were fitted to a feed."""
    values = {"units": plan.settings.get("units", "metric")}  # a tool with no service has only these
    values |= plan.settings.get("service", {}) | plan.settings.get("fitted_service", {})
    return from_values(values, ServiceSettings).on(plan.settings.get("date", ""))


def units_of(plan: Plan) -> Units:
    service = service_of(plan)
    return Units(service.units, plain_text(service.currency))


def plain_text(value: object) -> str:
    """One line, and empty for a null."""
    return _BREAKS.sub(" ", value).strip() if isinstance(value, str) else ""
