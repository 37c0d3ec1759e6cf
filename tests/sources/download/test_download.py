import base64
import json
import socket
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import pytest
import requests

from cruise_planner import limits
from cruise_planner.errors import CancelledError, InputError, MissingPackageError
from cruise_planner.progress import Progress
from cruise_planner.sources.download import (
    Patience,
    area_km2,
    download_area,
    find_place,
    overpass,
    place_names,
)
from cruise_planner.sources.osm import read_osm
from cruise_planner.sources.osm.place_tags import DESTINATIONS
from tests.overpass_server import HASTY, SILENCE, OverpassServer, Reply, timed_out
from tests.sources.osm.builder import Osm, small_town

BOUNDS = (6.09, 50.79, 6.12, 50.81)
TOWN = small_town().xml()


@dataclass
class CancelWhen:
    condition: object

    def show(self, fraction, stage):
        pass

    def is_cancelled(self):
        return bool(self.condition())


@pytest.fixture(autouse=True)
def pauses_before_searches(monkeypatch):
    pauses = []
    monkeypatch.setattr(place_names, "pause", lambda seconds, _: pauses.append(seconds))
    return pauses


def download(server, folder, bounds=BOUNDS, patience=HASTY, **options):
    return download_area(bounds, cache_dir=folder, server=server.url, patience=patience, **options)


def test_one_identified_request_gives_a_file_that_the_reader_reads(tmp_path):
    with OverpassServer(Reply(TOWN)) as server:
        path = download(server, tmp_path / "新 folder")
    [request] = server.requests
    assert request.headers["User-Agent"].startswith("CruisePlanner/")
    assert len(read_osm(path).restrictions) == 1
    assert list(path.parent.iterdir()) == [path]


def test_the_query_asks_for_all_that_the_reader_uses_in_south_west_north_east_order(tmp_path):
    with OverpassServer(Reply(TOWN)) as server:
        download(server, tmp_path)
    query = server.requests[0].fields["data"]
    assert 'way["highway"](50.790000,6.090000,50.810000,6.120000)' in query
    values = [value for listed in DESTINATIONS.values() for value in listed or ()]
    for word in (
        "restriction",
        "trolleybus",
        "bus_stop",
        "multipolygon",
        "node(w.roads)",
        *DESTINATIONS,
        *values,
    ):
        assert word in query


def test_an_area_is_fetched_again_only_on_refresh(tmp_path):
    with OverpassServer(Reply(TOWN)) as server:
        first = download(server, tmp_path)
        assert (download(server, tmp_path), len(server.requests)) == (first, 1)
        assert (download(server, tmp_path, refresh=True), len(server.requests)) == (first, 2)
        assert download(server, tmp_path, (*BOUNDS[:3], 50.82)) != first


def test_a_failed_refresh_keeps_the_old_file(tmp_path):
    with OverpassServer(Reply(TOWN), Reply(TOWN[:300])) as server:
        path = download(server, tmp_path)
        with pytest.raises(InputError):
            download(server, tmp_path, refresh=True)
    assert path.read_bytes() == TOWN


PASSING = {
    "429": Reply(status=429),
    "504": Reply(status=504),
    "empty": Reply(),
    "cut off": Reply(TOWN[:300]),
    "cut off|connection failed": Reply(TOWN[:300], length=len(TOWN)),
    "not OpenStreetMap": Reply(b"<html><body>Sign in to this network</body></html>"),
    "connection failed": Reply(status=None),
}


@pytest.mark.parametrize("cause", PASSING)
def test_a_passing_failure_is_retried(tmp_path, cause):
    with OverpassServer(PASSING[cause], Reply(TOWN)) as server:
        assert download(server, tmp_path).read_bytes() == TOWN


@pytest.mark.parametrize("cause", PASSING)
def test_retries_end_with_the_cause_and_leave_no_file(tmp_path, cause):
    with OverpassServer(PASSING[cause]) as server, pytest.raises(InputError, match=cause):
        download(server, tmp_path)
    assert len(server.requests) == 3
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=406), "406"),
        (timed_out(TOWN), "timed out.*smaller area"),
        (Reply(Osm().xml()), "no roads"),
    ],
)
def test_a_lasting_failure_is_neither_retried_nor_kept(tmp_path, reply, cause):
    with OverpassServer(reply) as server, pytest.raises(InputError, match=cause):
        download(server, tmp_path)
    assert len(server.requests) == 1
    assert not list(tmp_path.iterdir())


