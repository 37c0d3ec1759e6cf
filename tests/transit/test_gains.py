"""On one street with zones at 0, 2,000 and 4,000 m: 25 minutes apart on foot, and 5 by bus."""

import math
from dataclasses import replace

import numpy as np
import pytest

import cruise_planner as cp
from cruise_planner.transit.demand.travel_demand import TravelDemand
from cruise_planner.transit.ridership import share_in_service
from cruise_planner.transit.stops.placing import Stops
from tests.town import Town, at

TRIPS = [[0, 100, 10], [200, 0, 0], [0, 0, 0]]
WALKS = 2 * 114 / 80  # minutes to a stop and from one: trips begin 114 m from their zone's centre
ALL_DAY = {"start_hour": 0, "end_hour": 24}


def street_area(*, has_head_count=True, existing_service=None, **service):
    town = Town()
    town.street((-500, 0), (4500, 0), (4500, 500), (-500, 500), (-500, 0))
    service = {"commercial_speed_kmh": 24, "headway_min": 10, "layover_share": 0} | ALL_DAY | service
    request = cp.AreaRequest(
        roads=town.source(),
        drive_on="right",
        existing_service=existing_service,
        service=cp.ServiceSettings(**service),
    )
    area = cp.StudyArea(request)
    xy = np.array([area.frame.point(at(x, 0)).coords[0] for x in (0, 2000, 4000)])
    residents = np.array([50.0, 100, 0]) / (1 if has_head_count else 150)
    vars(area)["demand"] = TravelDemand(xy, xy - 150, 300, residents, np.float32(TRIPS), has_head_count)
    return area


def shuttle(area, *stops_m, **fields):
    ends = [area.locate(at(x, 0)) for x in (stops_m[0], stops_m[-1])]
    line = cp.Line.through(area, ends, closed=False, **fields)
    along_m = np.abs(np.array(stops_m, float) - stops_m[0]) * line.route.length_m / np.ptp(stops_m)
    xy = line.route.xy_at(along_m)
    return replace(line, stops=Stops(along_m, xy, xy, np.zeros(len(xy), bool), tuple(map(str, stops_m))))


def figures(area, lines, *columns):
    return cp.evaluate(area, lines).figures[list(columns)].to_numpy(float)


def near(values):
    return pytest.approx(np.array(values, float), rel=0.01, abs=0.06, nan_ok=True)


def share(bus_min, walk_min, odds=1 / 19):
    odds *= math.exp(-0.022 * (bus_min - (10 + walk_min * 4.8 / 25)))
    return odds / (1 + odds)


def test_trips_that_get_quicker_count_with_the_minutes_that_they_save():
    area = street_area()
    # 300 trips take 5 + 5 minutes for 25, and 10 take 5 + 10 for 50, and all of them walk a little.
    saved = figures(area, [shuttle(area, 0, 2000, 4000)], "trips_helped", "minutes_saved")
    assert saved == near([[310, 300 * 15 + 10 * 35 - 310 * WALKS]])


def test_a_proposal_counts_a_trip_once_and_lines_without_one_stand_alone():
    area = street_area()
    lines = [shuttle(area, 0, 2000, 4000), shuttle(area, 0, 2000, headway_min=4)]
    together = [replace(line, proposal="one") for line in lines]
    columns, often = ("trips_helped", "minutes_saved"), [300, 300 * (25 - 2 - 5 - WALKS)]
    assert figures(area, lines, *columns) == near([[310, 4850 - 310 * WALKS], often])
    assert figures(area, together, *columns) == near([[10, 350 - 10 * WALKS], often])


def test_riders_follow_the_logit_and_share_the_cost():
    area = street_area(cost_per_hour=50)
    row = figures(area, [shuttle(area, 0, 2000)], "riders_day_low", "riders_day", "riders_day_high")
    assert row == near([[300 * share(2 * (5 + WALKS) + 5, 25, odds) for odds in (1 / 57, 1 / 19, 3 / 19)]])
    ((buses, cost),) = figures(area, [shuttle(area, 0, 2000)], "vehicles", "cost_per_rider")
    assert cost == near(buses * 24 * 50 / row[0, 1])


def test_only_trips_within_the_service_hours_count():
    area = street_area(start_hour=7, end_hour=8.5)
    assert figures(area, [shuttle(area, 0, 2000)], "trips_helped") == near([[300 * (7 + 9 / 2) / 100]])
    assert share_in_service(cp.ServiceSettings(start_hour=23, end_hour=25)) == pytest.approx(0.013)


