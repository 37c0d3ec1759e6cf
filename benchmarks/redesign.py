"""Redesigns real lines, each with its own terminals and bus hours, with the rest of the network as it is."""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import cruise_planner as cp
from benchmarks.common import print_table, shared_folder

LINES_PER_TOWN = 8
SHORTEST_M = 3000.0
LONGEST_HEADWAY_MIN = 60


@dataclass(frozen=True)
class Town:
    name: str
    request: cp.AreaRequest
    feed: cp.Source


def towns() -> list[Town]:
    newport, poa = shared_folder() / "newport", shared_folder() / "porto-alegre"
    buses, rail, local = (
        cp.Source(path) for path in (poa / "gtfs.zip", poa / "rail.zip", newport / "gtfs.zip")
    )
    in_newport = cp.AreaRequest(
        roads=cp.RoadSource(newport / "newport.osm.pbf"),
        existing_service=local,
        service=cp.ServiceSettings(start_hour=8, end_hour=18),
    )
    in_poa = cp.AreaRequest(
        roads=cp.RoadSource(poa / "poa.osm.pbf"),
        homes=cp.HomeSource(poa / "hexgrid.csv", count_field="population"),
        existing_service=[buses, rail],
        date="2019-05-13",
        service=cp.ServiceSettings(start_hour=12, end_hour=17),  # the feed holds only the afternoon
    )
    return [Town("Newport", in_newport, local), Town("Porto Alegre", in_poa, buses)]


def numbers(town: Town, cache: cp.Cache) -> list[str]:
    """At even steps among those that leave five times a day or more."""
    area = cp.StudyArea(town.request, cache, compared=("lines", town.feed))
    lines = [
        line
        for line in area.today.compared
        if line.is_bus and line.timetable and len(line.timetable.leaves_s) >= 5
    ]
    found = sorted({line.keys[0] for line in lines})
    count = min(LINES_PER_TOWN, len(found))
    return [found[int((at + 0.5) * len(found) / count)] for at in range(count)]


def redesign(town: Town, number: str, cache: cp.Cache) -> dict[str, object]:
    """The fleet is the line's bus hours on these roads over the service hours, rounded down.

    A line that keeps less than one bus busy gets its own run time and mean headway instead.
    """
    today, service = replace(town.feed, layer=number), town.request.service
    scored = cp.score(cp.ScoreRequest(**vars(town.request), lines=today), cache=cache)
    routes, stops, hours = (
        scored.routes,
        scored.layers["stops"].groupby("route_id")["time_min"],
        scored.layers["departures"],
    )
    hours = hours[(hours["leaves_s"] / 3600).between(service.start_hour, service.end_hour, "left")]
    runs = hours.groupby("route_id").size().reindex(routes["route_id"], fill_value=0).to_numpy()
    run_min = np.where(routes["closed"], routes["run_min"], stops.max() - stops.min())
    span_min = 60 * (service.end_hour - service.start_hour)
    buses, main = runs @ run_min * (1 + service.layover_share) / span_min, routes.iloc[runs.argmax()]
    row = {"Line": number, "Buses": round(buses, 1)}
    if main["length_m"] < SHORTEST_M:
        return row
    # At the real line's own pace, or the two would differ by the model of run times and not by design.
    service = replace(service, commercial_speed_kmh=0.06 * main["length_m"] / run_min[runs.argmax()])
    if buses >= 1:
        budget = {"buses": int(buses), "service": replace(service, headway_min=LONGEST_HEADWAY_MIN)}
    else:
        each_way = runs.sum() / (1 if main["closed"] else 2)
        budget = {
            "max_minutes": float(run_min[runs.argmax()]),
            "service": replace(service, headway_min=min(span_min / each_way, 240)),
        }
    start, *_, end = routes.to_crs(4326).geometry.iloc[runs.argmax()].coords
    ends = {"depot": start, "end": None if main["closed"] else end}
    request = cp.PlanRequest(**vars(town.request) | budget | ends, schemes=["demand", "riders"], today=today)
    planned = cp.plan(request, cache=cache).routes
    saved = planned.groupby(planned["scheme"].where(planned["role"] != "today", "real"))[
        "minutes_saved"
    ].sum()
    return row | saved[["real", "demand", "riders"]].round().to_dict()


def main(names: list[str]) -> None:
    for town in (town for town in towns() if not names or town.name in names):
        cache, rows = cp.Cache(), []
        for number in numbers(town, cache):
            try:
                rows.append(redesign(town, number, cache))
            except cp.InputError as error:
                print(error, file=sys.stderr)
                rows.append({"Line": number})
            print(*rows[-1].values(), file=sys.stderr, flush=True)
        table = pd.DataFrame(rows)
        gains = {
            scheme: (table[scheme] / table["real"].clip(lower=1) - 1).median()
            for scheme in ("demand", "riders")
        }
        last = ["Median gain", "", "", *(f"{gain:+.0%}" for gain in gains.values())]
        print_table(f"{town.name}: minutes saved", list(table), [*table.fillna("").to_numpy(), last])


if __name__ == "__main__":
    main(sys.argv[1:])
