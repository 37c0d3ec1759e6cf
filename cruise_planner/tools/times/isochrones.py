"""How far one gets from a spot in 15, 30 and 45 minutes, today and with a plan's routes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from pyproj import CRS

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.walking import Doors
from cruise_planner.outputs.exported_routes import ExportedRoute
from cruise_planner.parsing import Location
from cruise_planner.progress import Progress
from cruise_planner.tools.times.request import DEPARTURES
from cruise_planner.tools.times.steps import planned_schedules
from cruise_planner.transit.pointing import in_frame
from cruise_planner.transit.schedules import Schedule, schedules_of
from cruise_planner.transit.settings import JourneySettings
from cruise_planner.transit.study_area import StudyArea
from cruise_planner.transit.travel_times import median_minutes, spread_departures, spread_over

BANDS_MIN = (15, 30, 45)
_LEAST_CELL_M = 60.0
_MOST_CELLS = 60_000  # past this, they grow
_BESIDE_A_WAY_M = 120.0


@dataclass(frozen=True)
class Isochrone:
    shape: shapely.Geometry  # all that lies within its minutes, in the CRS of the roads
    places: int


@dataclass(frozen=True)
class Isochrones:
    """One for each of BANDS_MIN."""

    today: Sequence[Isochrone]
    proposed: Sequence[Isochrone]  # none without routes
    crs: CRS


def find_isochrones(
    area: StudyArea,
    location: Location,
    window_s: tuple[float, float] | None,
    routes: Sequence[ExportedRoute],
    progress: Progress,
) -> Isochrones:
    """By the median over the window, or the service hours. The routes take the place of today's line."""
    settings, service, today = JourneySettings(max_trip_min=max(BANDS_MIN)), area.service, area.today
    point = in_frame(location, area.frame)
    origin = point and area.walking.doors(shapely.get_coordinates(point))
    if not origin or origin.access_m[0] > settings.stop_walk_m:
        raise InputError(tr("This spot is too far from any way. Click nearer to the streets."))
    places = shapely.get_coordinates(shapely.centroid(area.places.table.geometry.to_numpy()))
    progress = progress.part(0, 1, tr("Working out travel times"))
    cells, cell_m = area.cache.get(Isochrones, (area.walking,), lambda: _cells(area, progress))
    leaves_s = spread_departures(*window_s, DEPARTURES) if window_s else spread_over(service.day, DEPARTURES)

    def reached(schedules: Sequence[Schedule], part: Progress) -> list[Isochrone]:
        minutes = median_minutes(area.walking, schedules, origin, cells, leaves_s, settings, part)[0]
        shapes = [_covered(cells.xy[minutes <= limit], cell_m) for limit in BANDS_MIN]
        counts = [int(shapely.contains_xy(shape, places).sum()) for shape in shapes]
        return list(map(Isochrone, area.frame.restore(np.array(shapes, dtype=object)), counts))

    # A drawn line may be a proposal, so only a timetable says that it runs today.
    running = [*(today.existing or []), *(line for line in today.compared if line.timetable)]
    before = reached(schedules_of(running, service), progress.part(0.1, 0.55))
    planned = schedules_of(today.staying, service) + planned_schedules(routes, area)
    return Isochrones(
        before, reached(planned, progress.part(0.55, 1)) if routes else [], area.frame.source_crs
    )


def _cells(area: StudyArea, progress: Progress) -> tuple[Doors, float]:
    """The middles of the squares of a grid that lie by a way, and their side."""
    bounds = shapely.box(*area.road_map.roads.total_bounds).buffer(_BESIDE_A_WAY_M, join_style="mitre")
    cell_m = float(np.ceil(max(_LEAST_CELL_M, np.sqrt(bounds.area / _MOST_CELLS))))
    west, south, east, north = np.round(bounds.bounds)
    xy = np.mgrid[west:east:cell_m, south:north:cell_m].reshape(2, -1).T
    doors = area.walking.doors(xy, progress)
    return doors[doors.access_m <= max(_BESIDE_A_WAY_M, cell_m)], cell_m


def _covered(xy: Floats, cell_m: float) -> shapely.Geometry:
    """The squares as one shape with soft corners. They come in columns, each from south to north."""
    if not len(xy):
        return shapely.Polygon()
    is_apart = (np.diff(xy, axis=0) != (0, cell_m)).any(axis=1)
    low, high = xy[np.append(True, is_apart)] - cell_m / 2, xy[np.append(is_apart, True)] + cell_m / 2
    squares = shapely.union_all(shapely.box(*low.T, *high.T))
    return squares.buffer(0.7 * cell_m, quad_segs=3).buffer(-0.7 * cell_m, quad_segs=3).simplify(cell_m / 6)