def test_the_wait_after_a_429_is_30_seconds(tmp_path, monkeypatch):
    pauses = []
    monkeypatch.setattr(overpass, "pause", lambda seconds, _: pauses.append(seconds))
    with OverpassServer(Reply(status=429), Reply(status=504), Reply(TOWN)) as server:
        download(server, tmp_path, patience=Patience())
    assert pauses == [30, 5]


def test_a_silent_server_is_given_up_on(tmp_path):
    with OverpassServer(SILENCE) as server, pytest.raises(InputError, match="in time"):
        download(server, tmp_path, patience=replace(HASTY, attempts=1, silence_s=0.05))


@pytest.mark.parametrize("reply", [SILENCE, Reply(TOWN[:300], stall=True)])
def test_cancel_does_not_wait_for_a_silent_server_and_leaves_no_file(tmp_path, reply):
    with OverpassServer(reply) as server, pytest.raises(CancelledError):
        download(server, tmp_path, progress=Progress(CancelWhen(server.stalling.is_set)))
    assert not list(tmp_path.iterdir())


def test_cancel_ends_the_wait_between_attempts(tmp_path):
    stages = []
    watcher = CancelWhen(lambda: any("Waiting" in stage for stage in stages))
    watcher.show = lambda _, stage: stages.append(stage)
    with OverpassServer(Reply(status=429)) as server, pytest.raises(CancelledError):
        download(server, tmp_path, patience=Patience(after_rate_limit_s=3600), progress=Progress(watcher))
    assert len(server.requests) == 1


def test_a_second_download_waits_for_the_first(tmp_path):
    stop, polls = threading.Event(), iter(range(100))
    with OverpassServer(SILENCE, Reply(TOWN)) as server, ThreadPoolExecutor() as pool:
        pool.submit(download, server, tmp_path, progress=Progress(CancelWhen(stop.is_set)))
        try:
            assert server.stalling.wait(10)
            with pytest.raises(CancelledError):
                download(server, tmp_path / "b", progress=Progress(CancelWhen(lambda: next(polls) > 5)))
            assert len(server.requests) == 1
        finally:
            stop.set()


def test_the_request_goes_through_the_proxy(tmp_path):
    with OverpassServer(Reply(status=500)) as server, OverpassServer(Reply(TOWN)) as proxy:
        download(server, tmp_path, proxies={"http": f"http://ann:s3cret@{proxy.address}"})
    [request] = proxy.requests
    assert (request.target, server.requests) == (server.url, [])
    assert request.headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"ann:s3cret").decode()


@pytest.mark.parametrize(
    ("reply", "port_suffix"), [(Reply(status=407), ""), (Reply(status=None), ""), (Reply(TOWN), "x")]
)
def test_a_proxy_failure_never_shows_the_password(tmp_path, reply, port_suffix):
    with OverpassServer(Reply(TOWN)) as server, OverpassServer(reply) as proxy:
        proxies = {"http": f"http://ann:s3cret@{proxy.address}{port_suffix}"}
        with pytest.raises(InputError, match="proxy") as failure:
            download(server, tmp_path, proxies=proxies)
    assert "s3cret" not in "".join(traceback.format_exception(failure.value))


@pytest.mark.parametrize(
    ("bounds", "cause"),
    [
        ((6, 50, 7, 51), "limited to 900"),
        ((6.2, 50, 6.1, 50.1), "not an area"),
        ((294000, 5628000, 295000, 5629000), "in degrees"),
        ((float("nan"), 50, 6.1, 50.1), "not an area"),
    ],
)
def test_a_huge_or_impossible_area_is_refused_without_a_request(tmp_path, bounds, cause):
    with OverpassServer(Reply(TOWN)) as server, pytest.raises(InputError, match=cause):
        download(server, tmp_path, bounds)
    assert not server.requests


def test_area_shrinks_with_latitude():
    assert area_km2((0, 59.95, 0.1, 60.05)) == pytest.approx(11.12 * 5.56, rel=0.001)


