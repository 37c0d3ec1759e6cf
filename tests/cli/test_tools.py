import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

import cruise_planner as cp
from cruise_planner.cli import main
from cruise_planner.settings import settings_of, stored_names
from cruise_planner.tools.toolbox import TOOLS
from tests import grid_town
from tests.grid_town import DEPOT_TEXT, junction, quick_arguments, spot

QUICK = ("--effort", "quick", "--scheme", "demand", "--max-episodes", 50)
REQUESTS = {
    "plan": (cp.PlanRequest, cp.ServiceSettings, cp.PlaceSource, cp.RoadSource, cp.FeedSettings),
    "score": (cp.ScoreRequest, cp.ServiceSettings, cp.PlaceSource, cp.RoadSource, cp.FeedSettings),
    "path": (cp.PathRequest, cp.Vehicle, cp.Edits, cp.LearningChanges),
    "pickups": (cp.PickupsRequest, cp.BookingSource, cp.LearningChanges),
    "refuel": (cp.RefuelRequest, cp.Tank, cp.StationSource),
}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return grid_town.write_town(tmp_path_factory.mktemp("town"))


@pytest.fixture(scope="module")
def extras(tmp_path_factory):
    return grid_town.write_extras(tmp_path_factory.mktemp("extras"))


@pytest.fixture(scope="module")
def saved(town, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "saved.gpkg"
    assert main(quick_arguments(town.osm, path, "--scheme", "express")) == 0
    return path


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exit_code(*arguments):
    return main(list(map(str, arguments)))


def result_of(*arguments):
    assert exit_code(*arguments, "-o", "out.gpkg") == 0
    plan = cp.read_plan("out.gpkg")
    # These are the names that are guarded before the work.
    [tool] = [tool for tool in TOOLS if tool.name == plan.command]
    guarded = tool.layers(cp.from_record(plan.settings, tool.request))
    left_out_if_empty = {"calibration", "existing_lines", "gains", "key_trips", "proposals"}
    left_out_if_empty |= {"backdrop_water", "backdrop_lines", "backdrop_districts"}
    if plan.command == "refuel":  # only a route from a plan has streets
        left_out_if_empty.add("backdrop")
    assert guarded - left_out_if_empty <= plan.layers.keys() <= guarded
    return plan


def printed_rows(capsys):
    return [line.split() for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("name", REQUESTS)
def test_no_field_of_a_request_is_left_out(name):
    from_the_source = {"data", "title", "origin"}
    for kind in REQUESTS[name]:
        assert stored_names(kind).keys() - from_the_source == settings_of(kind).keys()


def test_a_line_keeps_to_its_terminal_its_vias_and_its_fleet(town):
    vias = ("--via", spot(3, 0.5), "--via", spot(1, 3.5), "--via-in-order")
    fleet = ("--buses", 2, "--headway-min", 20, "--cost-per-km", 2)
    plan = result_of("plan", town.osm, "--depot", DEPOT_TEXT, "--end", spot(3.5, 4), *vias, *fleet, *QUICK)
    [route] = plan.routes.itertuples()
    assert route.geometry.coords[-1] == pytest.approx(junction(3.5, 4), abs=1e-5)
    assert plan.settings["via"] == [list(junction(3, 0.5)), list(junction(1, 3.5))]
    assert route.vehicles <= 2
    assert route.cycle_min == 20 * route.vehicles
    assert route.cost_year == pytest.approx(2 * route.revenue_km_year, rel=1e-3)


def test_todays_line_opposites_and_a_sweep_are_all_compared(town, extras, capsys):
    today = ("--today", extras.lines, "--today-line", "Ring", "--existing-service", extras.lines)
    more = ("--max-minutes", 14, "--sweep", "9,11", "--routes", 2, "--both-directions", "--map", "map.png")
    plan = result_of("plan", town.osm, "--depot", DEPOT_TEXT, *today, *more, *QUICK)
    assert list(plan.routes["name"].dropna()) == ["ring"]
    assert set(plan.routes["method"]) == {"best", "opposite", "matched"}
    assert set(plan.layers["sweep"]["budget"]) == {9, 11, 14}
    printed = capsys.readouterr().out
    assert all(
        text in printed for text in ("demand 2", ", opposite", "ring", "Places newly served", "Budget")
    )
    assert "Weight" not in printed


def test_several_of_todays_lines_get_a_table_of_their_own(town, extras, capsys):
    result_of("plan", town.osm, "--depot", DEPOT_TEXT, "--max-km", 3, "--today", extras.lines, *QUICK)
    rows = printed_rows(capsys)
    assert " ".join(rows[0]) == "Route demand All 2 lines (today)"
    assert [row[:2] for row in rows if row[:1] in (["ring"], ["wrong"])] == [["ring", "2"], ["wrong", "3"]]


def test_given_weights_join_the_headline(town, capsys):
    grid_town.pois().assign(people=10).to_csv("people.csv", index=False)
    weights = ("--pois", "people.csv", "--poi-weight-field", "people")
    plan = result_of("plan", town.osm, "--depot", DEPOT_TEXT, "--max-km", 3, *weights, *QUICK)
    people = str(10 * plan.routes["pois_walk"].item())
    assert ["Weight", "within", "a", "walk", people] in printed_rows(capsys)


def test_the_demo_takes_another_kind_of_budget():
    assert result_of("demo", "--max-minutes", 12, *QUICK).routes["run_min"].item() <= 12


def test_an_exported_gpx_is_scored_as_the_route_that_it_holds(town):
    planned = result_of("plan", town.osm, "--depot", DEPOT_TEXT, "--max-km", 3, "--gpx", "r.gpx", *QUICK)
    scored = result_of("score", town.osm, "r.gpx", "--scheme", "demand", "--overwrite")
    assert scored.routes["length_m"].item() == pytest.approx(planned.routes["length_m"].item(), abs=1)
    assert scored.routes["illegal_moves"].item() == 0


def test_an_unknown_road_class_stops_the_run_until_it_is_mapped(capsys):
    grid_town.roads().assign(road_class="Z9").to_file("streets.gpkg")
    words = ["path", "streets.gpkg", "--from", spot(3, 2.5), "--to", spot(2, 2.5)]
    assert main([*words, "-o", "refused.gpkg"]) == 2
    assert 'unknown classes: "Z9"' in capsys.readouterr().err
    plan = result_of(*words, "--road-class", "Z9=arterial")
    assert set(plan.layers["route_steps"]["road_class"]) == {"arterial"}


def test_every_export_is_written_and_the_feeds_notes_are_shown(town, tmp_path, capsys):
    files = {"--gtfs": "f.zip", "--report": "r.html", "--spreadsheet": "t.xlsx", "--gpx": "r.gpx"}
    more = [part for pair in files.items() for part in pair]
    assert main(quick_arguments(town.osm, "p.gpkg", *more, "--agency-name", "Town Buses")) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"p.gpkg", *files.values()}
    assert b"Town Buses" in zipfile.ZipFile("f.zip").read("agency.txt")
    assert "America/New_York, is a guess" in capsys.readouterr().out


@pytest.mark.parametrize("failing", ["outputs.gpx.write_gpx", "tools.runner.write_plan"])
def test_an_interruption_while_saving_leaves_no_file(town, tmp_path, monkeypatch, failing):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"cruise_planner.{failing}", interrupt)
    assert main(quick_arguments(town.osm, "p.gpkg", "--report", "r.html", "--gpx", "r.gpx")) == 130
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--gpx", "r.gpx", "--export-route", "2"], "this plan's own: 1."),
        (["--gtfs", "f.zip", "--crs", "local"], "on a local grid"),
        (["--pois", "mine.csv", "--spreadsheet", "mine.csv", "--overwrite"], "is also an input"),
        (["--spreadsheet", "mine.csv"], "already exists"),
    ],
)
def test_a_bad_export_is_found_before_the_search(tmp_path, monkeypatch, capsys, more, cause):
    never = replace(TOOLS[0], compute=lambda *_: pytest.fail("It searched."))
    monkeypatch.setattr("cruise_planner.cli.commands.TOOLS", [never])
    grid_town.roads().to_crs(32619).to_file("roads.gpkg")
    (tmp_path / "mine.csv").write_text("mine")
    assert main(quick_arguments("roads.gpkg", "p.gpkg", *more)) == 2
    assert cause in capsys.readouterr().err


