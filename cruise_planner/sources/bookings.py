"""Booked passengers, from a layer or a table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Bools, Floats, Geometries, Ints
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import BookingSource
from cruise_planner.sources.ride_ends import DROPOFF, read_ride_ends
from cruise_planner.sources.tables import find_column, is_blank, parse_numbers
from cruise_planner.sources.tables.cells import Texts, column_texts, texts
from cruise_planner.sources.tables.columns import choose_column, joined
from cruise_planner.sources.tables.sums import find_sums, says_total
from cruise_planner.sources.tables.times import LONE_TIME_MIN, parse_window, read_windows, row_name

MAX_BOOKINGS = 1000
_MOST_PASSENGERS = 1_000_000

_PASSENGERS = (
    *("passengers", "passenger_count", "num_passengers", "no_of_passengers", "number_of_passengers", "pax"),
    *("riders", "people", "persons", "party_size", "seats", "demand", "count", "人数", "乘客数", "乘客人数"),
    *("personen", "fahrgäste", "anzahl", "passagers", "pasajeros", "passeggeri", "passageiros"),
)
_NAMES = (
    *("name", "booking", "booking_name", "customer", "passenger_name", "姓名", "名称"),
    *("nom", "nombre", "nome", "booking_id", "reference", "ref", "订单号", "id"),
)
_TIMES = {
    "earliest": (
        *("earliest", "earliest_time", "earliest_pickup", "pickup_earliest", "not_before", "window_start"),
        *("tw_start", "tw_early", "time_window_start", "time_from", "from_time", "pickup_from", "start_time"),
        *("ready_time", "最早", "最早时间", "frühestens"),
    ),
    "latest": (
        *("latest", "latest_time", "latest_pickup", "pickup_latest", "not_after", "window_end", "tw_end"),
        *("tw_late", "time_window_end", "time_to", "to_time", "pickup_to", "end_time", "due_time"),
        *("最晚", "最晚时间", "spätestens"),
    ),
    "window": (
        *("time_window", "window", "pickup_window", "pickup_time", "pickup_datetime", "request_time"),
        *("requested_time", "departure_time", "时间窗", "上车时间", "出发时间", "zeitfenster"),
    ),
}
_ARRIVAL = DROPOFF[: DROPOFF.index("to")]  # to_time and end_time close the pickup's window
_DROPOFF_TIMES = {
    "earliest": joined(_ARRIVAL, ("earliest", "not_before", "最早")),
    "latest": (
        *joined(_ARRIVAL, ("latest", "by", "not_after", "最晚", "time", "时间")),
        *("arrive_by", "appointment", "appointment_time", "到达时间", "最晚到达", "ankunft"),
    ),
}
# These may as well name places, so they count only where they hold a time.
_PERHAPS_TIMES = {
    "earliest": ("from", "start", "after", "von"),
    "latest": ("to", "until", "end", "before", "bis"),
    "window": ("time", "pickup", "时间", "uhrzeit", "abholzeit"),
}


@dataclass(frozen=True, eq=False)
class Bookings:
    """Every booking of the source, in its order, whether or not it can be served."""

    points: Geometries  # in the frame's metres; None where there is no position on that plane
    dropoffs: Geometries  # None where the booking names none
    has_position: Bools  # for the pickup, and for the drop-off if it names one
    names: Texts
    rows: Texts  # where each is in the source, in words
    passengers: Ints
    earliest_s: Floats  # after midnight; infinite where open
    latest_s: Floats
    dropoff_earliest_s: Floats
    dropoff_latest_s: Floats
    notes: tuple[str, ...] = ()


def read_bookings(
    source: BookingSource,
    road_map: RoadMap,
    progress: Progress = UNWATCHED,
    limit: int = MAX_BOOKINGS,
    *,
    is_lone_open: bool = False,
) -> Bookings:
    """With `is_lone_open`, a lone pickup time sets no latest one."""
    notes: list[str] = []
    ends = read_ride_ends(source, road_map, notes, progress)
    table, located = ends.fields, ends.has_pickup
    if not located.any():
        message = tr("{file} holds no booking with a position. Choose another file.")
        raise InputError(message.format(file=source.label), setting="bookings")
    if located.sum() > limit:
        message = tr("{file} holds more than the limit of {limit:,} bookings. Split it by area or by time.")
        raise InputError(message.format(file=source.label, limit=limit), setting="bookings")
    name_column = choose_column(table, source, "name_field", _NAMES)
    time_columns = _time_columns(table, source, notes, is_lone_open)
    dropoff_times = _dropoff_times(table.drop(columns=list(time_columns.values())), notes)
    timed = {*time_columns.values(), *dropoff_times.values()}
    notes += _unused_times(table, timed)
    counts = _passengers(table, source, located, {name_column, *timed}, notes)

    names = column_texts(table, name_column)
    is_sum = find_sums(table, counts, names, ~located, source.label)
    is_booking = (located | ~np.isnan(counts)) & ~is_sum
    rows = np.array([row_name(table, row) for row in range(len(table))], dtype=object)
    if not is_booking.all():
        note = tr("Skipped as no booking: {rows}.")
        notes.append(note.format(rows=", ".join(rows[~is_booking])))
    table = table[is_booking]
    return Bookings(
        ends.pickups[is_booking],
        ends.dropoffs[is_booking],
        (located & ~(ends.names_dropoff & shapely.is_missing(ends.dropoffs)))[is_booking],
        names[is_booking],
        rows[is_booking],
        counts[is_booking].astype(np.intp),
        *read_windows(table, time_columns, source.label, is_lone_open=is_lone_open),
        *read_windows(table, dropoff_times, source.label),
        notes=tuple(dict.fromkeys(notes)),
    )


def _time_columns(
    table: pd.DataFrame, source: BookingSource, notes: list[str], is_lone_open: bool
) -> dict[str, str]:
    columns = {}
    for purpose, aliases in _TIMES.items():
        perhaps = (find_column(table, [alias]) for alias in _PERHAPS_TIMES[purpose])
        timed = tuple(name for name in perhaps if name and any(map(parse_window, texts(table[name]))))
        if column := choose_column(table, source, f"{purpose}_field", aliases + timed):
            columns[purpose] = column
    if "window" in columns and (len(columns) == 1 or source.window_field):
        note = tr('Time windows were read from "{field}"; a lone time allows {minutes} min of delay.')
        note = tr('Pickup times were read from "{field}".') if is_lone_open else note
        notes.append(note.format(field=columns["window"], minutes=LONE_TIME_MIN))
        return {"window": columns["window"]}
    columns.pop("window", None)
    if columns:
        notes.append(tr("Time windows were read from: {fields}.").format(fields=", ".join(columns.values())))
    return columns


def _dropoff_times(table: pd.DataFrame, notes: list[str]) -> dict[str, str]:
    columns = {
        purpose: name for purpose, names in _DROPOFF_TIMES.items() if (name := find_column(table, names))
    }
    if columns:
        notes.append(
            tr("Times to arrive were read from: {fields}.").format(fields=", ".join(columns.values()))
        )
    return columns


def _unused_times(table: pd.DataFrame, used: set[str]) -> list[str]:
    note = tr('"{field}" holds times but was not used. If they bound the pickup, choose it as a time field.')
    return [
        note.format(field=name)
        for name in table
        if name not in used and any(":" in text and parse_window(text) for text in texts(table[name]))
    ]


def _passengers(
    table: pd.DataFrame, source: BookingSource, located: Bools, known: set[str | None], notes: list[str]
) -> Floats:
    """NaN in a row that has neither a position nor passengers."""
    column = choose_column(table, source, "passengers_field", _PASSENGERS)
    if column is None:
        others = [name for name in table if name not in known and not find_column([name], ("fid", "id"))]
        if others and source.passengers_field is None:
            message = tr(
                '{file} has no field called "passengers". Choose the passengers field from: {fields}; or '
                "say that there is none, for one passenger each."
            )
            text = message.format(file=source.label, fields=", ".join(others))
            raise InputError(text, setting="passengers_field")
        notes.append(tr("With no passengers field, each booking counts as one passenger."))
        # The count of a row of sums is not there to be checked.
        return np.where(~located & says_total(table), np.nan, 1.0)
    counts = parse_numbers(table, column, source.label, minimum=0, setting="passengers_field")
    wrong = np.where(is_blank(table[column]), located, (counts % 1 != 0) | (counts > _MOST_PASSENGERS))
    if wrong.any():
        message = tr('{file}, {row}: "{column}" must hold the whole number of passengers. Correct it.')
        text = message.format(file=source.label, row=row_name(table, int(wrong.argmax())), column=column)
        raise InputError(text, setting="passengers_field")
    return counts
