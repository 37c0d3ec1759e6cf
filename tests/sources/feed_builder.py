"""A small GTFS feed, placed in metres."""

import zipfile

import numpy as np

from cruise_planner.sources.frame import LONLAT
from tests.routing.matching_towns import FRAME

SHAPE = [(0, 0), (400, 0), (400, 600)]
STOPS = {"007": (0, 5), "NA": (400, 300), "c": (400, 600), "unused": (0, 600)}


def lat_lon(xy):
    lon, lat = FRAME.restore_xy(np.array([xy], dtype=float), LONLAT)[0]
    return f"{lat:.7f},{lon:.7f}"


def feed_tables():
    """Bus 5 has a shape and two trips; bus 6 and the tram have stops only."""
    tables = {
        "agency.txt": ["agency_name,agency_url", "Stadtbus,https://example.org"],
        "routes.txt": [
            "route_id,route_short_name,route_long_name,route_type",
            'r5,5,"Markt, Süd",3',
            "r6,6,,704",
            "t1,T,Tram,0",
        ],
        "trips.txt": ["route_id,trip_id,shape_id", "r5,a,s5", "r5,b,s5", "r6,c,", "t1,d,"],
        "stops.txt": ["stop_id,stop_lat,stop_lon", *(f"{name},{lat_lon(xy)}" for name, xy in STOPS.items())],
        "stop_times.txt": [
            "trip_id,stop_id,stop_sequence",
            *("a,007,1", "a,c,2", "b,007,1", "b,NA,2", "b,c,3"),
            *("c,007,10", "c,c,8", "c,NA,9", "d,NA,1", "d,c,2"),
        ],
        "shapes.txt": [
            "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence",
            *(f"s5,{lat_lon(SHAPE[at])},{at + 9}" for at in (1, 0, 2)),
        ],
    }
    return {name: "\n".join(rows) + "\n" for name, rows in tables.items()}


def write_feed(path, tables=None, encoding="utf-8"):
    tables = feed_tables() if tables is None else tables
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in tables.items():
                archive.writestr(name, text.encode(encoding))
    else:
        path.mkdir()
        for name, text in tables.items():
            (path / name).write_bytes(text.encode(encoding))
    return path