def test_a_rider_who_changes_is_one_trip_and_boards_both_lines():
    area = street_area()
    lines = [shuttle(area, 0, 2000, proposal="one"), shuttle(area, 2000, 4000, proposal="one")]
    evaluation = cp.evaluate(area, lines)
    off_board = 5 + 5 + 5 + 1.5 * WALKS  # two waits, the transfer and the walks
    short, long = share(2 * (5 + WALKS) + 5, 25), 10 * share(2 * off_board + 10, 50)
    assert evaluation.figures["minutes_saved"].sum() == near(300 * (15 - WALKS) + 10 * (40 - off_board))
    assert evaluation.figures["riders_day"].sum() == near(300 * short + long)
    first, second = (result.gains for result in evaluation.results)
    assert first.boardings == near([100 * short + long, 200 * short])
    assert first.alightings == near([200 * short, 100 * short + long])
    assert (first.load, second.load) == (near([300 * short + long, 0]), near([long, 0]))


def test_without_a_head_count_there_are_no_riders_and_loads_are_percentages():
    area = street_area(has_head_count=False)
    (result,) = cp.evaluate(area, [shuttle(area, 0, 2000)]).results
    assert math.isnan(result.figures["riders_day"])
    assert result.gains.boardings == near([100 / 3, 200 / 3])


def test_a_count_of_todays_riders_calibrates_every_line():
    area = street_area(observed_riders=150)
    lines = [shuttle(area, 0, 2000), shuttle(area, 0, 2000, role=cp.Role.TODAY)]
    assert figures(area, lines, "riders_day_low", "riders_day", "riders_day_high") == near(
        [[120, 150, 180]] * 2
    )


@pytest.mark.parametrize(("role", "riders"), [(cp.Role.TODAY, 400), (cp.Role.DRAWN, 10)])
def test_a_count_that_todays_buses_cannot_explain_is_refused(role, riders):
    area = street_area(observed_riders=riders)
    with pytest.raises(cp.InputError, match="cannot be matched"):
        cp.evaluate(area, [shuttle(area, 0, 2000, role=role)])


def loop_of_three_stops(area, headway_min):
    corners = [area.locate(at(*spot)) for spot in ((0, 0), (4000, 0), (2000, 500))]
    loop = cp.Line.through(area, corners, headway_min=headway_min)
    along_m = np.array([0.0, 2000, 4000])
    xy = loop.route.xy_at(along_m)
    return replace(loop, stops=Stops(along_m, xy, xy, np.zeros(3, bool), ("a", "b", "c")))


def test_riders_to_a_loops_first_stop_do_not_sit_out_the_layover():
    fast = street_area(commercial_speed_kmh=66, layover_share=0.5)  # 10 minutes, and 5 of rest
    per_m = 10 / 11_000
    spare_min = -0.5 - WALKS + np.array([25 - 2000 * per_m, 25 - 9000 * per_m, 50 - 4000 * per_m])
    assert figures(fast, [loop_of_three_stops(fast, 1)], "minutes_saved") == near(
        [[spare_min @ [100, 200, 10]]]
    )


def test_riders_on_a_loop_stay_on_past_its_start():
    loop = loop_of_three_stops(street_area(), 1)
    fast = street_area(commercial_speed_kmh=66)  # a lap of 11 km in 10 minutes
    (result,) = cp.evaluate(fast, [loop]).results
    per_m, off_board = 10 / 11_000, 2 * (0.5 + WALKS)
    there, back = 100 * share(off_board + 2000 * per_m, 25), 200 * share(off_board + 9000 * per_m, 25)
    far = 10 * share(off_board + 4000 * per_m, 50)
    assert result.gains.load == near([there + far, back + far, back])


def test_a_line_that_hardly_anyone_rides_is_marked():
    area = street_area(headway_min=20, start_hour=7, end_hour=7.25)
    few = street_area(headway_min=40)
    assert figures(few, [shuttle(few, 0, 2000)], "trips_helped", "helps_few").tolist() == [[0, 1]]
    shares = street_area(has_head_count=False)
    assert figures(shares, [shuttle(shares, 0, 2000)], "helps_few").tolist() == [[0]]
    # One departure, for the 1.75% of 300 trips that start in that quarter of an hour.
    assert figures(area, [shuttle(area, 0, 2000)], "trips_helped", "helps_few") == near([[5.3, 1]])
