from pathlib import Path

import numpy as np
import pytest

from cruise_planner.errors import CancelledError, InputError
from cruise_planner.operations.refuel.process import Actions, held_out_runs
from cruise_planner.operations.refuel.settings import BODIES, TrainingSettings
from cruise_planner.progress import Progress
from cruise_planner.sources.options import Source
from cruise_planner.tools.refuel.steps import plan_refuelling, train_refuelling
from tests.operations.refuel.builder import in_table

torch = pytest.importorskip("torch")
pytest.importorskip("gymnasium")

from cruise_planner.operations.refuel.q_network import load_weights, save_weights  # noqa: E402
from cruise_planner.operations.refuel.training import ReplayBuffer, train  # noqa: E402

BRIEF = TrainingSettings(updates=20, expert_episodes=1)
TABLE = "use,price\n40,2\n35,1\n50,3\n"


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    path = tmp_path_factory.mktemp("learner") / "weights.npz"
    train_refuelling(BRIEF, path)
    return path


@pytest.mark.parametrize("body", BODIES)
def test_a_short_training_beats_no_training_and_the_simple_rules(body):
    runs = [Actions(case) for case in held_out_runs(20)]

    def cost(purchases):
        return sum(actions.run.cost(purchases(actions)) / actions.run.tank.size for actions in runs)

    trained = train(TrainingSettings(body=body, updates=400 if body == "dense" else 800, expert_episodes=10))
    untrained = train(TrainingSettings(body=body, updates=1, expert_episodes=0))
    rules = [lambda a, end=end: a.play(lambda _, __, safe: np.flatnonzero(safe)[end]) for end in (0, -1)]
    assert cost(trained.purchases) < 0.92 * min(map(cost, [untrained.purchases, *rules]))


def test_a_seed_repeats_a_training_and_leaves_the_callers_random_numbers_alone(weights, tmp_path):
    before = torch.get_rng_state()
    train_refuelling(BRIEF, tmp_path / "again.npz")
    assert (tmp_path / "again.npz").read_bytes() == weights.read_bytes()
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("body", BODIES)
def test_saved_weights_give_the_same_values(body, tmp_path):
    network, seen = train(TrainingSettings(body=body, updates=2, expert_episodes=0)), torch.ones(1, 209)
    save_weights(network, tmp_path / "w.npz")
    assert torch.equal(load_weights(tmp_path / "w.npz")(seen), network(seen))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": np.array(2)}, "format version 2"),
        ({"head.0.bias": np.array([{}], dtype=object)}, "damaged"),
        ({"head.0.bias": np.zeros(3)}, "damaged"),
        ({"head.4.bias": np.full(6, np.nan)}, "damaged"),
        ({"body_name": np.array("other")}, "damaged"),
        ({"padding": np.zeros(2 * 2**20)}, "damaged"),
    ],
)
def test_foreign_weights_are_refused(weights, tmp_path, change, message):
    with np.load(weights) as file:
        np.savez_compressed(tmp_path / "other.npz", **dict(file) | change)
    with pytest.raises(InputError, match=message):
        load_weights(tmp_path / "other.npz")


def test_weights_of_format_1_give_the_values_that_they_gave_when_stored():
    network = load_weights(Path(__file__).parents[2] / "stored" / "weights-v1.npz")
    values = network(torch.full((1, 209), 0.5)).tolist()[0]
    assert values == pytest.approx([0.004559, -0.162688, -0.083425, -0.107170, -0.162921], abs=1e-5)


def test_cut_off_weights_are_refused(weights, tmp_path):
    (tmp_path / "cut.npz").write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        load_weights(tmp_path / "cut.npz")


def test_a_cancelled_training_leaves_no_file(tmp_path):
    class Watcher:
        fraction = 0

        def show(self, fraction, stage):
            self.fraction = fraction

        def is_cancelled(self):
            return self.fraction > 0.5

    with pytest.raises(CancelledError):
        train_refuelling(BRIEF, tmp_path / "w.npz", progress=Progress(Watcher()))
    assert not list(tmp_path.iterdir())


def test_the_learners_plan_shows_its_gap_to_the_exact_answer(weights, tmp_path):
    plan = plan_refuelling(in_table(tmp_path, TABLE, method="learned", weights=Source(weights)))
    learned, exact = plan.layers["refuelling"].itertuples()
    assert (learned.method, exact.method, exact.cost, learned.shortfall) == ("learned", "exact", 125, 0)
    assert learned.cost == pytest.approx(plan.layers["purchases"]["cost"].sum(), abs=1e-3)
    assert learned.gap == pytest.approx(learned.cost / 125 - 1, abs=1e-4)
    assert f"({learned.cost / 125 - 1:+.1%})" in plan.notes[-1]


def test_the_learner_drives_runs_longer_than_it_can_see(weights, tmp_path):
    plan = plan_refuelling(in_table(tmp_path, TABLE, laps=50, method="learned", weights=Source(weights)))
    assert len(plan.layers["tank_levels"]) == 152
    assert plan.layers["tank_levels"]["level_before"].min() >= 10


def test_a_run_that_five_actions_cannot_finish_is_refused(weights, tmp_path):
    # Only 60 to 65 at the first station leave room for the minimum at the second; quarters give 52.5 or 70.
    tank = {"min_purchase": 60, "final_level": 10}
    request = in_table(tmp_path, "use,price\n55,1\n80,1\n", tank, method="learned", weights=Source(weights))
    with pytest.raises(InputError, match="Choose the exact method"):
        plan_refuelling(request)


def test_a_full_replay_buffer_forgets_its_oldest_steps():
    replay = ReplayBuffer(3)
    for reward in range(5):
        replay.add(0, 0, reward, 0, True, True)
    assert set(replay.sample(50, np.random.default_rng(0)).reward) == {2, 3, 4}
