"""The one Overpass query that fetches all that the reader uses."""

import math

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.sources.osm.elements import BUS_ROUTES
from cruise_planner.sources.osm.place_tags import DESTINATIONS
from cruise_planner.sources.osm.reader import KM_PER_DEGREE

Bounds = tuple[float, float, float, float]  # west, south, east and north, in degrees

SERVER_TIME_LIMIT_S = 180


def area_km2(bounds: Bounds) -> float:
    west, south, east, north = bounds
    height = math.degrees(math.sin(math.radians(north)) - math.sin(math.radians(south)))
    return (east - west) * height * KM_PER_DEGREE**2


def check_bounds(bounds: Bounds) -> None:
    west, south, east, north = bounds
    if not (-180 <= west < east <= 180 and -90 <= south < north <= 90):
        message = tr("{bounds} is not an area. Give west, south, east and north in degrees, in that order.")
        raise InputError(message.format(bounds=", ".join(f"{side:g}" for side in bounds)))
    if area_km2(bounds) > limits.MAX_DOWNLOAD_KM2:
        message = tr(
            "The area covers {area:,.0f} km², and a download is limited to {limit:,.0f} km². "
            "Choose a smaller area, or use an .osm.pbf extract."
        )
        raise InputError(message.format(area=area_km2(bounds), limit=limits.MAX_DOWNLOAD_KM2))


def overpass_query(bounds: Bounds) -> str:
    west, south, east, north = bounds
    box = f"({south:.6f},{west:.6f},{north:.6f},{east:.6f})"
    places = [
        f'["{key}"]' if values is None else f'["{key}"~"^({"|".join(sorted(values))})(;|$)",i]'
        for key, values in DESTINATIONS.items()
    ]
    stops = ['["highway"="bus_stop"]', '["public_transport"~"^(platform|stop_position)$"]']
    return "\n".join(
        [
            f"[out:xml][timeout:{SERVER_TIME_LIMIT_S}];",
            f'way["highway"]{box}->.roads;',
            'rel(bw.roads)["type"~"^restriction"]->.restrictions;',
            f'rel(bw.roads)["route"~"^({"|".join(BUS_ROUTES)})$"]->.lines;',
            "(",
            *(f"{kind}{tag}{box};" for tag in places + stops for kind in ("node", "way")),
            ")->.places;",
            "(",
            *(f'rel["type"="multipolygon"]{tag}{box};' for tag in places),
            ")->.areas;",
            # The roads' nodes come with their tags, which is where barriers and turning places are.
            "(.roads; node(w.roads); .restrictions; .lines; .places; .areas;);",
            "out body qt;",
            # A restriction's ways beyond the edge come untagged: they keep it sound without becoming roads.
            "(way(r.areas); way(r.restrictions);)->.members;",
            "(.members; node(w.members); node(w.places););",
            "out skel qt;",
        ]
    )