def test_export_writes_the_chosen_route_of_a_saved_plan(saved):
    assert exit_code("export", saved, "--gtfs", "f.zip", "--export-route", 2, "--map", "m.png") == 0
    routes = zipfile.ZipFile("f.zip").read("routes.txt")
    assert b"express" in routes
    assert b"demand" not in routes


@pytest.mark.parametrize(
    ("more", "cause"),
    [([], "at least one file"), (["--report", "r.html", "--chart", "c.png"], "cannot be made")],
)
def test_export_writes_all_or_nothing(saved, tmp_path, capsys, more, cause):
    assert exit_code("export", saved, *more) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_score_gives_a_row_to_each_line_with_its_illegal_moves(town, extras, capsys):
    plan = result_of("score", town.osm, extras.lines, "--report", "r.html", "--map", "m.png")
    assert set(plan.layers["illegal_moves"]["kind"]) == {"wrong_way"}
    assert {row[0]: row[-1] for row in printed_rows(capsys)[2:4]} == {"ring": "0", "wrong": "1"}


def test_path_goes_round_a_one_way_street(town, capsys):
    plan = result_of("path", town.osm, "--from", spot(3, 2.5), "--to", spot(2, 2.5), "--gpx", "p.gpx")
    [path] = plan.routes.itertuples()
    assert path.length_m == pytest.approx(247 + 222, abs=3)
    assert printed_rows(capsys)[2][:2] == ["Path", "0.47"]


