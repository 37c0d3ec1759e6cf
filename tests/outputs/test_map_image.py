from dataclasses import replace

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from matplotlib.text import Text

from cruise_planner.errors import InputError
from cruise_planner.outputs.drawing import HALO, _rendered
from cruise_planner.outputs.map_image import _picture, write_map
from cruise_planner.outputs.route_looks import COLOURS
from tests.outputs.plan_builder import small_plan
from tests.transit.served_builder import ring, served_plan


def test_each_scheme_is_drawn_in_its_own_panel_and_colour_whatever_its_name(tmp_path):
    write_map(small_plan([r"$\cost$ <b>", "快线"]), tmp_path / "地图.png")
    panels = np.array_split(imread(tmp_path / "地图.png")[..., :3], 2, axis=1)
    pixels = [
        [np.isclose(p, to_rgb(colour), atol=0.01).all(axis=2).sum() for colour in COLOURS[:2]] for p in panels
    ]
    assert pixels[0][1] == pixels[1][0] == 0
    assert min(pixels[0][0], pixels[1][1]) > 3000


def test_four_schemes_are_laid_out_two_by_two(tmp_path):
    write_map(small_plan(["a", "b", "c", "d"]), tmp_path / "map.png")
    halves = np.array_split(imread(tmp_path / "map.png")[..., :3], 2)
    quarters = [quarter for half in halves for quarter in np.array_split(half, 2, axis=1)]
    for quarter, colour in zip(quarters, COLOURS, strict=False):
        assert np.isclose(quarter, to_rgb(colour), atol=0.01).all(axis=2).sum() > 3000


def test_an_existing_image_is_not_replaced_unasked(tmp_path):
    (tmp_path / "map.png").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_map(small_plan(), tmp_path / "map.png")
    assert (tmp_path / "map.png").read_text() == "mine"


def test_no_text_runs_off_the_picture_or_its_map(tmp_path):
    plan = served_plan(ring("W" * 25), tmp_path, "a b c d a", scheme="环线" * 40)
    figure = _picture(replace(plan, credits=("数据来源：开放街图的贡献者" * 12, "WWW " * 60)))
    _rendered(figure, format="raw")
    for text in filter(Text.get_text, figure.findobj(Text)):
        room = text.axes.bbox if text.get_gid() == HALO else figure.bbox
        assert all(room.contains(*corner) for corner in text.get_window_extent().corners()), text
