"""What places are worth by category, and which ones a summary counts by name."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

KEY_PLACES: dict[str, frozenset[str]] = {
    "hospitals": frozenset({"hospital"}),
    "schools": frozenset({"school", "college", "university"}),
    "stations": frozenset({"station", "halt", "bus_station", "ferry_terminal", "airport"}),
}


def key_place_kinds(places: pd.DataFrame) -> NDArray[np.object_]:
    """For each place, its key in KEY_PLACES or an empty text."""
    matches = [places["category"].isin(categories).to_numpy() for categories in KEY_PLACES.values()]
    return np.array([*KEY_PLACES, ""], dtype=object).take(np.select(matches, list(range(len(matches))), -1))


def default_weights() -> dict[str, float]:
    """The weights of categories.toml. A category that is not among them is worth 1."""
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8-sig")
    return {category: float(weight) for category, weight in tomllib.loads(text).items()}
