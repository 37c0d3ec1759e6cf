from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from cruise_planner.network.walking import WalkingNetwork
from cruise_planner.progress import UNWATCHED
from cruise_planner.sources.model import Walkways, place_table
from cruise_planner.transit.demand import pieces
from cruise_planner.transit.demand.catchments import Catchments

BOUNDS = np.array([-2000.0, -2000, 2000, 2000])
RING = shapely.Point(0, 0).buffer(900).difference(shapely.box(0, -200, 400, 200))


def cut(shapes, bounds=BOUNDS, **columns):
    return pieces.cut_into_pieces(place_table(shapes, **columns), bounds, UNWATCHED)


@pytest.mark.parametrize(
    ("shape", "west"),
    [
        (RING, RING.intersection(shapely.box(-900, -900, 0, 900)).area / RING.area),
        (shapely.MultiPolygon([shapely.box(-20, 0, -10, 10), shapely.box(100, 0, 130, 10)]), 0.25),
        (shapely.LineString([(-300, 0), (700, 0)]), 0.3),
        (shapely.MultiPoint([(-5, 0), (50, 0), (90, 0), (200, 0)]), 0.25),
        (shapely.GeometryCollection([shapely.box(10, 0, 90, 90), shapely.LineString([(-90, 0), (0, 0)])]), 0),
    ],
)
def test_a_count_is_shared_out_evenly_over_its_shape(shape, west):
    points, shares = cut([shape], weight=100.0)
    share = shares.toarray()[:, 0]
    assert share.sum() == pytest.approx(1)
    assert share[shapely.get_x(points) < 0].sum() == pytest.approx(west, abs=0.002)


@pytest.mark.parametrize("columns", [{}, {"weight": 100.0, "category": "hospital"}])
def test_a_site_stays_whole(columns):
    assert cut([RING], **columns)[0].tolist() == [RING]


def test_the_bounds_move_no_piece():
    few, _ = cut([RING], np.array([-130.0, -70, 333, 801]), weight=1.0)
    assert set(few) < set(cut([RING], weight=1.0)[0])


def test_pieces_grow_rather_than_pass_their_limit(monkeypatch):
    monkeypatch.setattr(pieces, "MOST_PIECES", 100)
    points, shares = cut([RING], weight=1.0)
    assert len(points) <= 100
    assert shares.sum() == pytest.approx(1)


def test_a_crowd_shares_a_piece_and_a_few_neighbours_do_not():
    crowd = shapely.points(np.random.default_rng(0).uniform(1, 4, (500, 2)))
    points, shares = cut([*crowd, shapely.Point(101, 1), shapely.Point(102, 1)])
    assert len(points) == 3
    assert shares.sum(axis=1).tolist() == [500, 1, 1]


@pytest.mark.parametrize("reach_m", [0, 150])
def test_pieces_are_found_across_the_bands_that_have_a_tree_each(monkeypatch, reach_m):
    monkeypatch.setattr(pieces, "_PIECES_PER_TREE", 7)
    rng = np.random.default_rng(0)
    shapes = [RING, *shapely.points(rng.uniform(-2000, 2000, (100, 2)))]
    town = pieces.Pieces.of(place_table(shapes), BOUNDS)
    lines = shapely.linestrings(rng.uniform(-2000, 2000, (20, 1, 2)) + rng.uniform(-300, 300, (20, 2, 2)))
    line, piece = town.query(lines, reach_m)
    expected = np.argwhere(shapely.distance(lines[:, None], town.shapes) <= reach_m)
    assert len(expected) > 0
    assert line.tolist() == expected[:, 0].tolist()
    assert np.column_stack([line, piece])[np.lexsort((piece, line))].tolist() == expected.tolist()


def test_a_stop_at_a_point_or_inside_a_site_reaches_it_however_far_the_ways_are():
    ways = Walkways(np.array([[0.0, -1900], [300, -1900]]), np.array([[0, 1]]))
    town = pieces.Pieces.of(place_table([RING, shapely.Point(1500, 10), shapely.Point(1500, 20)]), BOUNDS)
    catchments = Catchments(WalkingNetwork(SimpleNamespace(walkways=ways)), town)
    walks_m = catchments.walks_m(np.array([[-400.0, 0], [1500, 20]]), 400)
    assert np.transpose(walks_m.nonzero()).tolist() == [[0, 0], [1, 2]]
