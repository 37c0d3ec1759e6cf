"""Residents and jobs: from a layer or a table, or for homes estimated from the map."""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from cruise_planner.arrays import Bools, Floats, Geometries, expand_ranges, squares_of
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import Access, Housing, People, RoadClass, RoadMap, points_along
from cruise_planner.sources.options import CountSource, JobSource
from cruise_planner.sources.tables.cells import note_count
from cruise_planner.sources.tables.counts import named_notes, read_counts
from cruise_planner.sources.tables.points import read_points

_RESIDENTS = (
    *("residents", "population", "pop", "total_population", "population_total", "total_pop", "tot_pop"),
    *("pop_total", "usual_residents", "all_ages", "inhabitants", "people", "persons", "人口", "常住人口"),
    *("人口数", "总人口", "einwohner", "habitants", "habitantes", "población", "poblacion", "população"),
    *("populacao", "moradores", "popolazione", "abitanti", "inwoners"),
)
_JOBS = (
    *("jobs", "employment", "employees", "total_jobs", "total_employment", "emp", "tot_emp", "workers"),
    *("c000", "岗位", "岗位数", "就业岗位", "就业人数", "arbeitsplätze", "beschäftigte", "emplois"),
    *("empleos", "empregos", "addetti", "banen"),
)

_CELL_M = 50.0  # homes this near each other are taken together
_BESIDE_M = 60.0  # a street has the homes that lie this near
# Of the residential streets, the share that must have buildings or land for these to show the town's homes.
_ENOUGH_MAPPED = 0.5


def read_people(source: CountSource, road_map: RoadMap, progress: Progress = UNWATCHED) -> People:
    """With no count, areas go by their size and other rows alike, and there is no head count."""
    notes: list[str] = []
    points = read_points(source, road_map.frame, road_map.roads.total_bounds, notes, progress)
    aliases = _JOBS if isinstance(source, JobSource) else _RESIDENTS
    counts = read_counts(points.fields, source, aliases, points.is_near, notes)
    note_count(notes, tr("Rows without a position skipped: {count}."), (~points.has_position).sum())
    is_far = points.has_position & ~points.is_near
    note_count(notes, tr("Rows far outside the area of the roads skipped: {count}."), is_far.sum())
    shapes = shapely.make_valid(points.shapes[points.is_near])
    if has_head_count := counts is not None:
        counts = counts[points.is_near]
    else:
        area_m2 = shapely.area(shapes)
        counts = area_m2 if area_m2.all() else np.ones(len(shapes))
        notes.append(tr("It has no count, so figures are shares and no numbers of people."))
    if not counts.any():
        message = tr("{file} has nobody in the area of the roads. Choose another file or field.")
        raise InputError(message.format(file=source.label))
    return People(shapes[counts > 0], counts[counts > 0], has_head_count, named_notes(source, notes))


def estimate_homes(road_map: RoadMap) -> People:
    housing = road_map.housing
    if housing is not None:
        if len(housing.residents):
            is_lined = np.isfinite(
                cKDTree(housing.building_xy).query(housing.street_xy, distance_upper_bound=_BESIDE_M)[0]
            )
            if (unmapped := _share(housing, ~is_lined)) <= 1 - _ENOUGH_MAPPED:
                return _in_buildings(housing, is_lined, unmapped)
        if len(housing.land) and len(housing.street_m):
            is_lined = np.zeros(len(housing.street_m), dtype=bool)
            streets = shapely.STRtree(shapely.points(housing.street_xy))
            is_lined[
                streets.query(shapely.buffer(housing.land, _BESIDE_M / 2, quad_segs=2), "contains")[1]
            ] = True
            if _share(housing, is_lined) >= _ENOUGH_MAPPED:
                return _on_land(housing, is_lined)
    if housing is not None and len(housing.street_m):
        xy, length_m = housing.street_xy, housing.street_m
    else:
        xy, length_m = _along_local_roads(road_map)
    note = tr(
        "Homes are taken to lie evenly along the local streets, as the map shows too few of them. "
        "Figures are shares; for numbers of people, add a layer of homes."
    )
    return _pooled(xy, length_m, note, has_head_count=False)


