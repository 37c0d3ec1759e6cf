"""The names that a simulation's request, tables and styles share."""

from cruise_planner.language import Text

FIXED, CRUISE, ON_DEMAND = MODES = ("fixed", "cruise", "on-demand")
MODE_TITLES = {FIXED: Text("Fixed route"), CRUISE: Text("Cruise"), ON_DEMAND: Text("On demand")}
IDLE_TITLES = {
    "wait": Text("Waits where it is"),
    "loop": Text("Cruises the route"),
    "learned": Text("Cruises by the Q-table"),
}
IDLE_POLICIES = tuple(IDLE_TITLES)
MOST_BUSES = 500
