"""The bounds of a named place, from Nominatim."""

from collections.abc import Mapping
from typing import Any

import requests

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.download.overpass import Bounds
from cruise_planner.sources.download.transfer import check_socks, describe, host_of, open_session, pause
from cruise_planner.sources.options import DEFAULT_PLACE_SERVER

_TIMEOUT_S = 20
_PAUSE_S = 1.0  # Nominatim's usage policy allows one request a second
# The outlines only tell an area from a point, so they may be coarse.
_SEARCH = {
    "format": "json",
    "limit": "40",
    "dedupe": "0",
    "polygon_geojson": "1",
    "polygon_threshold": "0.01",
}


def find_place(
    name: str,
    *,
    server: str = DEFAULT_PLACE_SERVER,
    proxies: Mapping[str, str] | None = None,
    progress: Progress = UNWATCHED,
) -> Bounds:
    """The best match that has a boundary or, where none has, the best match."""
    if not name.strip():
        raise InputError(tr("Type the name of a town or district."))
    host = host_of(server)
    address, query = server.strip().rstrip("/") + "/search", {"q": name.strip(), **_SEARCH}
    pause(_PAUSE_S, progress)
    try:
        with open_session() as session:
            reply = progress.wait_for(
                lambda: session.get(address, params=query, proxies=dict(proxies or {}), timeout=_TIMEOUT_S)
            )
        reply.raise_for_status()
    except (requests.RequestException, ValueError) as error:
        check_socks(error)
        raise _failed(host, describe(error)) from None
    try:
        if (matches := reply.json()) == []:
            message = tr("No place called {name} was found. Check the spelling, or add the country.")
            raise InputError(message.format(name=name.strip()))
        south, north, west, east = map(float, max(matches, key=_rank)["boundingbox"])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise _failed(host, tr("its reply was not a list of places")) from None
    return west, south, east, north


def _rank(match: Mapping[str, Any]) -> tuple[bool, float]:
    return match.get("geojson", {}).get("type") in ("Polygon", "MultiPolygon"), match.get("importance") or 0


def _failed(host: str, cause: str) -> InputError:
    message = tr(
        "The search on {server} failed: {cause}. "
        "Check the connection and the proxy settings, or download a map area instead."
    )
    return InputError(message.format(server=host, cause=cause))
