import pytest

from tests.tools.simulate.event_log import faults_of
from tests.tools.simulate.simulated import KMH, Scored
from tests.town import FRAME, random_town

SIZE, SEATS, WAIT_MIN = 5, 3, 12
RIM = [
    *((i, 0) for i in range(4)),
    *((4, j) for j in range(4)),
    *((i, 4) for i in range(4, 0, -1)),
    *((0, j) for j in range(4, -1, -1)),
]


def simulated(seed, corners, **settings):
    """A random town's simulation, and a check of any layers against that town."""
    town = random_town(seed, SIZE, 400)
    for road in town.roads.values():
        road["road_class"] = max(road["road_class"], 1)  # a motorway has a speed of its own
    streets = [
        (town.nodes[a], town.nodes[b])
        for ends, road in town.roads.items()
        for a, b in (ends, ends[::-1])[: 1 + road["backward"]]
    ]
    inner = [town.nodes[chr(0x100 + i * SIZE + j)] for i in (1, 2, 3) for j in (1, 2, 3)]
    turns = [[a, b, d] for a, b in streets for c, d in streets if b == c and a != d and b in inner]
    banned = turns[seed::9]
    way = [town.nodes[chr(0x100 + i * SIZE + j)] for i, j in corners]
    scored = Scored(town, way, banned, end_hour=8.5, turn_delay_factor=seed % 2)
    result = scored.simulate(
        requests_per_hour=40, seats=SEATS, max_wait_minutes=WAIT_MIN, seed=seed, **settings
    )
    limits = {"kmh": KMH, "seats": SEATS, "wait_min": WAIT_MIN}
    return result.layers, lambda layers, **more: faults_of(
        layers, FRAME.crs, streets, banned, **limits | more
    )


@pytest.mark.parametrize(
    ("seed", "corners", "settings"),
    [(1, RIM[:9], {"idle": "loop"}), (2, RIM, {"idle": "learned", "buses": 2}), (3, RIM, {"buses": 9})],
    ids=["line", "few buses", "many buses"],
)
def test_no_seat_promise_or_travel_time_is_broken(seed, corners, settings):
    layers, faults = simulated(seed, corners, **settings)
    assert faults(layers) == []
    assert (layers["modes"]["served"] > 15).all()


def test_the_check_finds_what_is_broken():
    layers, faults = simulated(0, RIM)
    assert faults(layers) == []
    rides, routes = layers["rides"], layers["routes"]
    broken = layers | {
        "rides": rides.assign(boarded_s=rides["boarded_s"] + 45, max_ride_min=1),
        "routes": routes.set_geometry(routes.reverse()),
    }
    found = " ".join(faults(broken, kmh=KMH - 1, seats=1, wait_min=5))
    for words in ("too fast", "than seats", "too late", "too long", "does not stand", "wrong way"):
        assert words in found
