"""The parameters of training."""

from dataclasses import dataclass
from typing import Literal, get_args

from cruise_planner.checks import check_choice, check_count
from cruise_planner.language import tr

Body = Literal["dense", "convolutional"]
BODIES: tuple[Body, ...] = get_args(Body)


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    body: Body = "dense"
    updates: int = 50_000  # of the weights; a count and not a time, so that a seed repeats a training
    expert_episodes: int = 200  # played by the five-action optimum
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice(self.body, BODIES, name=tr("The network's body"), setting="body")
        check_count(self.updates, 1, 10_000_000, name=tr("The number of updates"), setting="updates")
        name = tr("The number of expert episodes")
        check_count(self.expert_episodes, 0, 100_000, name=name, setting="expert_episodes")
        check_count(self.seed, 0, 2**31 - 1, name=tr("The seed"), setting="seed")
