"""Road classes of any scheme, as the OpenStreetMap kind of road that a bus treats alike."""

import re
from collections.abc import Iterable
from typing import Any

from cruise_planner.sources.lines.fields import plain_name
from cruise_planner.sources.lines.values import as_code
from cruise_planner.sources.model import Access, RoadClass
from cruise_planner.sources.osm.road_tags import read_road

KIND_OF_CHOICE = {
    "expressway": "trunk",
    "arterial": "primary",
    "secondary": "secondary",
    "local": "residential",
    "closed": "road",
}
CLASS_CHOICES = tuple(KIND_OF_CHOICE)

_MAIN_KINDS = ("motorway", "trunk", "primary", "secondary", "tertiary")
OSM_KINDS = {
    *_MAIN_KINDS,
    *(f"{kind}_link" for kind in _MAIN_KINDS),
    *("unclassified", "residential", "busway", "service", "living_street", "pedestrian", "track"),
    *("footway", "path", "steps", "cycleway", "bridleway", "corridor", "platform", "bus_guideway"),
    *("construction", "proposed", "raceway"),
}

# The first that matches decides, so "private local road" is private and "minor arterial" an arterial.
_WORDS = {
    "construction": r"propos|planned|construction|unbuilt|paper street|abandon|vacated|规划|在建",
    "steps": r"\bsteps?\b|stair|台阶|阶梯",
    "footway": r"\bfoot|walk|\bpath|\btrails?\b|\bbike|cycle|bridle|ferry|\brail"
    r"|non.?motor|人行|步道|自行车|非机动车|铁路|轮渡",
    "pedestrian": r"pedestrian|步行",
    "track": r"\btrack|4wd|resource|\bwinter|机耕",
    "service": r"alley|laneway|driveway|parking|private|strata|\bservice\b|restricted|内部",
    "busway": r"busway|transitway|rapid transit|公交专用",
    "motorway_link": r"\bramps?\b|slip road|匝道",
    "motorway": r"motorway|freeway|interstate|autobahn|高速",
    "trunk": r"expressway|trunk|快速",
    "primary": r"(?<!secondary )arterial|primary|principal|^major( road| street)?$|^a road"
    r"|^(state |provincial |national )?highway$|主干|国道|省道|一级",
    "secondary": r"collector|secondary|tertiary|distributor|^b road|次干|县道|二级",
    "residential": r"local|residential|^minor|neighbou?rhood|unclassified|^street$|roundabout"
    r"|支路|乡道|村道|三级|四级|环岛",
}
_MTFCC = {
    "s1100": "motorway",
    "s1200": "primary",
    "s1400": "residential",
    "s1500": "track",
    "s1630": "motorway_link",
    "s1640": "residential",  # a frontage road, which is public
    "s1720": "steps",
    **dict.fromkeys(("s1730", "s1740", "s1750", "s1780"), "service"),
    **dict.fromkeys(("s1710", "s1810", "s1820", "s1830"), "footway"),
}
_FEDERAL = dict(
    zip(
        "1234567",
        ["motorway", "trunk", "primary", "primary", "secondary", "secondary", "residential"],
        strict=True,
    )
)
# Numbers and letters mean something only in a field whose scheme is known.
_CODES_BY_FIELD = {
    "fsystem": _FEDERAL,
    "majorroad": {"0": "residential", "1": "primary", "2": "secondary"},
    "fclass": {"unknown": "road"},
    "highway": {"road": "road"},
}


def guess_classes(field: str, values: Iterable[Any]) -> dict[str, str | None]:
    """For each value, as text, one of CLASS_CHOICES, or None where the user must say."""
    return {str(value): choice_of(kind_of(field, as_code(value))) for value in values}


def kind_of(field: str, code: str) -> str | None:
    """Of several classes in one value, the least fit for a bus."""
    kinds = [_one_kind(plain_name(field), part.strip()) for part in code.split(";")]
    return None if None in kinds else max(map(str, kinds), key=_unfitness)


def choice_of(kind: str | None) -> str | None:
    if kind is None:
        return None
    rules = read_road({"highway": kind})
    return RoadClass(rules.road_class).name.lower() if rules and rules.access == Access.OPEN else "closed"


def _one_kind(field: str, code: str) -> str | None:
    if code in OSM_KINDS:
        return code
    known = {"": "residential"} | KIND_OF_CHOICE | _MTFCC | _CODES_BY_FIELD.get(field, {})
    words = code.replace("_", " ")
    return known.get(code) or next((kind for kind, cue in _WORDS.items() if re.search(cue, words)), None)


def _unfitness(kind: str) -> tuple[int, int]:
    rules = read_road({"highway": kind})
    return (rules.access, rules.road_class) if rules else (len(Access), 0)
