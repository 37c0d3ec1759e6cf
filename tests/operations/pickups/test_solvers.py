import sys
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations, product
from types import SimpleNamespace

import numpy as np
import pytest

from cruise_planner.errors import CancelledError, InputError, MissingPackageError
from cruise_planner.learning.settings import PICKUP_LEARNING
from cruise_planner.operations.pickups import Problem, Tour, make_environment, process
from cruise_planner.operations.pickups.problem import Timing
from cruise_planner.operations.pickups.reinsertion import reinsert
from cruise_planner.operations.pickups.rides import Rides, timetable
from cruise_planner.operations.pickups.solving import solve
from cruise_planner.progress import Progress


def on_a_plane(bookings, seed=0):
    rng = np.random.default_rng(seed)
    xy = rng.uniform(0, 5000, (bookings + 1, 2))
    return Problem.from_distances(np.linalg.norm(xy[:, None] - xy, axis=2), rng.integers(1, 5, bookings), 10)


def timed(problem, longest_ride_s):
    """At a metre a second, with 10 s at each call and no windows."""
    each = np.ones(len(problem.passengers))
    windows = (np.outer(each, [-np.inf, np.inf]) for _ in range(2))
    return replace(
        problem, timing=Timing(problem.distance_m.round(), 10 * each, *windows, longest_ride_s * each)
    )


def like_roads(seed):
    """Two ways out, two bookings with a choice of calls, distances that differ by direction, some gaps."""
    rng, booking_of = np.random.default_rng(seed), np.array([-1, -1, 0, 0, 1, 2, 3, 3, 4])
    distances = rng.integers(100, 2000, (9, 9)).astype(float)
    distances[2:, 2:][rng.random((7, 7)) < 0.15] = np.inf
    return Problem(distances, booking_of, rng.integers(1, 5, 5), int(rng.integers(4, 12)))


def brute_force(problem):
    def best_tour(group):
        if problem.passengers[list(group)].sum() > problem.seats:
            return np.inf
        return min(
            problem.length_m([Tour(way_out, calls)])
            for order in permutations(group)
            for calls in product(*(np.flatnonzero(problem.booking_of == booking) for booking in order))
            for way_out in range(problem.ways_out)
        )

    @cache
    def best(left):
        groups = ((left[0], *more) for size in range(len(left)) for more in combinations(left[1:], size))
        return min((best_tour(g) + best(tuple(b for b in left if b not in g)) for g in groups), default=0)

    return best(tuple(range(len(problem.passengers))))


def check_serves_all(problem, tours):
    served = [problem.booking_of[list(tour.calls)] for tour in tours]
    assert sorted(np.concatenate(served)) == list(range(len(problem.passengers)))
    assert max(problem.passengers[bookings].sum() for bookings in served) <= problem.seats


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration", "pyvrp", "insertion"])
@pytest.mark.parametrize("seed", range(8))
def test_solvers_agree_with_brute_force(method, seed):
    if method == "pyvrp":
        pytest.importorskip("pyvrp")
    problem = like_roads(seed)
    tours = solve(problem, method, steps=1000).tours
    check_serves_all(problem, tours)
    assert problem.length_m(tours) == pytest.approx(brute_force(problem), rel=0.01 * (method == "insertion"))


def test_the_learner_is_within_two_percent_at_eight_bookings():
    problem = on_a_plane(8)
    tours = solve(problem, "q-learning").tours
    check_serves_all(problem, tours)
    assert problem.length_m(tours) <= 1.02 * problem.length_m(solve(problem).tours)


def test_a_learner_cut_short_serves_all_and_shows_its_gap():
    problem = on_a_plane(6)
    solution = solve(problem, "q-learning", learning=replace(PICKUP_LEARNING, max_episodes=1))
    check_serves_all(problem, solution.tours)
    assert solution.gap == pytest.approx(problem.length_m(solution.tours) / brute_force(problem) - 1)
    assert solution.gap > 0


def test_the_default_is_exact_when_small_and_pyvrp_otherwise(monkeypatch):
    pytest.importorskip("pyvrp")
    assert solve(on_a_plane(5)).method == "value-iteration"
    assert solve(on_a_plane(13), steps=10).method == "pyvrp"
    monkeypatch.setattr(process, "MAX_TABULAR_MOVES", 100)
    assert solve(on_a_plane(5), steps=10).method == "insertion"
    with pytest.raises(InputError, match="too many ways"):
        solve(on_a_plane(5), "value-iteration")


def test_exact_methods_state_their_limit():
    with pytest.raises(InputError, match="up to 12 bookings, not 13"):
        solve(on_a_plane(13), "policy-iteration")


