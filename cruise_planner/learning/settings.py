"""The parameters of Q-learning."""

from dataclasses import asdict, dataclass, replace

from cruise_planner.language import Text
from cruise_planner.settings import Settings, setting


@dataclass(frozen=True)
class LearningSettings:
    """What a learner runs with. `LearningChanges` explains each."""

    learning_rate: float
    discount: float
    greedy: float
    episodes_per_check: int
    r2_threshold: float
    max_episodes: int
    max_steps: int

    def __post_init__(self) -> None:
        LearningChanges(**asdict(self))  # which checks the ranges


@dataclass(frozen=True)
class LearningChanges(Settings):
    """What the user sets; the rest comes from the method's own defaults."""

    learning_rate: float | None = setting(
        None,
        Text("Learning rate"),
        within=(0.001, 1),
        step=0.05,
        help=Text("How far one step moves a Q-value."),
    )
    # Per move under the paper's method, per 100 m otherwise.
    discount: float | None = setting(
        None,
        Text("Discount"),
        within=(0, 1),
        step=0.05,
        help=Text("Nearer to 1, learning looks further ahead."),
    )
    greedy: float | None = setting(
        None,
        Text("Greedy share"),
        within=(0, 1),
        step=0.05,
        help=Text("The chance of taking the best turn and not a random one."),
    )
    episodes_per_check: int | None = setting(
        None,
        Text("Episodes per check"),
        within=(1, 100_000),
        step=50,
        help=Text("Trial drives between two comparisons of the Q-table."),
    )
    r2_threshold: float | None = setting(
        None,
        Text("R² threshold"),
        within=(0, 1),
        step=0.01,
        help=Text("Learning stops when two Q-tables in a row agree this well."),
    )
    max_episodes: int | None = setting(
        None,
        Text("Episode limit"),
        within=(1, 10_000_000),
        step=1000,
        help=Text("Learning stops here at the latest."),
    )
    max_steps: int | None = setting(
        None,
        Text("Step limit"),
        within=(1, 100_000),
        step=10,
        help=Text("The most segments in one trial drive."),
    )

    def applied_to(self, defaults: LearningSettings) -> LearningSettings:
        return replace(defaults, **{name: value for name, value in asdict(self).items() if value is not None})


PAPER_LEARNING = LearningSettings(0.8, 0.8, 0.8, 50, 0.95, 20_000, 500)
ROUTE_LEARNING = LearningSettings(1.0, 0.93, 0.2, 1000, 0.9999, 2_000_000, 20)
# A move has one outcome, so there is no noise for a lower rate to average out; and any discount would
# favour many short moves over the shortest way.
PATH_LEARNING = LearningSettings(1.0, 1.0, 0.8, 2000, 1 - 1e-12, 2_000_000, 100)
PICKUP_LEARNING = LearningSettings(1.0, 1.0, 0.2, 20_000, 1 - 1e-7, 2_000_000, 24)  # two steps a booking
