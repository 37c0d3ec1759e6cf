"""What a layer's fields mean for a bus.

The fields are put into OpenStreetMap's terms, so that one set of rules serves every source.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cruise_planner.arrays import Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.lines import classes, codes, measures
from cruise_planner.sources.lines.fields import choose_fields, first_named, plain_name, with_other_tags
from cruise_planner.sources.lines.values import as_code, as_text, checked_mapping, convert, listed
from cruise_planner.sources.model import ROAD_DEFAULTS, SIZE_LIMITS, Access
from cruise_planner.sources.options import RoadSource
from cruise_planner.sources.osm.road_tags import read_road

_TAG_STEMS = {
    *("access", "vehicle", "motor_vehicle", "psv", "bus", "busway", "motorroad", "area", "oneway", "lanes"),
    *("maxlength", "maxwidth", "maxheight", "maxweight"),
}


@dataclass(frozen=True, eq=False)
class Attributes:
    """`table` has a row for each feature: the road table's columns, `is_road` and what joining needs."""

    table: pd.DataFrame
    doubts: list[tuple[Ints, str]]  # rows with a code that was not understood, and what to say of them


def read_attributes(
    layer: pd.DataFrame,
    source: RoadSource,
    notes: list[str],
    progress: Progress,
    *,
    survey: bool,
    directed: bool,
) -> Attributes:
    """In a `directed` layer each row is one direction of travel. A `survey` closes what would stop a run."""
    in_feet = "foot" in layer.crs.axis_info[0].unit_name.lower()
    layer = with_other_tags(layer)
    reading = _Reading(layer, source, choose_fields(layer, source, notes), notes, survey, progress)
    heights, has_heights = measures.heights(layer, reading.fields["level_field"])
    tags = reading.osm_tags()
    tags["highway"] = reading.kinds()
    tags["oneway"] = reading.one_way_tags(directed)
    if (opened := reading.bus_tags()) is not None:
        tags["bus"] = opened.where(opened != "", tags.get("bus", ""))
    tags["lanes"] = reading.codes("lanes_field")
    tags["tunnel"] = np.where(heights.pop("tunnel"), "yes", "")
    tags["junction"] = np.where(
        measures.is_roundabout(layer, reading.fields["class_field"]), "roundabout", ""
    )

    table = reading.rules(tags).join(heights)
    if directed:
        table["backward"] &= table["bus_lane_backward"] & (tags["oneway"] == "yes")
        reading.closed.append(np.flatnonzero(~table["forward"] & ~table["backward"]))
    table["motorway"] = tags["highway"] == "motorway"
    table["hidden_bridges"] = table["motorway"] & (not has_heights and not reading.is_osm)
    table["speed_limit_kmh"] = reading.speeds_kmh(in_feet)
    table["max_width_m"] = np.fmin(table["max_width_m"], reading.widths_m(in_feet))
    table["source_id"] = np.arange(len(layer))
    if name_field := reading.fields["name_field"]:
        table["name"] = convert(layer[name_field], as_text)
    for rows in reading.closed:
        table.loc[rows, "access"] = int(Access.CLOSED)
    return Attributes(table, reading.doubts)


