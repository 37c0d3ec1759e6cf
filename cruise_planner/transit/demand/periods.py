"""How much each category of place matters at each time of day."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

Period = Literal["all-day", "peak", "midday", "evening", "weekend"]


@cache
def period_factors(period: Period) -> Mapping[str, float]:
    """The factors of periods.toml. A category that is not among them keeps its weight."""
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8-sig")
    return dict(tomllib.loads(text).get(period, {}))
