"""Modelled run times against three timetables, and the speed of designed routes beside town lines."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

import cruise_planner as cp
from benchmarks.common import print_table, shared_folder
from cruise_planner.network.vehicle import Vehicle
from cruise_planner.progress import UNWATCHED
from cruise_planner.routing.matching.match import Match, match_all
from cruise_planner.sources.model import RoadClass
from cruise_planner.transit.calibration import calibrate, even_sample, town_lines
from cruise_planner.transit.run_times import driving_seconds

TOWNS = {
    "Newport": ("newport/newport.osm.pbf", (-2.99445, 51.58768), 2),
    "Porto Alegre": ("porto-alegre/poa.osm.pbf", (-51.2227, -30.0277), 3),
    "São Paulo": ("sao-paulo/spo.osm.pbf", (-46.6388, -23.5489), 4),
}
PIECE_M = 1000.0
MAIN_SHARE = 0.9
USUAL = cp.ServiceSettings()


def pieces(match: Match, service: cp.ServiceSettings) -> pd.DataFrame:
    """From stop to stop, a kilometre or more each, with as many stops as a designed route has."""
    (calls, along_m), route = match.calls, match.route
    cuts = [0]
    for at, at_m in enumerate(along_m):
        if at_m - along_m[cuts[-1]] >= PIECE_M and along_m[-1] - at_m >= PIECE_M / 2:
            cuts.append(at)
    cuts.append(len(calls) - 1)

    def metres(is_counted: np.ndarray) -> np.ndarray:
        counted_m = np.cumsum(np.append(0, route.lengths_m * is_counted))
        return np.diff(np.interp(along_m[cuts], route.starts_m, counted_m))

    dwells = metres(route.column("boardable")) / service.stop_spacing_m
    dwells[0] -= 1  # the wait at the first stop is layover
    columns = {
        "length_m": np.diff(along_m[cuts]),
        "main_m": metres(route.column("road_class") < RoadClass.LOCAL),
        "timetable_s": np.diff(match.line.timetable.call_times_s[0][calls[cuts]]),
        "modelled_s": np.diff(driving_seconds(route, service, along_m[cuts])) + dwells * service.dwell_s,
    }
    return pd.DataFrame(columns).assign(line=match.line.name)


def held_out(area: cp.StudyArea) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Each town line by the usual speeds, and by a fit to a feed that lacks its number."""
    lines, arrays = area.today.existing, area.network.arrays
    tested = even_sample(town_lines(lines, arrays))
    seen = {
        number: even_sample(town_lines([line for line in lines if line.keys[0] != number], arrays))
        for number in {line.keys[0] for line in tested}
    }
    needed = [line for line in lines if line in tested or any(line in sample for sample in seen.values())]
    matches = match_all(area.network, needed, UNWATCHED, vehicle=Vehicle(), can_turn=True)
    for match in (match for match in matches if match.line in tested):
        fit = calibrate([one for one in matches if one.line in seen[match.line.keys[0]]], USUAL.dwell_s)
        yield pieces(match, USUAL), pieces(match, replace(USUAL, **fit.fitted))


def errors(table: pd.DataFrame) -> list[str]:
    lines = table.groupby("line").sum()
    off = lines["modelled_s"] / lines["timetable_s"] - 1
    pace = table["modelled_s"] / table["length_m"]
    kinds = table[table["main_m"] >= MAIN_SHARE * table["length_m"]], table[pace <= pace.quantile(0.25)]
    biases = (kind["modelled_s"].sum() / kind["timetable_s"].sum() - 1 for kind in kinds)
    return [f"{off.abs().median():.0%}", *(f"{bias:+.0%}" for bias in (off.mean(), *biases))]


def main() -> None:
    error_rows, speed_rows = [], []
    for name, (extract, depot, buses) in TOWNS.items():
        path, cache = shared_folder() / extract, cp.Cache()
        town = {"roads": cp.RoadSource(path), "existing_service": cp.Source(path.with_name("gtfs.zip"))}
        usual, fitted = zip(*held_out(cp.StudyArea(cp.AreaRequest(**town), cache)), strict=True)
        error_rows.append([name, len(fitted), "fitted", *errors(pd.concat(fitted))])
        error_rows.append(["", "", "usual", *errors(pd.concat(usual))])
        kmh = [3.6 * line["length_m"].sum() / line["timetable_s"].sum() for line in usual]
        planned = cp.plan(cp.PlanRequest(**town, depot=depot, buses=buses), cache=cache).routes
        designed = planned.groupby("scheme", sort=False)["speed_kmh"].max()
        real = f"{np.median(kmh):.0f} ({min(kmh):.0f} to {max(kmh):.0f})"
        speed_rows.append([name, real, *(f"{speed:.0f}" for speed in designed)])
    header = ["Town", "Lines", "Speeds", "Median error", "Bias", "On main roads", "On the quickest quarter"]
    print_table("Modelled time against the timetable", header, error_rows)
    print_table("Commercial speed, km/h", ["Town", "Town lines", *designed.index], speed_rows)


if __name__ == "__main__":
    main()
