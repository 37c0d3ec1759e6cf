"""Joins the sources of places into one table, each place once."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from cruise_planner import limits
from cruise_planner.arrays import Bools
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import Places, RoadMap
from cruise_planner.sources.options import PlaceSource
from cruise_planner.sources.places.fields import named_column
from cruise_planner.sources.places.source import SourcePlaces, read_source
from cruise_planner.sources.tables.columns import plain
from cruise_planner.sources.vector_file import find_field

# A copy of a feature gets new values in these, so they do not tell two places apart.
_ROW_NUMBERS = frozenset({"fid", "ogcfid", "objectid", "globalid", "gid", "序号"})


def read_places(sources: Sequence[PlaceSource], road_map: RoadMap, progress: Progress = UNWATCHED) -> Places:
    """The places of all sources, in the frame's metres; with no source, those that came with the roads."""
    if not sources:
        return road_map.places
    parts: list[SourcePlaces] = []
    for number, source in enumerate(sources):
        share = progress.part(number / len(sources), (number + 1) / len(sources))
        parts.append(read_source(source, road_map, share))
        if sum(len(part.table) for part in parts) > limits.MAX_PLACES:
            message = tr("With {file} there are more than the limit of {limit:,} places. Use fewer.")
            raise InputError(message.format(file=source.label, limit=limits.MAX_PLACES))
    filled = [part for part in parts if len(part.table)]
    if not filled:
        message = tr("No place with a position was found in {files}. Choose other places.")
        raise InputError(message.format(files=", ".join(source.label for source in sources)))
    for setting in ("weight_field", "category_field"):
        _check_field(sources, parts, setting)

    table = pd.concat([part.table for part in filled], ignore_index=True)
    progress.check()
    repeated = _repeats(table, filled, progress)
    notes = [
        tr("{file}: {note}").format(file=source.title or Path(source.label).name, note=note)
        for source, part in zip(sources, parts, strict=True)
        for note in part.notes
    ]
    if repeated.any():
        notes.append(tr("Duplicate places skipped: {count}.").format(count=int(repeated.sum())))
    credit = next((part.credit for part in filled if part.credit), "")
    return Places(table[~repeated].reset_index(drop=True), tuple(dict.fromkeys(notes)), credit)


def _check_field(sources: Sequence[PlaceSource], parts: list[SourcePlaces], setting: str) -> None:
    """A field that is named for several sources need only exist in one of them."""
    for name in dict.fromkeys(getattr(source, setting) for source in sources):
        named = [pair for pair in zip(sources, parts, strict=True) if getattr(pair[0], setting) == name]
        if name and not any(named_column(part.fields, name) for _, part in named):
            columns = dict.fromkeys(column for _, part in named for column in part.fields)
            find_field(columns, name, ", ".join(source.label for source, _ in named), setting=setting)


def _repeats(table: pd.DataFrame, parts: list[SourcePlaces], progress: Progress) -> Bools:
    """Same shape, name, category and weight; where there is no name, the same in every other field too."""
    geometries = table.geometry.to_numpy()
    corners = pd.Series(shapely.bounds(geometries)[:, :2] @ np.array([1, 1j]))
    shares_spot = corners.duplicated(keep=False).to_numpy()
    labels = table[["name", "category"]].to_numpy(dtype=object)
    weights = table["weight"].fillna(-1).to_numpy()
    repeated = np.zeros(len(table), dtype=bool)
    seen, start = set(), 0
    for part in parts:
        rows = np.flatnonzero(shares_spot[start : start + len(part.table)])
        telling = [column for column in part.fields if plain(column) not in _ROW_NUMBERS]
        details = part.fields.iloc[rows][telling].to_numpy(dtype=object)
        for row, detail in zip((start + rows).tolist(), details, strict=True):
            progress.check()
            name, category = labels[row]
            others = () if name else tuple(str(value).casefold() for value in detail)
            key = (shapely.normalize(geometries[row]).wkb, name.casefold(), category, weights[row], others)
            repeated[row] = key in seen
            seen.add(key)
        start += len(part.table)
    return repeated
