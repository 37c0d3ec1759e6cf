"""The day's departures along the route, and the bus that makes each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from cruise_planner.arrays import Floats
from cruise_planner.operations.simulation.requests import Hours
from cruise_planner.operations.simulation.zone import Course, Zone
from cruise_planner.transit.line import Line
from cruise_planner.transit.settings import ServiceSettings

_ROUNDING_S = 1e-3
_LONGEST_HEADWAY_S = 3600.0  # that anyone waits out
_BREAK_S = 7200.0  # a longer gap between departures is a break in the service


@dataclass(frozen=True)
class Run:
    course: int
    leave_s: float
    due_s: float  # at its last point, if the bus is to have its layover and make its next run


@dataclass(frozen=True, eq=False)
class Blocks:
    by_bus: list[list[Run]]
    bus_hours: float  # in service, with the layovers

    @classmethod
    def timetabled(cls, zone: Zone, service: ServiceSettings) -> "Blocks":
        """With as many buses as the lines' own departures take."""
        departures = [
            course.line.clock_timetable(service).day.leaves_s + course.offset_s for course in zone.courses
        ]
        if len(zone.courses) > 1 and not (zone.courses[1].is_loop or zone.courses[1].line.timetable):
            departures[1] = departures[0] + _busy_s(zone, service, 0, 1)
        return cls._of(zone, service, departures)

    @classmethod
    def even(cls, zone: Zone, service: ServiceSettings, buses: int, hours: Hours) -> "Blocks":
        """At the shortest even headway that these buses can keep."""
        circuits, departures = circuits_of(zone.courses), [np.empty(0)] * len(zone.courses)
        for circuit, own in zip(circuits, np.array_split(np.arange(buses), len(circuits)), strict=True):
            starts_s = np.cumsum(
                [0, *(_busy_s(zone, service, *pair) for pair in pairwise([*circuit, circuit[0]]))]
            )
            for course, start_s in zip(circuit, starts_s, strict=False) if len(own) else ():
                departures[course] = (
                    np.concatenate([np.arange(*span, starts_s[-1] / len(own)) for span in hours.spans])
                    + start_s
                )
        return cls._of(zone, service, departures)

    @classmethod
    def _of(cls, zone: Zone, service: ServiceSettings, departures: Sequence[Floats]) -> "Blocks":
        """A run goes to a bus at that terminal, else to one that can get there, else to a further bus."""
        courses, by_bus, hours_s = zone.courses, list[list[Run]](), 0.0
        for circuit in circuits_of(courses):
            busy_s = {(a, b): _busy_s(zone, service, a, b) for a in circuit for b in circuit}
            blocks: list[list[Run]] = []
            for leave_s, course in sorted((s, at) for at in circuit for s in departures[at].tolist()):
                free = [
                    (block[-1].course == course, free_s, bus)
                    for bus, block in enumerate(blocks)
                    if (free_s := block[-1].leave_s + busy_s[block[-1].course, course])
                    <= leave_s + _ROUNDING_S
                ]
                run = Run(course, leave_s, leave_s + courses[course].run_s)
                if free:
                    _, free_s, bus = min(free)
                    last = blocks[bus].pop()
                    blocks[bus] += [replace(last, due_s=last.due_s + max(leave_s - free_s, 0)), run]
                else:
                    blocks.append([run])
            for course in circuit:
                hours_s += _in_service_s(blocks, course, busy_s[course, circuit[circuit.index(course) - 1]])
            by_bus += blocks
        return cls(by_bus, hours_s / 3600)

    @cached_property
    def headways_s(self) -> Floats:
        """Of the first course."""
        times_s = np.sort([run.leave_s for block in self.by_bus for run in block if run.course == 0])
        gaps_s = np.diff(times_s)
        return np.minimum(gaps_s[gaps_s <= _BREAK_S], _LONGEST_HEADWAY_S)


def hours_of(lines: Sequence[Line], service: ServiceSettings) -> Hours:
    """From the first departure until another would follow the last, before the night or a break."""
    own = [line.clock_timetable(service).day.leaves_s for line in lines if line is lines[0] or line.timetable]
    leaves_s, spans = np.unique(np.concatenate(own)), []
    for part in np.split(leaves_s, np.flatnonzero(np.diff(leaves_s) > _BREAK_S) + 1):
        gap_s = min(part[-1] - part[-2], _LONGEST_HEADWAY_S) if len(part) > 1 else _LONGEST_HEADWAY_S
        spans.append((float(part[0]), float(part[-1] + gap_s)))
    return Hours(tuple(spans))


def circuits_of(courses: Sequence[Course]) -> list[list[int]]:
    """The courses that share their buses: each loop alone, and a line with its way back."""
    lines = [at for at, course in enumerate(courses) if not course.is_loop]
    return sorted([[at] for at, course in enumerate(courses) if course.is_loop] + [lines] * bool(lines))


def _busy_s(zone: Zone, service: ServiceSettings, first: int, then: int) -> float:
    """From one departure until the bus can make the other. Turning round counts towards its layover."""
    course = zone.courses[first]
    layover_s = 0 if course.line.timetable else service.layover_share * course.run_s
    return course.run_s + max(
        layover_s, float(zone.legs.seconds[course.kerbs[-1], zone.courses[then].kerbs[0]])
    )


def _in_service_s(blocks: Sequence[Sequence[Run]], course: int, busy_s: float) -> float:
    """Each run counts until the bus's next. Before a break or the night, it counts as the others do."""
    gaps_s = [b.leave_s - a.leave_s for block in blocks for a, b in pairwise(block) if a.course == course]
    gaps_s = [gap_s for gap_s in gaps_s if gap_s < busy_s + _LONGEST_HEADWAY_S]
    count = sum(run.course == course for block in blocks for run in block)
    return sum(gaps_s) + (count - len(gaps_s)) * float(np.median(gaps_s or [busy_s]))
