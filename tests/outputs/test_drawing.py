import io
from xml.etree.ElementTree import fromstring, tostring

import pytest
import shapely
from matplotlib.image import imread

from cruise_planner.outputs.drawing import HALO, draw_shapes, new_figure, png, svg
from cruise_planner.outputs.markup import tag

ODD = '$\\frac$ <b>1.25 & "长安街"'


def square_axes():
    axes = new_figure(100, 100).add_axes((0, 0, 1, 1), xlim=(0, 100), ylim=(0, 100))
    axes.set_axis_off()
    return axes


def ink(axes):
    return imread(io.BytesIO(png(axes.figure, 1)))[..., 0] < 0.5


def test_a_name_stays_one_text_in_svg_which_links_to_nothing():
    axes = square_axes()
    axes.text(50, 50, ODD)
    axes.plot([0, 100], [0, 100])
    drawn = fromstring(tostring(svg(axes.figure, ODD, "map")))
    assert [text.text for text in drawn.iter("text")] == [ODD] == [drawn.get("aria-label")]
    assert not {key for part in drawn.iter() for key in part.attrib} & {"id", "href", "clip-path"}


def test_a_halo_lies_under_its_text_in_any_renderer():
    axes = square_axes()
    axes.text(50, 50, "200 m", gid=HALO)
    under, over = svg(axes.figure, "", "map").iter("text")
    assert under.attrib == over.attrib | {"class": HALO}
    assert (under.text, over.text, over.get("class")) == ("200 m", "200 m", None)


def test_a_hole_stays_open_whichever_way_its_ring_runs():
    axes = square_axes()
    shell, hole = shapely.box(10, 10, 90, 90).exterior, shapely.box(40, 40, 60, 60).exterior
    draw_shapes(axes, shapely.Polygon(shell, [hole]), fill="#000")
    assert ink(axes)[50, [20, 50]].tolist() == [True, False]


@pytest.mark.parametrize(
    ("name", "is_shown"), [("Rue Émile", True), ("\U00013000 Way", False), ("شارع", False)]
)
def test_an_image_leaves_out_a_street_name_that_it_would_garble(name, is_shown):
    axes = square_axes()
    axes.text(10, 50, name, size=14, gid=HALO)
    assert ink(axes).any() == is_shown


def test_text_keeps_its_place_between_elements():
    page = tag("p", "a<", [tag("b", "b"), ["c", "d"]], class_='"')
    assert tostring(page, "unicode", "html") == '<p class="&quot;">a&lt;<b>b</b>cd</p>'
