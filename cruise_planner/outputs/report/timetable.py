"""The report's timetable: first and last buses, and the times at the timing points."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element  # nosec B405

import numpy as np

from cruise_planner.arrays import Ints
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import ExportedRoute, plain_text, timetable_notes
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.report.elements import cells, remark, section, swatched, table
from cruise_planner.transit.service_week import clock, days_name
from cruise_planner.transit.timetable import Departures

_MOST_COLUMNS = 10  # that fit across a page


def timetables(proposal: Proposal) -> Iterator[Content]:
    if routes := [route for route in proposal.routes if len(route.stops) > 1]:
        rules = tr("Times are rounded down to the minute, and 24:10 is ten past midnight.")
        yield section(
            tr("Timetable"),
            _spans(routes),
            [_times(route) for route in routes if not route.is_from_feed],
            remark(" ".join([rules, *timetable_notes(routes)])),
            starts_page=False,
        )


def _spans(routes: list[ExportedRoute]) -> Element:
    rows = [
        [
            swatched(route.colour, route.name) if kind is route.timetable.kinds[0] else "",
            days_name(kind.days),
            clock(kind.leaves_s[0]),
            clock(kind.leaves_s[-1]),
            str(len(kind)),
            str(kind.buses or ""),
        ]
        for route in routes
        for kind in route.timetable.kinds
    ]
    headings = [tr("Route"), tr("Days"), tr("First bus"), tr("Last bus"), tr("Departures"), tr("Buses")]
    return table(headings, rows, {0, 1})


def _times(route: ExportedRoute) -> Iterator[Element]:
    names, timed = route.calls["name"].map(plain_text), np.flatnonzero(route.calls["timing_point"])
    for calls in np.array_split(timed, -(-len(timed) // _MOST_COLUMNS)):
        head = tag("thead", tag("tr", cells("th", names.iloc[calls].tolist(), ())))
        days = [tag("tbody", _rows(route, kind, calls)) for kind in route.timetable.kinds]
        title = tag("h3", swatched(route.colour, route.name))
        yield tag("div", title, tag("table", head, days, class_="times"), class_="whole")


def _rows(route: ExportedRoute, kind: Departures, calls: Ints) -> Iterator[Element]:
    """A period of more than three trips shows its first and its last."""

    def trip(at: int) -> Element:
        return tag("tr", cells("td", list(map(clock, times_s[at])), ()))

    times_s = route.times_s(kind)[:, calls]
    yield tag("tr", tag("th", days_name(kind.days), colspan=len(calls), class_="text"), class_="group")
    for period in kind.periods:
        first, last = np.searchsorted(kind.leaves_s, period[:2])
        if last - first < 3:
            yield from map(trip, range(first, last + 1))
        else:
            every = tr("then every {headway:g} min until").format(headway=period.headway_min)
            yield from (
                trip(first),
                tag("tr", tag("td", every, colspan=len(calls), class_="muted")),
                trip(last),
            )
