"""`cruise-planner download`."""

import os
import shutil
from argparse import Namespace
from pathlib import Path
from typing import Any

from cruise_planner.cli import arguments, terminal
from cruise_planner.errors import InputError
from cruise_planner.outputs.atomic_write import check_target, drafted, publish
from cruise_planner.parsing import parse_numbers
from cruise_planner.progress import Progress
from cruise_planner.sources.options import DEFAULT_PLACE_SERVER, DEFAULT_SERVER


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "download",
        help="Download an area from OpenStreetMap",
        description="Download the roads, restrictions, barriers, stops and places of an area as an OSM file.",
    )
    area = parser.add_mutually_exclusive_group(required=True)
    area.add_argument("--bbox", metavar="WEST,SOUTH,EAST,NORTH", help="The area, in degrees")
    area.add_argument("--place", metavar="NAME", help="The area, by its name")
    arguments.add_output(parser, "AREA.osm")
    parser.add_argument(
        "--server", default=DEFAULT_SERVER, metavar="URL", help="Overpass (default: %(default)s)"
    )
    parser.add_argument(
        "--place-server", default=DEFAULT_PLACE_SERVER, metavar="URL", help="Nominatim (default: %(default)s)"
    )
    parser.add_argument("--cache-dir", type=Path, metavar="FOLDER", help="Where downloads are kept for reuse")
    parser.add_argument("--refresh", action="store_true", help="Download even if the area is in the cache")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from cruise_planner.sources.download import area_km2, download_area

    if options.output.suffix.lower() != ".osm":
        raise InputError(f"{options.output} will be OSM XML. End its name in .osm.")
    check_target(options.output, overwrite=options.overwrite)
    with terminal.progress_bar() as progress:
        bounds = _bounds(options, progress)
        cached = download_area(
            bounds,
            cache_dir=options.cache_dir or _user_cache(),
            server=options.server,
            refresh=options.refresh,
            progress=progress.part(0, 1, "Downloading"),
        )
    check_target(options.output, overwrite=options.overwrite)
    with drafted(options.output) as draft:
        shutil.copyfile(cached, draft)
        publish(draft, options.output)
    area = f"Area: {','.join(f'{edge:.5f}' for edge in bounds)} ({area_km2(bounds):,.1f} km²)"
    terminal.print_lines([area, "© OpenStreetMap contributors, ODbL", f"Wrote {options.output}"])


def _bounds(options: Namespace, progress: Progress) -> tuple[float, float, float, float]:
    from cruise_planner.sources.download import find_place

    if options.place is not None:
        looking = progress.part(0, 0, "Finding the place")
        return find_place(options.place, server=options.place_server, progress=looking)
    edges = parse_numbers(options.bbox)
    if len(edges) != 4:
        raise InputError(
            f'"{options.bbox}" is not an area. Give west,south,east,north, such as 6.0,50.7,6.2,50.8.'
        )
    return edges[0], edges[1], edges[2], edges[3]


def _user_cache() -> Path:
    folder = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(folder) / "cruise-planner"