@dataclass
class _Reading:
    layer: pd.DataFrame
    source: RoadSource
    fields: dict[str, str | None]
    notes: list[str]
    survey: bool
    progress: Progress
    doubts: list[tuple[Ints, str]] = field(default_factory=list)
    closed: list[Ints] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.scheme = plain_name(self.fields["class_field"] or "")
        self.class_codes = self.codes("class_field")
        self.is_osm = self.scheme in ("highway", "fclass") and any(
            part in classes.OSM_KINDS for code in self.class_codes.unique() for part in code.split(";")
        )

    def codes(self, setting: str) -> pd.Series:
        self.progress.check()
        name = self.fields[setting]
        return convert(self.layer[name], as_code) if name else pd.Series("", self.layer.index, dtype=object)

    def osm_tags(self) -> pd.DataFrame:
        """The tags that no field setting covers."""
        tags = pd.DataFrame(index=self.layer.index)
        unused = [name for name in self.layer.columns if name not in self.fields.values()]
        if self.is_osm:
            for name in unused:
                if name.partition(":")[0] in _TAG_STEMS:
                    self.progress.check()
                    tags[name] = convert(self.layer[name], as_code)
        elif self.source.access_field is None and (name := first_named(unused, "access")):
            is_private = convert(self.layer[name], as_code).isin(["private", "no", "closed"])
            tags["access"] = np.where(is_private, "private", "")
            if is_private.any():
                message = tr('Lines closed by the field "{field}": {count}.')
                self.notes.append(message.format(field=name, count=is_private.sum()))
        return tags

    def kinds(self) -> pd.Series:
        name = self.fields["class_field"]
        chosen = checked_mapping(self.source.classes, classes.CLASS_CHOICES, "classes")
        if name is None:
            self.notes.append(tr("No road class field: every line is assumed to be a local road."))
            return pd.Series("residential", self.layer.index)
        is_tag = self.is_osm and self.scheme == "highway"

        def kind(code: str) -> str:
            known = classes.kind_of(name, code)
            if code in chosen and chosen[code] != classes.choice_of(known):
                return classes.KIND_OF_CHOICE[chosen[code]]
            if is_tag and code not in chosen and not (code and known):
                return code or "no"  # a river or a wall from the same export
            return known or ""

        kinds = convert(self.class_codes, kind)
        if (is_unknown := kinds == "").any():
            message = tr(
                'Road classes not known in the field "{field}" are assumed to be local roads: {codes}. '
                "Map each to expressway, arterial, secondary, local or closed."
            )
            self.notes.append(message.format(field=name, codes=listed(self._doubt(name, is_unknown))))
        return kinds.where(~is_unknown, "residential")

    def one_way_tags(self, directed: bool) -> pd.Series:
        name = self.fields["oneway_field"]
        found = self.codes("oneway_field")
        if name is None and not directed:
            self.notes.append(tr("No one-way field: roads are assumed to be two-way."))
        meanings = codes.directions(set(found.unique()), is_geofabrik=self.scheme == "fclass")
        meanings |= checked_mapping(self.source.oneway_codes, codes.TAG_OF_DIRECTION, "oneway_codes")
        tag_of = {code: codes.TAG_OF_DIRECTION[meaning] for code, meaning in meanings.items()}
        # Only OpenStreetMap draws every motorway and roundabout in the direction of its traffic.
        tag_of.setdefault("", "" if self.is_osm else "yes" if directed and name is None else "no")
        message = tr(
            '{file}: the one-way field "{field}" has codes that are unknown or ambiguous: {codes}. '
            "Map each to forward, backward, both or closed, or choose another field."
        )
        self._refuse("oneway_field", ~found.isin(list(tag_of)), message)
        return convert(found, lambda code: tag_of.get(code, "no"))

    def bus_tags(self) -> pd.Series | None:
        name = self.fields["access_field"]
        if name is None:
            return None
        found = self.codes("access_field")
        tag_of = dict.fromkeys(["", *codes.NO], "")
        tag_of |= {code: "yes" if opens else "no" for code, opens in codes.openings(name).items()}
        message = tr(
            '{file}: the bus access field "{field}" has unknown codes: {codes}. '
            "Use open, closed or an empty value, or choose another field."
        )
        self._refuse("access_field", ~found.isin(list(tag_of)), message)
        tags = convert(found, lambda code: tag_of.get(code, ""))
        message = tr('Lines that the field "{field}" closes to buses: {closed}; opens: {opened}.')
        self.notes.append(
            message.format(field=name, closed=(tags == "no").sum(), opened=(tags == "yes").sum())
        )
        return tags

    def speeds_kmh(self, in_feet: bool) -> pd.Series:
        name, found = self.fields["speed_field"], self.codes("speed_field")
        unit = self.source.speed_unit or measures.guess_speed_unit(name or "", found, in_feet=in_feet)
        if name and not self.source.speed_unit and name != "maxspeed":
            message = tr('Speeds in the field "{field}" are assumed to be in {unit}.')
            self.notes.append(message.format(field=name, unit=tr("mph") if unit == "mph" else tr("km/h")))
        return measures.speeds_kmh(found, unit)

    def widths_m(self, in_feet: bool) -> pd.Series:
        name = self.fields["width_field"]
        unit = self.source.width_unit or measures.guess_width_unit(name or "", in_feet=in_feet)
        if name and not self.source.width_unit:
            message = tr('Widths in the field "{field}" are assumed to be in {unit}.')
            self.notes.append(message.format(field=name, unit=tr("feet") if unit == "ft" else tr("metres")))
        widths = measures.widths_m(self.codes("width_field"), unit)
        message = tr(
            '{file}: the width field "{field}" has values that are not widths: {codes}. '
            "Correct them, or choose another field."
        )
        self._refuse("width_field", widths.isna(), message)
        return widths

    def rules(self, tags: pd.DataFrame) -> pd.DataFrame:
        """Reads each distinct set of tags once."""
        which = np.zeros(len(tags), dtype=np.intp)
        for name in tags.columns:
            self.progress.check()
            numbers, distinct = pd.factorize(tags[name])
            which = pd.factorize(which * len(distinct) + numbers)[0]
        rows = []
        unread: list[str] = []
        for number, row in enumerate(tags.iloc[np.unique(which, return_index=True)[1]].to_numpy()):
            self.progress.check()
            rules = read_road({key: value for key, value in zip(tags.columns, row, strict=True) if value})
            read = rules._asdict() | dict(zip(SIZE_LIMITS, rules.limits, strict=True)) if rules else {}
            rows.append(
                {key: read.get(key, default) for key, default in ROAD_DEFAULTS.items()}
                | {"is_road": bool(read)}
            )
            if rules and rules.unknown:
                message = tr("The road is closed because {tags} could not be read.")
                self.doubts.append(
                    (np.flatnonzero(which == number), message.format(tags=listed(rules.unknown)))
                )
                unread += rules.unknown
        if unread:
            self.notes.append(
                tr("Tags that could not be read close their roads: {tags}.").format(tags=listed(unread))
            )
        return pd.DataFrame(rows).iloc[which].reset_index(drop=True)

    def _refuse(self, setting: str, is_unknown: pd.Series, message: str) -> None:
        if not is_unknown.any():
            return
        name = str(self.fields[setting])
        text = message.format(file=self.source.label, field=name, codes=listed(self._doubt(name, is_unknown)))
        if not self.survey:
            raise InputError(text, setting=setting)
        self.notes.append(text)
        self.closed.append(np.flatnonzero(is_unknown))

    def _doubt(self, name: str, is_unknown: pd.Series) -> list[str]:
        """Records the rows, and gives their values as the layer spells them."""
        values = convert(self.layer[name][is_unknown], as_text)
        rows = np.flatnonzero(is_unknown)
        message = tr('Unknown code "{code}" in the field "{field}".')
        for value, own in values.groupby(values.to_numpy()).indices.items():
            self.doubts.append((rows[own], message.format(code=value, field=name)))
        return list(values.unique())
