"""What places are worth by category, and which ones a summary counts by name."""

import tomllib
from pathlib import Path

KEY_PLACES: dict[str, frozenset[str]] = {
    "hospitals": frozenset({"hospital"}),
    "schools": frozenset({"school", "college", "university"}),
    "stations": frozenset({"station", "halt", "bus_station", "ferry_terminal"}),
}


def default_weights() -> dict[str, float]:
    """The weights of categories.toml. A category that is not among them is worth 1."""
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8-sig")
    return {category: float(weight) for category, weight in tomllib.loads(text).items()}