def test_a_reply_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with OverpassServer(Reply(TOWN)) as server, pytest.raises(InputError, match="more than"):
        download(server, tmp_path)


def test_a_folder_that_cannot_be_made_is_found_before_the_request(tmp_path):
    (tmp_path / "file").touch()
    with OverpassServer(Reply(TOWN)) as server, pytest.raises(InputError, match="cannot be saved"):
        download(server, tmp_path / "file" / "cache")
    assert not server.requests


def test_an_address_without_http_is_refused(tmp_path):
    with OverpassServer(Reply(TOWN)) as server, pytest.raises(InputError, match="must start with"):
        download_area(BOUNDS, cache_dir=tmp_path, server=server.address)


def matches(geometry):
    match = {"boundingbox": ["50.7", "50.8", "6.0", "6.2"], "lat": "50.75", "lon": "6.1", "importance": 1}
    return Reply(json.dumps([match | {"display_name": "Town", "geojson": geometry}]).encode())


BOUNDARY = {"type": "Polygon", "coordinates": [[[6, 50.7], [6.2, 50.7], [6.2, 50.8], [6, 50.7]]]}


@pytest.mark.parametrize("geometry", [BOUNDARY, {"type": "Point", "coordinates": [6.1, 50.75]}])
def test_a_place_name_gives_bounds_and_leaves_no_trace(tmp_path, monkeypatch, geometry):
    monkeypatch.chdir(tmp_path)
    with OverpassServer(matches(geometry)) as server:
        assert find_place("亦庄 & O'Brien", server=server.url) == (6.0, 50.7, 6.2, 50.8)
    assert server.requests[0].fields["q"] == "亦庄 & O'Brien"
    assert server.requests[0].headers["User-Agent"].startswith("CruisePlanner/")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(b"[]"), "No place called Nowhere"),
        (Reply(status=429), "429"),
        (Reply(b"<html>"), "not a list"),
        (Reply(b'{"error": "busy"}'), "not a list"),
        (Reply(b"[{}]"), "not a list"),
    ],
)
def test_a_failed_search_names_its_cause_after_one_request(reply, cause, pauses_before_searches):
    with OverpassServer(reply) as server, pytest.raises(InputError, match=cause):
        find_place("Nowhere", server=server.url)
    assert len(server.requests) == 1
    assert pauses_before_searches == [1.0]


def test_the_most_important_match_with_a_boundary_is_chosen():
    found = [
        {"importance": importance, "geojson": {"type": kind}, "boundingbox": [50, 51, west, 9]}
        for importance, kind, west in [(0.9, "Point", 1), (0.2, "Polygon", 2), (0.5, "MultiPolygon", 3)]
    ]
    with OverpassServer(Reply(json.dumps(found).encode())) as server:
        assert find_place("Town", server=server.url) == (3, 50, 9, 51)


def test_a_search_goes_through_the_proxy():
    with OverpassServer(Reply(status=500)) as server, OverpassServer(matches(BOUNDARY)) as proxy:
        find_place("Town", server=server.url, proxies={"http": f"http://{proxy.address}"})
    assert (len(proxy.requests), server.requests) == (1, [])


@pytest.fixture
def dead_ends(monkeypatch):
    """A server and a proxy on a local port where nobody listens, and a Python without PySocks."""

    def lacking(*_, **__):  # what Requests defines where the import fails
        raise requests.exceptions.InvalidSchema("Missing dependencies for SOCKS support.")

    if "socks" in sys.modules:
        monkeypatch.setattr(requests.adapters, "SOCKSProxyManager", lacking)
    monkeypatch.setitem(sys.modules, "socks", None)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        yield {"server": f"http://{address}/", "proxies": {"http": f"socks5h://ann:s3cret@{address}"}}


def test_a_download_asks_for_pysocks(dead_ends, tmp_path):
    with pytest.raises(MissingPackageError, match=r"PySocks is not installed.*SOCKS proxy.*(?i:pysocks)$"):
        download_area((9.0, 50.5, 9.01, 50.51), cache_dir=tmp_path, patience=HASTY, **dead_ends)


def test_a_search_asks_for_pysocks(dead_ends):
    with pytest.raises(MissingPackageError, match="PySocks"):
        find_place("Town", **dead_ends)
