"""Tours that collect booked passengers and bring them to the depot."""

from typing import TYPE_CHECKING

from cruise_planner.language import tr
from cruise_planner.operations.pickups.problem import Problem, Tour
from cruise_planner.packages import require

if TYPE_CHECKING:
    from cruise_planner.operations.pickups.environment import PickupsEnv

__all__ = ["Problem", "Tour", "make_environment"]


def make_environment(problem: Problem) -> "PickupsEnv":
    """The decision process of a problem, as a Gymnasium environment."""
    require("gymnasium", tr("the learning environments"))
    from cruise_planner.operations.pickups.environment import PickupsEnv

    return PickupsEnv(problem)