def test_without_the_optional_packages_any_problem_is_still_solved(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyvrp", None)
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    check_serves_all(on_a_plane(5), solve(on_a_plane(5)).tours)
    check_serves_all(on_a_plane(13), solve(on_a_plane(13), steps=100).tours)
    with pytest.raises(MissingPackageError, match="pyvrp"):
        solve(on_a_plane(13), "pyvrp")
    with pytest.raises(MissingPackageError, match="gymnasium"):
        make_environment(on_a_plane(5))


@pytest.mark.parametrize("method", ["pyvrp", "insertion"])
def test_the_search_repeats_with_its_seed_and_can_be_cancelled(method):
    if method == "pyvrp":
        pytest.importorskip("pyvrp")
    problem = on_a_plane(40)
    assert solve(problem, method, steps=50, seed=3).tours == solve(problem, method, steps=50, seed=3).tours

    class Impatient:
        fraction = 0

        def show(self, fraction, _stage):
            self.fraction = fraction

        def is_cancelled(self):
            return self.fraction > 0.001

    with pytest.raises(CancelledError):
        solve(problem, method, steps=100_000, progress=Progress(Impatient()))


def test_the_first_tours_keep_to_one_part_of_town_each_and_are_told():
    xy = np.array([0, 1000, -1001, 1002, -1003])
    problem, stages = Problem.from_distances(np.abs(xy[:, None] - xy), [1] * 4, 2), []
    watcher = SimpleNamespace(show=lambda _, stage: stages.append(stage), is_cancelled=bool)
    solve(problem, "insertion", steps=8, progress=Progress(watcher))
    assert "So far: 2, of 4.0 km" in stages[-1]


def test_a_bus_that_ends_empty_drives_on_to_the_next_tour():
    xy, each = np.array([0, 100, 300, 500, 200, 400, 600]), np.ones(3)
    apart, open_s = np.abs(xy[:, None] - xy).astype(float), np.outer(each, [-np.inf, np.inf])
    lone = [Tour(0, (3, 6)), Tour(0, (1, 4)), Tour(0, (2, 5))]
    for longest_s, tours in ((1200, [(1, 4, 2, 5, 3, 6)]), (1000, [(1, 4, 2, 5)])):
        timing = Timing(apart, 0 * each, open_s, open_s, 100 * each, longest_s)
        problem = Problem(apart, np.array([-1, 0, 1, 2, 0, 1, 2]), np.ones(3, int), 1, timing, 3)
        assert [tour.calls for tour in reinsert(Rides(problem), lone, 0, 0)] == tours


def test_the_way_to_the_depot_and_back_in_a_break_is_counted():
    """The two far rides in one tour and the two near ones in another would be 3,000 m, but for the break."""
    xy, each = np.array([0, *[1000, 1000, 500, 500] * 2]), np.ones(4)
    apart, times_s = np.abs(xy[:, None] - xy).astype(float), np.outer([0, 6000, 0, 3000], [1.0, 1.0])
    timing = Timing(apart, 0 * each, times_s, times_s, 100 * each)
    problem = Problem(apart, np.array([-1, *range(4), *range(4)]), np.ones(4, int), 1, timing, 4)
    assert problem.length_m(solve(problem).tours) == 4000


def test_a_booking_larger_than_the_bus_is_named():
    with pytest.raises(InputError, match="Booking 2"):
        Problem.from_distances(np.ones((3, 3)), [1, 11], 10)


@pytest.mark.parametrize(
    ("earliest", "latest", "times"),
    [
        ([-np.inf, -np.inf], [np.inf, np.inf], [0, 100, 210, 320]),
        ([1000, 1500], [2000, 2000], [1290, 1390, 1500, 1610]),
        ([1000, 1500], [1100, 2000], [1000, 1100, 1500, 1610]),
        ([-np.inf, -np.inf], [np.inf, 2000], [1790, 1890, 2000, 2110]),
    ],
)
def test_a_bus_waits_at_the_depot_and_not_on_the_road(earliest, latest, times):
    problem = timed(Problem.from_distances(np.full((3, 3), 100), [1, 1], 2), np.inf)
    problem.timing.pickup_s[:] = np.transpose([earliest, latest])
    assert timetable(Rides(problem).schedule(Tour(0, (1, 2))))[0].tolist() == times


@pytest.mark.parametrize("method", ["best", "q-learning", "pyvrp", "insertion"])
def test_every_method_keeps_the_longest_ride(method):
    if method == "pyvrp":
        pytest.importorskip("pyvrp")
    free = replace(on_a_plane(5), seats=50)
    limits_s = free.distance_m[1:, 0].round() + 1500

    def excess_s(tour):
        legs_s = free.distance_m[tour.positions[1:-1], tour.positions[2:]].round() + 10
        return (legs_s[::-1].cumsum()[::-1] - 10 - limits_s[np.array(tour.calls) - 1]).max()

    assert max(map(excess_s, solve(free).tours)) > 0
    solution = solve(
        timed(free, limits_s), method, steps=400, learning=replace(PICKUP_LEARNING, max_episodes=50)
    )
    check_serves_all(free, solution.tours)
    assert max(map(excess_s, solution.tours)) <= 0
    assert len(solution.tours) < 5
    assert solution.is_mended == (method == "q-learning")


@pytest.fixture
def checker():
    return pytest.importorskip("gymnasium.utils.env_checker")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("problem", [on_a_plane(5), like_roads(0), on_a_plane(100)])
def test_the_environment_passes_check_env(checker, problem):
    assert checker.check_env(make_environment(problem), skip_render_check=True) is None


@pytest.mark.usefixtures("checker")
def test_the_environment_has_the_published_faults_mended():
    environment = make_environment(Problem.from_distances([[0, 1, 2], [3, 0, 4], [5, 6, 0]], [3, 2], 4))
    _, info = environment.reset()
    assert info["action_mask"].tolist() == [0, 1, 1]  # no waiting at the depot
    seen, reward, _, _, info = environment.step(1)
    assert (reward, seen["seats_left"], seen["served"].tolist()) == (-1, 1, [1, 0])
    assert info["action_mask"].tolist() == [1, 0, 0]  # the second booking does not fit
    seen, reward, *_ = environment.step(0)
    assert (reward, seen["seats_left"]) == (-3, 4)
    assert [environment.step(action)[1:3] for action in (2, 0)] == [(-2, False), (-5, True)]


@pytest.mark.usefixtures("checker")
def test_an_agent_that_ignores_the_mask_pays_for_real_tours():
    problem = like_roads(1)
    environment, total, is_over = make_environment(problem), 0, False
    environment.reset()
    environment.action_space.seed(0)
    while not is_over:
        _, reward, is_over, *_ = environment.step(environment.action_space.sample())
        total += reward
    check_serves_all(problem, environment.tours)
    assert -total == problem.length_m(environment.tours)
