"""Today's service, as a request's feeds and line layers give it: its lines, stops, cover and pace."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cruise_planner.arrays import Floats
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.network.network import build_network
from cruise_planner.network.vehicle import Vehicle
from cruise_planner.progress import Progress
from cruise_planner.routing.matching.match import match_all
from cruise_planner.sources.bus_lines import lines_in_area, read_bus_lines, read_feed_of, running_lines
from cruise_planner.sources.bus_lines.line import BusLine
from cruise_planner.sources.gtfs.feed import Feed
from cruise_planner.sources.gtfs.files import feed_root
from cruise_planner.sources.gtfs.lines import feed_lines
from cruise_planner.sources.gtfs.timetable import ServiceDay
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import Source
from cruise_planner.transit.cache import Cache
from cruise_planner.transit.calibration import (
    Calibration,
    calibrate,
    even_sample,
    needs_calibration,
    town_lines,
)
from cruise_planner.transit.demand.catchments import Catchments
from cruise_planner.transit.existing import buses_per_hour, with_feed_stops
from cruise_planner.transit.request import AreaRequest
from cruise_planner.transit.settings import ServiceSettings

_MOST_TRIES = 3  # at a fit: the likeliest lines may turn out not to follow the roads


@dataclass(frozen=True, eq=False)
class SourceLines:
    lines: list[BusLine]  # those that the source picks, and that run on the day
    day: ServiceDay | None = None  # of a feed
    all_lines: Sequence[BusLine] = ()  # of a feed, picked or not


@dataclass(frozen=True, eq=False)
class Today:
    road_map: RoadMap  # with the feeds' stops
    existing: list[BusLine] | None = None  # the service that stays, if any source names it
    compared: Sequence[BusLine] = ()  # the lines to score, or to compare with
    calibration: Calibration | None = None
    notes: Sequence[str] = ()
    credits: Sequence[str] = ()

    @property
    def fitted(self) -> dict[str, Any]:
        """Fields of ServiceSettings."""
        return {} if self.calibration is None else self.calibration.fitted

    @property
    def staying(self) -> list[BusLine]:
        """The existing service without the lines that are compared, unless those are all of it."""
        return _without(self.existing or [], self.compared) or self.existing or []

    @property
    def stays_whole(self) -> bool:
        """Whether today's lines are among the service that stays, so that nothing shows what they add."""
        return bool(self.existing) and not (self.compared and _without(self.existing or [], self.compared))

    @property
    def replaced(self) -> list[BusLine]:
        """The lines that are compared and do not stay."""
        return _without(self.compared, self.staying)

    def layers(self) -> dict[str, pd.DataFrame]:
        return {} if self.calibration is None else {"calibration": self.calibration.lines}

    def buses_per_hour(
        self, catchments: Catchments, service: ServiceSettings, progress: Progress
    ) -> tuple[Floats, Floats]:
        # A drawn line may be a proposal, so only a timetable says that it runs today.
        others = _without([line for line in self.compared if line.timetable], self.existing or [])
        staying = buses_per_hour(self.existing or [], catchments, service, progress.part(0, 0.5))
        if self.existing is None and not others:
            return staying * np.nan, staying * np.nan
        return staying, staying + buses_per_hour(others, catchments, service, progress.part(0.5, 1))


def load_today(
    request: AreaRequest,
    compared: tuple[str, Source] | None,
    road_map: RoadMap,
    cache: Cache,
    progress: Progress,
) -> Today:
    wanted = [("existing_service", source) for source in request.existing_sources]
    wanted += [compared] if compared else []
    read = []
    for (setting, source), part in progress.part(0, 0.5, tr("Reading the lines")).each(wanted):
        with blame(setting):
            read.append(load_lines(source, request.date, road_map, cache, part))
            if (day := read[-1].day) is None:
                lines_in_area(read[-1].lines, road_map.roads.total_bounds, source)
            elif setting != "existing_service" and not read[-1].lines:
                message = tr("{file}: no line runs here on {date}. Choose another date.")
                raise InputError(message.format(file=source.label, date=day.date), setting="date")
    feeds = list({one.day.feed: one for one in read if one.day is not None}.values())
    if request.date and not feeds:
        message = tr("A date picks the day of a GTFS feed, and none is given. Add one, or clear the date.")
        raise InputError(message, setting="date")

    existing: list[BusLine] = []
    for one in read[: len(request.existing_sources)]:
        existing += _without(one.lines, existing)
    days = [one.day for one in feeds if one.day]
    timetabled = [line for one in feeds for line in one.all_lines]
    inputs = (road_map, [(day.feed, day.date) for day in days])
    calibration, fit_notes = None, []
    if feeds and needs_calibration(request.service):
        fit = partial(_calibrate, request, timetabled, road_map, progress.part(0.5, 1))
        calibration = cache.get(Calibration, (*inputs, request.drive_on, request.service.dwell_s), fit)
        fit_notes = [_calibration_note(calibration)]
    notes = [note for day in days for note in (*day.feed.notes, _day_note(day))]
    if existing and request.existing_discount:
        note = tr(
            "A place loses {discount:.0%} of its weight where an existing bus comes every {headway:g} min "
            "within a walk, and less where buses are fewer."
        )
        notes.append(note.format(discount=request.existing_discount, headway=request.service.headway_min))
    if any(line.timetable is None for line in existing):
        note = tr("Existing service without a timetable is taken to run every {headway:g} min.")
        notes.append(note.format(headway=request.service.headway_min))
    if feeds:
        road_map = with_feed_stops(road_map, timetabled)
    return Today(
        road_map,
        existing if request.existing_sources else None,
        read[-1].lines if compared else [],
        calibration,
        notes + fit_notes,
        [line.credit for one in read for line in one.lines],
    )