def _share(housing: Housing, streets: Bools) -> float:
    return float(housing.street_m[streets].sum() / (housing.street_m.sum() or 1))


def _in_buildings(housing: Housing, is_lined: Bools, unmapped: float) -> People:
    xy, residents = _with_other_streets(housing.building_xy, housing.residents, housing, is_lined)
    note = tr("Residents are estimated from the map's buildings: about {residents:,.0f}.")
    note = note.format(residents=float(f"{residents.sum():.2g}"))
    if unmapped >= 0.01:
        filled = tr("Streets with no homes mapped ({share:.0%}) are taken to be as crowded as the others.")
        note += " " + filled.format(share=unmapped)
    return _pooled(xy, residents, note, has_head_count=True)


def _on_land(housing: Housing, is_lined: Bools) -> People:
    xy = _cells_in(housing.land, shapely.total_bounds(shapely.multipoints(housing.street_xy)))
    # A village's outline can take in its fields, or run on past the edge of the map.
    xy = xy[np.isfinite(cKDTree(housing.street_xy).query(xy, distance_upper_bound=2 * _BESIDE_M)[0])]
    note = tr(
        "Homes are taken to lie evenly on residential land, as the map shows too few buildings. "
        "Figures are shares; for numbers of people, add a layer of homes."
    )
    return _pooled(*_with_other_streets(xy, np.ones(len(xy)), housing, is_lined), note, has_head_count=False)


def _cells_in(areas: Geometries, bounds: Floats) -> Floats:
    """The centres of the cells, each once where areas overlap."""
    boxes = np.clip(shapely.bounds(areas), np.tile(bounds[:2], 2) - _CELL_M, np.tile(bounds[2:], 2) + _CELL_M)
    first = np.floor(boxes[:, :2] / _CELL_M).astype(np.intp)
    shape = np.ceil(boxes[:, 2:] / _CELL_M).astype(np.intp) - first
    area, at = expand_ranges(np.zeros(len(areas), dtype=np.intp), shape.prod(axis=1))
    xy = (first[area] + np.column_stack(np.divmod(at, shape[area, 1])) + 0.5) * _CELL_M
    shapely.prepare(areas)
    return np.unique(xy[shapely.contains_xy(areas[area], *xy.T)], axis=0)


def _with_other_streets(
    xy: Floats, counts: Floats, housing: Housing, is_lined: Bools
) -> tuple[Floats, Floats]:
    """Mapping is often done district by district, so a street with no homes mapped has them all the same."""
    per_m = (counts.sum() or 1) / (housing.street_m[is_lined].sum() or 1)
    return np.vstack([xy, housing.street_xy[~is_lined]]), np.append(
        counts, per_m * housing.street_m[~is_lined]
    )


def _along_local_roads(road_map: RoadMap) -> tuple[Floats, Floats]:
    roads = road_map.roads
    is_street = roads["boardable"] & (roads["access"] == Access.OPEN)
    is_local = is_street & (roads["road_class"] == RoadClass.LOCAL)
    lines = np.asarray(roads.geometry[is_local if is_local.any() else is_street].array)
    xy, road = shapely.get_coordinates(lines, return_index=True)
    is_step = np.diff(road) == 0
    return points_along(xy[:-1][is_step], xy[1:][is_step])


def _pooled(xy: Floats, counts: Floats, note: str, *, has_head_count: bool) -> People:
    cell = np.unique(squares_of(xy, _CELL_M), return_inverse=True)[1]
    totals = np.bincount(cell, counts).astype(float)
    centres = np.column_stack([np.bincount(cell, counts * axis) / totals for axis in xy.T])
    return People(np.asarray(shapely.points(centres)), totals, has_head_count, (note,))