def test_path_joins_a_garage_to_a_saved_route(town, saved):
    plan = result_of("path", town.osm, "--from", spot(4, 3.5), "--route", saved, "--route-id", 2)
    assert list(plan.routes["kind"]) == ["pull_out", "pull_in"]


def test_pickups_fit_the_seats_and_name_who_is_left(town, extras, capsys):
    plan = result_of(
        "pickups", town.osm, extras.bookings, "--depot", DEPOT_TEXT, "--seats", 4, "--gpx", "t.gpx"
    )
    assert list(plan.routes["passengers"]) == [3, 3]
    printed = capsys.readouterr().out
    assert "Club" in printed
    assert ["In", "all", "2", "6"] in [line.split()[:4] for line in printed.splitlines()]


def test_bookings_may_be_one_passenger_each(town, extras):
    seats = ("--seats", 4, "--one-passenger-each")
    plan = result_of("pickups", town.osm, extras.bookings, "--depot", DEPOT_TEXT, *seats)
    assert plan.routes["passengers"].sum() == 3


def test_refuel_buys_at_the_cheap_station_of_a_route_and_draws_the_tank(extras, tmp_path):
    tank = ("--tank-size", 20, "--use-per-km", 1, "--unit", "kwh", "--chart", "tank.png")
    plan = result_of("refuel", extras.stations, "--route", extras.lines, "--route-id", 1, "--laps", 10, *tank)
    assert set(plan.layers["purchases"]["name"]) == {"Cheap"}
    assert set(plan.layers["purchases"]["unit"]) == {"kWh"}
    assert (tmp_path / "tank.png").read_bytes().startswith(b"\x89PNG")


def test_refuel_takes_a_plain_table(extras, capsys):
    result_of("refuel", extras.uses, "--tank-size", 60)
    assert ["exact", "1", "36.0", "54.00", "6.0", "0.0"] in printed_rows(capsys)


def test_trained_weights_serve_the_learned_method(extras, capsys):
    pytest.importorskip("torch")
    assert exit_code("train-refuel", "--updates", 2, "--expert-episodes", 1, "-o", "w.npz") == 0
    plan = result_of("refuel", extras.uses, "--tank-size", 60, "--method", "learned", "--weights", "w.npz")
    assert list(plan.layers["refuelling"]["method"]) == ["learned", "exact"]
    assert "Gap to the best" in capsys.readouterr().out


def test_no_command_writes_over_its_own_input(town, saved, extras, capsys):
    for arguments in (
        ("score", town.osm, saved),
        ("path", town.osm, "--from", DEPOT_TEXT, "--route", saved),
        ("pickups", town.osm, saved, "--depot", DEPOT_TEXT, "--seats", 4),
        ("refuel", extras.stations, "--route", saved, "--tank-size", 9, "--use-per-km", 1),
    ):
        assert exit_code(*arguments, "-o", saved, "--overwrite") == 2
        assert "is also an input" in capsys.readouterr().err


def test_the_main_job_runs_without_the_optional_packages(town, tmp_path, pytestconfig):
    script = (
        "import sys; sys.modules.update(pyvrp=None, gymnasium=None, torch=None)\n"
        "import cruise_planner as cp; from cruise_planner.cli import main\n"
        "[getattr(cp, name) for name in cp.__all__]\n"
        f"print(main(sys.argv[1:]), main(['train-refuel', '-o', {str(tmp_path / 'w.npz')!r}]))"
    )
    command = [sys.executable, "-c", script, *quick_arguments(town.osm, tmp_path / "p.gpkg")]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True)
    assert done.stdout.endswith("0 2\n")
    assert "torch is not installed" in done.stderr
