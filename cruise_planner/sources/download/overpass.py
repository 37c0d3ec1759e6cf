"""Fetches all that the reader uses of an area in one query, checks that the reply is whole, and keeps it."""

import hashlib
import math
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from os import fsync
from pathlib import Path

import requests

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import POLL_S, UNWATCHED, Progress
from cruise_planner.sources.download.transfer import check_socks, describe, host_of, open_session, pause
from cruise_planner.sources.options import DEFAULT_SERVER
from cruise_planner.sources.osm.elements import (
    BUS_ROUTES,
    KM_PER_DEGREE,
    DamagedError,
    Elements,
    UnfinishedError,
)
from cruise_planner.sources.osm.home_tags import DWELLINGS
from cruise_planner.sources.osm.place_tags import DESTINATIONS
from cruise_planner.sources.osm.scenery_tags import DISTRICTS, SCENERY_WAYS
from cruise_planner.sources.osm.text_formats import read_text
from cruise_planner.sources.tables.files import check_size
from cruise_planner.units import Unit, shown_units

Bounds = tuple[float, float, float, float]  # west, south, east and north, in degrees

SERVER_TIME_LIMIT_S = 180


_MOST_BANKS = 100  # ways around one water: a great lake would bring all of its shore
_CHUNK_BYTES = 2**18
_TYPICAL_BYTES = 20 * 2**20  # replies state no length, so the bar is half full at this size
_ONE_AT_A_TIME = threading.Lock()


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
            "The area covers {area}, and a download is limited to {limit}. "
            "Choose a smaller area, or use an .osm.pbf extract."
        )
        area, limit = (
            shown_units().text(km2, Unit.KM2, 0) for km2 in (area_km2(bounds), limits.MAX_DOWNLOAD_KM2)
        )
        raise InputError(message.format(area=area, limit=limit))