def load_lines(source: Source, date: str, road_map: RoadMap, cache: Cache, progress: Progress) -> SourceLines:
    """A feed is read once, however many settings name it."""
    frame, bounds, feed = road_map.frame, road_map.roads.total_bounds, None
    if source.path is not None:
        whole = Source(feed_root(source.path), encoding=source.encoding)
        root = feed_root(source.path).resolve()
        feed = cache.get(
            (Feed, root), (whole, road_map), lambda: read_feed_of(source, frame, progress.part(0, 0.7))
        )
    if feed is None:
        return SourceLines(read_bus_lines(source, frame, progress))
    day, lines = cache.get((ServiceDay, root), (feed, date), lambda: _lines_on(feed, date, bounds, progress))
    return SourceLines(running_lines(lines, day, source), day, [line for line in lines if line.runs])


@contextmanager
def blame(setting: str) -> Iterator[None]:
    """Points an error at the setting that names the source, unless the date is at fault."""
    try:
        yield
    except InputError as error:
        error.setting = error.setting if error.setting == "date" else setting
        raise


def _lines_on(feed: Feed, date: str, bounds: Floats, progress: Progress) -> tuple[ServiceDay, list[BusLine]]:
    day = ServiceDay.of(feed, dt.date.fromisoformat(date) if date else None)
    return day, feed_lines(day, bounds, progress.part(0.7, 1))


def _without(lines: Sequence[BusLine], known: Sequence[BusLine]) -> list[BusLine]:
    """One line may come by two settings, or in two feeds. It runs once."""

    def identity(line: BusLine) -> tuple[str, bytes]:
        way = line.line.wkb if line.timetable is None else line.stops[[0, -1]].tobytes()
        return line.name, way + (b"" if line.timetable is None else line.timetable.leaves_s.tobytes())

    seen = set(map(identity, known))
    return [line for line in lines if identity(line) not in seen]


def _calibrate(
    request: AreaRequest, lines: Sequence[BusLine], road_map: RoadMap, progress: Progress
) -> Calibration | None:
    """On the roads as mapped: today's buses know nothing of the planner's closures and vehicle."""
    progress = progress.part(0, 1, tr("Fitting run times to the timetable"))
    network = build_network(road_map, drive_on=request.drive_on, progress=progress.part(0, 0.2))
    for _ in range(_MOST_TRIES):
        if not (sample := even_sample(town_lines(lines, network.arrays))):
            break
        matches = match_all(network, sample, progress.part(0.2, 1), vehicle=Vehicle(), can_turn=True)
        if calibration := calibrate(matches, request.service.dwell_s):
            return calibration
        lines = [line for line in lines if line not in sample]
    return None


def _day_note(day: ServiceDay) -> str:
    name = Path(day.feed.label).name
    if day.date is None:
        return tr("{file} has no calendar, so all its trips count as one day's.").format(file=name)
    if day.date == day.feed.usual_weekday:
        note = tr("{file}: today's service is that of {date}, a usual weekday of its newest timetable.")
    else:
        note = tr("{file}: today's service is that of {date}.")
    return note.format(file=name, date=day.date)


def _calibration_note(calibration: Calibration | None) -> str:
    if calibration is None:
        return tr("No timetable shows a town bus on these roads, so run times follow the usual speeds.")
    errors = calibration.lines["error_share"].abs()
    if errors.isna().all():
        return tr("Run times are fitted to the timetable of one line, so none is left to test them on.")
    note = tr(
        "Run times are fitted to the timetables of the {count} lines that are most like a town route. On a "
        "line left out of the fit, the median error is {median:.0%} and the largest {largest:.0%}."
    )
    return note.format(count=len(errors), median=errors.median(), largest=errors.max())
