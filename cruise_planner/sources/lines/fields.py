"""Which field of a layer holds what."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from cruise_planner.language import tr
from cruise_planner.sources.lines.values import as_code, convert
from cruise_planner.sources.options import NO_FIELD, RoadSource
from cruise_planner.sources.vector_file import find_field

# Likeliest first, as `plain_name` spells them. Some are cut to a shapefile's ten letters.
_KNOWN_NAMES = {
    "class_field": """highway fclass roadclass roadcl rdclass mtfcc functionalclass funcclass funclass fsystem
        functclass roadclassification roadfunction streetclass stclass classification class majorroad roadtype
        rdtype hierarchy 道路等级 道路类型 道路级别 等级 dldj category type 类型""",
    "oneway_field": """oneway onewaydir onewaycode isoneway dirtravel traveldir traveldirection trafficdir
        trafdir trafficdirection trafficflow directionality direction flowdir
        单行 单行道 单向 通行方向 方向 dir""",
    "name_field": """name fullname fullna streetfullname roadname street streetname stname rdname name1 label
        道路名称 路名 名称""",
    "speed_field": """maxspeed speedlimit speedlimitkmh speedlimitmph speedlimi speedlim spdlimit postedspeed
        speedkmh speedkph speedmph speed kph mph 限速""",
    "lanes_field": "lanes numlanes nlanes lanecount nolanes nbrlanes numberoflanes throughlanes 车道数",
    "access_field": "busaccess busallowed busesallowed busok nobus nobuses busclosed closedtobuses 公交通行",
    "width_field": "roadwidth widthm widthft roadwidthm roadwidthft rdwidth width 路宽 道路宽度 宽度",
    "level_field": "layer level zlevel zlev gradelevel 层级",
}
_COMPASS = {"n", "s", "e", "w", "ne", "nw", "se", "sw", "north", "south", "east", "west"}
_STREET_SUFFIXES = ["st", "rd", "ave", "av", "avenue", "dr", "drive", "blvd", "ct", "crescent"]
_OTHER_TAG = re.compile(r'"([^"]+)"=>"((?:[^"\\]|\\.)*)"')
_OTHER_KEYS = re.compile(r"oneway|access|bus|psv|motor|vehicle|max|lanes|junction|bridge|tunnel|layer|area")


def plain_name(field: str) -> str:
    return re.sub(r"[\W_]", "", field).casefold()


def first_named(columns: Iterable[Any], names: str) -> str | None:
    """The column with the earliest of these names."""
    by_name = {plain_name(str(column)): str(column) for column in reversed(list(columns))}
    return next((by_name[name] for name in names.split() if name in by_name), None)


def guess_fields(columns: Iterable[Any]) -> dict[str, str | None]:
    """For each of RoadSource's field settings, the column that its name suggests."""
    columns = list(columns)
    guesses = {setting: first_named(columns, names) for setting, names in _KNOWN_NAMES.items()}
    if guesses["class_field"] == "highway" and guesses["width_field"] == "width":
        guesses["width_field"] = None  # in OpenStreetMap the limit is maxwidth
    return guesses


def choose_fields(layer: pd.DataFrame, source: RoadSource, notes: list[str]) -> dict[str, str | None]:
    """The fields that the user named, and guesses for the rest."""
    named = {
        setting: getattr(source, setting) for setting in _KNOWN_NAMES if getattr(source, setting) is not None
    }
    chosen = {
        setting: None if name == NO_FIELD else find_field(layer.columns, name, source.label, setting=setting)
        for setting, name in named.items()
    }
    taken = {*chosen.values(), *_false_friends(layer)}
    guesses = guess_fields(column for column in layer.columns if column not in taken)
    used = [
        f'{purpose} "{guesses[setting]}"'
        for setting, purpose in purposes().items()
        if setting not in chosen and guesses[setting]
    ]
    if used:
        notes.append(tr("Fields guessed from their names: {fields}.").format(fields=", ".join(used)))
    return guesses | chosen


def purposes() -> dict[str, str]:
    return {
        "class_field": tr("road class"),
        "oneway_field": tr("one-way"),
        "name_field": tr("road name"),
        "speed_field": tr("speed limit"),
        "lanes_field": tr("lanes"),
        "access_field": tr("bus access"),
        "width_field": tr("width"),
        "level_field": tr("level"),
    }


def with_other_tags(layer: pd.DataFrame) -> pd.DataFrame:
    """QGIS and GDAL pack most OpenStreetMap tags, the one-way tag among them, into one field."""
    if "other_tags" not in layer:
        return layer
    tags = convert(
        layer["other_tags"],
        lambda text: {key: value for key, value in _OTHER_TAG.findall(str(text)) if _OTHER_KEYS.match(key)},
    )
    unpacked = pd.DataFrame(tags.tolist(), index=layer.index)
    return layer.join(unpacked.drop(columns=layer.columns, errors="ignore"))


def _false_friends(layer: pd.DataFrame) -> list[str]:
    """Fields whose values show that they do not hold what their name suggests."""
    friends = []
    for column in layer.columns:
        name = plain_name(column)
        if name in ("dir", "direction"):  # the N of "N Main St"
            codes = set(convert(layer[column], as_code)) - {""}
            if codes <= _COMPASS and codes != {"n"}:
                friends.append(column)
        elif name.endswith("type"):  # the Ave of "Park Ave", beside which Trail is a street too
            if convert(layer[column], as_code).isin(_STREET_SUFFIXES).any():
                friends.append(column)
        elif name in _KNOWN_NAMES["level_field"].split():  # a drawing's layer, or a road's rank
            codes_by_row = convert(layer[column], as_code)
            shares = codes_by_row.value_counts(normalize=True)
            has_ground = codes_by_row.isin(["", "0"]).any() or len(shares) <= 2 or shares.max() >= 0.8
            if not has_ground or not any(re.fullmatch(r"-?\d", code) for code in shares.index):
                friends.append(column)
    return friends