def overpass_query(bounds: Bounds) -> str:
    west, south, east, north = bounds
    box = f"({south:.6f},{west:.6f},{north:.6f},{east:.6f})"
    places = [
        f'["{key}"]' if values is None else f'["{key}"~"^({"|".join(sorted(values))})(;|$)",i]'
        for key, values in DESTINATIONS.items()
    ]
    stops = ['["highway"="bus_stop"]', '["public_transport"~"^(platform|stop_position)$"]']
    homes = ['["landuse"="residential"]']
    if area_km2(bounds) <= limits.MAX_BUILDINGS_KM2:
        homes.append(f'["building"~"^({"|".join(DWELLINGS)})$"]')
    scenery = [f'["{key}"~"^({"|".join(kinds)})$"]' for key, kinds in SCENERY_WAYS.items()]
    return "\n".join(
        [
            f"[out:xml][timeout:{SERVER_TIME_LIMIT_S}];",
            f'way["highway"]{box}->.roads;',
            'rel(bw.roads)["type"~"^restriction"]->.restrictions;',
            f'rel(bw.roads)["route"~"^({"|".join(BUS_ROUTES)})$"]->.lines;',
            "(",
            *(f"{kind}{tag}{box};" for tag in places + stops for kind in ("node", "way")),
            *(f"way{tag}{box};" for tag in homes + scenery),
            f'node["place"~"^({"|".join(DISTRICTS)})$"]{box};',
            ")->.places;",
            "(",
            *(f'rel["type"="multipolygon"]{tag}{box};' for tag in places + homes),
            f'rel["type"="multipolygon"]["natural"="water"]{box}(if:count_members()<={_MOST_BANKS});',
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


@dataclass(frozen=True)
class Patience:
    attempts: int = 3
    after_failure_s: float = 5.0
    after_rate_limit_s: float = 30.0
    connect_s: float = 15.0
    silence_s: float = SERVER_TIME_LIMIT_S + 30.0


DEFAULT_PATIENCE = Patience()


class _RetryError(Exception):
    """A failure that may pass."""

    def __init__(self, cause: str, *, rate_limited: bool = False) -> None:
        super().__init__(cause)
        self.rate_limited = rate_limited


def download_area(
    bounds: Bounds,
    *,
    cache_dir: Path,
    server: str = DEFAULT_SERVER,
    proxies: Mapping[str, str] | None = None,
    refresh: bool = False,
    progress: Progress = UNWATCHED,
    patience: Patience = DEFAULT_PATIENCE,
) -> Path:
    """An .osm file of the area. Without `proxies`, the system's proxy settings apply."""
    check_bounds(bounds)
    query = overpass_query(bounds)
    digest = hashlib.sha256(query.encode()).hexdigest()[:12]
    path = cache_dir / f"{bounds[0]:.3f}_{bounds[1]:.3f}_{digest}.osm".replace("-", "m")
    if path.is_file() and not refresh:
        return path
    request = _Request(server.strip(), host_of(server), query, dict(proxies or {}), patience)
    partial = path.with_suffix(f".{uuid.uuid4().hex[:8]}.part")
    try:
        with _our_turn(progress):
            if refresh or not path.is_file():  # the download that we waited for may have been this one
                cache_dir.mkdir(parents=True, exist_ok=True)
                request.fetch(partial, progress)
                partial.replace(path)
    except OSError as error:
        message = tr(
            "The download cannot be saved in {folder} ({cause}). Free some space or use another folder."
        )
        raise InputError(message.format(folder=cache_dir, cause=error.strerror)) from error
    finally:
        with suppress(OSError):
            partial.unlink()
    return path


@contextmanager
def _our_turn(progress: Progress) -> Iterator[None]:
    while not _ONE_AT_A_TIME.acquire(timeout=POLL_S):
        progress.check()
    try:
        yield
    finally:
        _ONE_AT_A_TIME.release()


@dataclass(frozen=True, repr=False)
class _Request:
    server: str
    host: str
    query: str
    proxies: dict[str, str]
    patience: Patience

    def fetch(self, path: Path, progress: Progress) -> None:
        attempts_left = self.patience.attempts
        while True:
            try:
                self._receive(path, progress.part(0.0, 0.85, tr("Downloading from OpenStreetMap")))
                return self._verify(path, progress.part(0.85, 1.0, tr("Checking the download")))
            except _RetryError as failure:
                attempts_left -= 1
                if attempts_left <= 0:
                    message = tr(
                        "The download from {server} failed: {cause}. Check the connection and the proxy "
                        "settings, try again in a few minutes, or choose another server."
                    )
                    raise InputError(message.format(server=self.host, cause=failure)) from None
                patience = self.patience
                pause_s = patience.after_rate_limit_s if failure.rate_limited else patience.after_failure_s
            pause(pause_s, progress.part(0.0, 0.0, tr("Waiting to try the server again")))

    def _receive(self, path: Path, progress: Progress) -> None:
        with path.open("wb") as file, open_session() as session:
            try:
                reply = progress.wait_for(lambda: self._post(session))
                if reply.status_code != HTTPStatus.OK:
                    reply.close()  # a streamed reply holds its socket until it is read
                    self._refuse(reply.status_code)
                chunks = reply.iter_content(_CHUNK_BYTES)
                while chunk := progress.wait_for(lambda: next(chunks, b"")):
                    check_size(self.host, file.tell() + len(chunk))
                    file.write(chunk)
                    progress.advance(file.tell() / (file.tell() + _TYPICAL_BYTES))
            except (requests.RequestException, ValueError) as error:
                check_socks(error)
                raise _RetryError(describe(error)) from None
            file.flush()
            fsync(file.fileno())

    def _post(self, session: requests.Session) -> requests.Response:
        timeout = self.patience.connect_s, self.patience.silence_s
        form = {"data": self.query}
        return session.post(self.server, data=form, proxies=dict(self.proxies), timeout=timeout, stream=True)

    def _refuse(self, status: int) -> None:
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            cause = tr("it has had too many requests from this computer (HTTP status 429)")
            raise _RetryError(cause, rate_limited=True)
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise _RetryError(tr("it is busy or out of order (HTTP status {status})").format(status=status))
        if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            raise InputError(tr("The proxy refused the download. Check its user name and password."))
        message = tr(
            "{server} refused the download (HTTP status {status}). "
            "Check the server's address, or choose another server."
        )
        raise InputError(message.format(server=self.host, status=status))

    def _verify(self, path: Path, progress: Progress) -> None:
        """Overpass sends status 200 before it starts, so only the reply itself shows a failure."""
        if not path.stat().st_size:
            raise _RetryError(tr("its reply was empty"))
        elements = Elements(self.host)
        try:
            read_text(path, elements, progress)
        except UnfinishedError as error:
            message = tr("{server} gave up on this area ({cause}). Choose a smaller area or another server.")
            raise InputError(message.format(server=self.host, cause=error)) from None
        except DamagedError:
            raise _RetryError(tr("its reply was cut off or was not OpenStreetMap data")) from None
        if not elements.roads:
            message = tr(
                "{server} has no roads in this area. Choose an area with streets, or a server that covers it."
            )
            raise InputError(message.format(server=self.host))
