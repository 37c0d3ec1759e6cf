"""The parameters of Q-learning."""

from dataclasses import asdict, dataclass, replace

from cruise_planner.checks import check_count, check_number
from cruise_planner.language import tr


@dataclass(frozen=True)
class LearningSettings:
    learning_rate: float
    discount: float  # per move under the paper's method, per 100 m otherwise
    greedy: float  # the chance of taking the best move in place of a random one
    episodes_per_check: int
    r2_threshold: float
    max_episodes: int
    max_steps: int  # of one episode

    def __post_init__(self) -> None:
        at = "learning"
        check_number(self.learning_rate, 0.001, 1, name=tr("The learning rate"), setting=at)
        check_number(self.discount, 0, 1, name=tr("The discount"), setting=at)
        check_number(self.greedy, 0, 1, name=tr("The greedy share"), setting=at)
        check_count(self.episodes_per_check, 1, 100_000, name=tr("Episodes per check"), setting=at)
        check_number(self.r2_threshold, 0, 1, name=tr("The R² threshold"), setting=at)
        check_count(self.max_episodes, 1, 10_000_000, name=tr("The episode limit"), setting=at)
        check_count(self.max_steps, 1, 100_000, name=tr("The step limit"), setting=at)


PAPER_LEARNING = LearningSettings(0.8, 0.8, 0.8, 50, 0.95, 20_000, 500)
ROUTE_LEARNING = LearningSettings(1.0, 0.93, 0.2, 1000, 0.9999, 2_000_000, 20)


@dataclass(frozen=True)
class LearningChanges:
    """What the user sets; the rest comes from the method's own defaults."""

    learning_rate: float | None = None
    discount: float | None = None
    greedy: float | None = None
    episodes_per_check: int | None = None
    r2_threshold: float | None = None
    max_episodes: int | None = None
    max_steps: int | None = None

    def applied_to(self, defaults: LearningSettings) -> LearningSettings:
        return replace(defaults, **{name: value for name, value in asdict(self).items() if value is not None})
