"""Choosing and naming an option, and what is said of it."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cruise_planner as cp
from cruise_planner.cli import main
from cruise_planner.design.request import DemandRequest
from cruise_planner.outputs.figures import figures_of, key_trip_table
from cruise_planner.outputs.lettering import shortened, width_of, wrapped
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.gains import key_times
from cruise_planner.outputs.report.route_pages import route_details, stop_map
from cruise_planner.outputs.statement import Statement
from cruise_planner.transit.metrics import named
from tests.transit.served_builder import ring, served_plan

PARTS = (
    "warnings",
    "course",
    "streets_and_stops",
    "standing",
    "reach",
    "gains",
    "costs",
    "against_today",
    "doubts",
)


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    """Routes 1 and 2 run together, and the loop 3 alone saves more."""
    drives, schemes = ("w a b", "c d a", "a b c d a"), ["pair", "pair", "ring"]
    made = served_plan(
        ring("Ring"), tmp_path_factory.mktemp("town"), *drives, scheme=schemes, cost_per_hour=50
    )
    totals = made.layers["proposals"].assign(minutes_saved=[100.0, 200.0])
    return changed(replace(made, layers=made.layers | {"proposals": totals}), minutes_saved=200.0)


def changed(plan, **figures):
    """Those of the loop."""
    routes = plan.routes.copy()
    for key, value in figures.items():
        routes.loc[2, key] = value
    return replace(plan, layers=plan.layers | {"routes": routes.assign(head_count=routes["head_count"][2])})


def said(plan):
    statement = Statement(Proposal.of(plan))
    return " ".join(sentence for part in PARTS for sentence in getattr(statement, part)())


def test_the_option_that_saves_most_time_leads_and_the_ground_is_given(plan):
    proposal = Proposal.of(plan)
    assert [(one.name, one.route_ids) for one in proposal.options] == [
        ("Loop via East", [3]),
        ("2 routes via Ring and West", [1, 2]),
    ]
    assert "No choice has been made yet" in said(plan)
    assert "it saves the most travel time" in said(plan)
    assert "None of the others saves more" in said(cp.propose(changed(plan, minutes_saved=100.0), 3))


@pytest.mark.parametrize("wanted", [2, "1", " PAIR "])
def test_any_route_or_the_scheme_chooses_a_whole_option_and_a_better_one_is_owned_up_to(plan, wanted):
    chosen = cp.propose(plan, wanted, "Town\nlink")
    assert (chosen.proposed, chosen.routes["name"][:2].tolist()) == ((1, 2), ["Town link 1", "Town link 2"])
    assert "It was chosen from 2 options. Another, Loop via East, saves more travel time." in said(chosen)
    assert cp.propose(chosen, name="Link").routes["name"][:2].tolist() == ["Link 1", "Link 2"]


def test_an_unknown_option_is_refused_with_those_that_there_are(plan):
    with pytest.raises(cp.InputError, match="1, 2, 3, ring, pair"):
        cp.propose(plan, "express")


def test_an_unknown_option_is_refused_before_the_roads_are_read(tmp_path, capsys):
    asked = ["plan", "none.osm", "--depot", "9,50", "--max-km", "3", "--propose", "ridres"]
    assert main([*asked, "-o", str(tmp_path / "a.gpkg")]) == 2
    assert "demand, riders" in capsys.readouterr().err


def test_the_command_line_stores_the_choice_and_exports_only_the_proposal(plan, tmp_path):
    saved, feed, report = (str(tmp_path / name) for name in ("plan.gpkg", "feed.zip", "report.html"))
    cp.write_plan(plan, saved)
    choice = ["--propose", "pair", "--proposal-name", "<i>Link"]
    assert main(["export", saved, *choice, "-o", saved, "--overwrite"]) == 0
    assert main(["export", saved, "--gtfs", feed, "--report", report]) == 0
    with zipfile.ZipFile(feed) as archive:
        names = pd.read_csv(archive.open("routes.txt"))["route_long_name"].tolist()
    assert names == ["<i>Link 1", "<i>Link 2"]
    page = Path(report).read_text(encoding="utf-8")
    assert "<h1>&lt;i&gt;Link</h1>" in page
    headings = re.sub("<[^>]*>", "", "".join(re.findall("<thead>.*?</thead>", page)))
    assert "Loop via East" in headings
    assert not re.search(r"\bpair\b|\bring\b", headings)


def test_the_choice_follows_its_routes_through_an_edit(plan):
    editor = cp.Editor(cp.propose(plan, "ring", "Circle"), cp.from_record(plan.settings, DemandRequest))
    editor.delete(1)
    editor.rename(2, "Orbit")
    edited = editor.plan()
    assert (edited.proposed, edited.proposal_name) == ((2,), "Orbit")
    editor.delete(2)
    assert editor.plan().proposed == ()


PEOPLE = {"head_count": True, "residents_walk": 12_345, "homes_share_walk": 0.25, "trips_helped": 4321.0}
PEOPLE |= {"saved_per_trip_min": 3.4, "riders_day": 90, "riders_day_low": 31, "riders_day_high": 268}
PEOPLE |= {"helps_few": False, "cost_per_rider": 2.5}


@pytest.mark.parametrize(
    ("figures", "true", "false"),
    [
        (
            PEOPLE,
            ["About 12,000 people", "25% of those", "4,300 trips a day", "31 to 270", "2.50 a ride"],
            "Hardly",
        ),
        (
            {"trips_helped": 640.0, "saved_per_trip_min": 2.0},
            ["640 in 10,000", "cannot be estimated"],
            "trips a day",
        ),
        (
            PEOPLE | {"riders_day": 0.1, "riders_day_low": 0, "riders_day_high": 0.3, "helps_few": True},
            ["Hardly anyone gains", "At most one or two"],
            "a ride,",
        ),
        (
            PEOPLE | {"homes_share_walk": 0.001, "trips_helped": 0.0},
            ["under 1%", "next to no trips"],
            "made on it",
        ),
        ({"homes_share_walk": 0.0, "pois_walk": 0}, ["No homes lie", "No shop, school"], "It brings"),
        (
            {"cost_year": np.nan, "vehicles": 1, "vehicles_slower": 2},
            ["no price", "one bus.", "needs 2"],
            "that costs",
        ),
        ({"repeated_m": 900.0}, ["out and back"], "go round"),
        ({"repeated_m": 700.0}, ["go round"], "out and back"),
        ({"illegal_moves": 2}, ["Spots to check: 2", "against walking alone"], "in addition"),
    ],
)
def test_each_sentence_fits_its_figures(plan, figures, true, false):
    text = said(changed(plan, **figures))
    assert [part for part in true if part not in text] == []
    assert false not in text
    assert not re.search(r"\b(nan|inf|None)\b|[{}]", text)


def test_journeys_that_get_slower_are_told_as_well(plan):
    names = {"from_name": ["A", "B"], "to_name": ["B", "A"], "from_id": [1, 2], "to_id": [2, 1]}
    trips = pd.DataFrame({"proposal_id": 3, **names, "today_min": [30.4, 9.0], "proposal_min": [12.0, 15.0]})
    text = said(replace(plan, layers=plan.layers | {"key_trips": trips}))
    assert "quicker: 1 of 2. Slower: 1." in text
    assert "gain is from A to B: 12 min, against 30 min" in text
    assert "loss is from B to A: 15 min, against 9 min" in text


def test_the_sentences_follow_miles(plan):
    text = said(plan.shown_in("imperial"))
    assert "a loop of 2.0 mi" in text
    assert not re.search(r"\d k?m\b", text)


def test_a_plan_of_format_1_is_described_without_the_figures_that_it_lacks():
    text = said(cp.read_plan(Path(__file__).parents[1] / "stored/plan-v1.gpkg"))
    assert "It is a loop of" in text
    assert "holds no travel times" in text
    assert "quicker" not in text


@pytest.mark.parametrize(
    "text", ["WWW " * 40, "数据来源：开放街图的贡献者。" * 9, "https://example.org/" + "a" * 200]
)
def test_text_is_fitted_to_its_room_in_any_script(text):
    lines = wrapped(text, 200, 10)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(width_of(line, 10) for line in [*lines, shortened(text, 200, 10)]) <= 200
    assert [line[-1] for line in wrapped(text, 200, 10, 2)[1:]] == ["…"]


def test_a_copy_with_the_choice_has_every_layer(tmp_path):
    old = Path(__file__).parents[1] / "stored" / "plan-v1.gpkg"
    assert main(["export", str(old), "--propose", "1", "-o", str(tmp_path / "copy.gpkg")]) == 0
    layers = cp.read_plan(tmp_path / "copy.gpkg").layers
    assert "segments" in layers
    assert layers.keys() == cp.read_plan(old).layers.keys()


def test_a_journey_that_was_deleted_from_the_key_trips_is_left_blank(plan):
    ends = [(1, 2), (2, 1), (1, 3)]
    rows = [(3, a, b, "ABC"[a - 1], "ABC"[b - 1], 20.0, 10.0 + a) for a, b in ends]
    columns = ["proposal_id", "from_id", "to_id", "from_name", "to_name", "today_min", "proposal_min"]
    thinned = replace(plan, layers=plan.layers | {"key_trips": pd.DataFrame(rows, columns=columns)})
    assert key_trip_table(thinned, {3: "Ring"})[1:] == [
        ["A – B", "20 / 20", "11 / 12"],
        ["A – C", "20 / –", "11 / –"],
    ]
    (section,) = key_times(Proposal.of(thinned))
    assert ["".join(row.itertext()) for row in section.findall(".//tbody/tr")] == [
        "AB2011−92012−8",
        "AC2011−9",
    ]


def test_a_last_bus_after_midnight_is_given_by_the_clock(tmp_path):
    night = served_plan(ring(), tmp_path, "a b c d a", headways="Sat 22:00-03:00 every 30")
    assert "every 30 min between 22:00 and 02:30, Sat." in said(night)


def test_a_line_is_said_to_come_back_by_a_way_that_was_not_planned(plan):
    for sentence in ("Buses run in both directions.", "Its streets have not been planned."):
        assert sentence in said(cp.propose(plan, "pair"))
        assert sentence not in said(plan)


def test_the_turns_and_the_stops_are_each_printed_as_one_block(plan):
    (page,) = route_details(Proposal.of(plan))
    (block,) = page.findall(".//div[@class='whole']")
    assert (block[0].text, len(block.findall(".//tbody/tr"))) == ("Turn by turn", 4)
    (block,) = stop_map(Proposal.of(plan).routes[0]).findall("div[@class='whole']")
    assert (len(block.findall(".//tbody/tr")), block[-1].text[:11]) == (
        plan.routes["stops"][2],
        "* New stop.",
    )


def test_a_score_for_trips_is_shown_in_whole_minutes(plan):
    rows = pd.DataFrame({"score": [1.23456, 480863.912], "score_pois": [1.5, np.nan]})
    assert figures_of(plan, rows, named("score"))["score"].texts == ["1.235", "480,864 min"]
