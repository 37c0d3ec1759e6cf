"""A proposal as a QGIS map: its layers in groups, from the top down, and where to look.

The project in the GeoPackage and the print layout both show this.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from pyproj import CRS, Transformer

from cruise_planner.language import tr
from cruise_planner.outputs.landmarks import landmarks
from cruise_planner.outputs.options import Option
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.outputs.route_looks import RouteLook
from cruise_planner.outputs.styles import backdrop, qml
from cruise_planner.outputs.styles import layers as styles

MOST_ROUTE_LAYERS = 20  # more routes share one
_STOP_MM, _SMALL_STOP_MM, _FEW_ROUTES = 4.2, 3.3, 2
_SAME_START_M = 100.0
_MARGIN, _LEAST_MARGIN_M = 0.07, 150.0


@dataclass(frozen=True)
class MapLayer:
    table: str
    title: str
    qml: str = ""
    subset: str = ""  # SQL that picks its rows
    is_shown: bool = True

    def source(self, path: object) -> str:
        return f"{path}|layername={self.table}" + (f"|subset={self.subset}" if self.subset else "")


@dataclass(frozen=True)
class MapGroup:
    title: str
    layers: Sequence[MapLayer]
    is_shown: bool = True


@dataclass(frozen=True)
class ProposalMap:
    groups: Sequence[MapGroup]
    crs_wkt: str  # in metres and true to scale, whatever the plan's own is
    bounds: tuple[float, ...]

    @classmethod
    def of(cls, proposal: Proposal) -> "ProposalMap":
        option, side = proposal.option, styles.driving_side(proposal.plan.settings)
        title = option.name if option.is_today else tr("Proposal: {name}").format(name=option.name)
        own = _of_routes(option.route_ids)
        others = [look for one in proposal.alternatives for look in one.looks]
        details = [
            MapLayer("sharp_turns", tr("Sharp turns to visit"), styles.sharp_turn_style(), own),
            MapLayer("places", tr("Places"), styles.place_style()),
            MapLayer("walksheds", tr("Within a walk of the stops"), _tint(option.colour), own),
            MapLayer(
                "gains",
                str(styles.GAINS.title),
                styles.GAINS.style(),
                f'"proposal_id" = {option.proposal_id:d}',
            ),
            MapLayer(
                "zones", str(styles.SERVICE.title), styles.SERVICE.style(), f'"{styles.SERVICE.column}" >= 0'
            ),
        ]
        tables = {
            "proposals": tr("Options"),
            "key_trips": tr("Times between key places"),
            "departures": tr("Departures"),
        }
        groups = [
            MapGroup(title, [*_points(proposal), *_lines(_in_lanes(option.looks), side)]),
            MapGroup(tr("Today's lines"), _lines(proposal.today.looks if proposal.today else (), side)),
            MapGroup(tr("Alternatives considered"), _lines(others, side), is_shown=False),
            MapGroup(tr("Who gains"), [replace(layer, is_shown=False) for layer in details]),
            MapGroup(tr("Town"), _town(option)),
            MapGroup(tr("Tables"), [MapLayer(*table) for table in tables.items()]),
        ]
        filled = {name for name, table in proposal.plan.layers.items() if len(table)}
        groups = [
            replace(one, layers=[each for each in one.layers if each.table in filled]) for one in groups
        ]
        return cls([group for group in groups if group.layers], *_view(proposal))


def _view(proposal: Proposal) -> tuple[str, tuple[float, ...]]:
    own = crs = proposal.plan.routes.crs
    xy = shapely.get_coordinates([row["geometry"] for row in proposal.option.rows])
    method = own.coordinate_operation.method_name if own.coordinate_operation else ""
    is_flat = own.is_projected and own.axis_info[0].unit_conversion_factor == 1
    # A world map's projection stretches a town, unlike the transverse Mercator of a national grid.
    is_for_world = method.startswith(("Popular", "Mercator", "Equidistant Cylindrical"))
    if not own.is_engineering and (is_for_world or not is_flat):
        lon, lat = Transformer.from_crs(own, "OGC:CRS84", always_xy=True).transform(*xy[0])
        crs = CRS.from_epsg((32601 if lat >= 0 else 32701) + int((lon + 180) % 360 // 6))
        xy = np.transpose(Transformer.from_crs(own, crs, always_xy=True).transform(*xy.T))
    low, high = xy.min(axis=0), xy.max(axis=0)
    margin = max(_MARGIN * (high - low).max(), _LEAST_MARGIN_M)
    return crs.to_wkt(), tuple(map(float, [*(low - margin), *(high + margin)]))


def _points(proposal: Proposal) -> Iterator[MapLayer]:
    option = proposal.option
    if len(moves := option.rows_of("illegal_moves")):
        style = styles.illegal_move_style(set(moves["kind"]))
        yield MapLayer("illegal_moves", tr("Illegal moves"), style, _of_routes(option.route_ids))
    stop_style = _numbered_stops if len(option.looks) <= MOST_ROUTE_LAYERS else styles.stop_style
    yield MapLayer("stops", tr("Stops"), stop_style(option.looks), _distinct_stops(proposal))
    # Under the number of its stop, and large enough to show around that.
    for table, title, size in (("depot", tr("Depot"), 6.8), ("terminal", tr("Terminal"), 5.6)):
        name = qml.quiet_labels(qml.literal(title), styles.INK, 8, place="near", priority=9)
        square = qml.single(("marker", [qml.marker("square", styles.INK, size)]))
        yield MapLayer(table, title, qml.document(square, name))


def _distinct_stops(proposal: Proposal) -> str:
    """Routes that start together show one first stop."""
    routes = [route for route in proposal.routes if len(route.stops)]
    starts = [route.flat(route.stops[:1])[0] for route in routes]
    later = [
        route.route_id
        for at, route in enumerate(routes)
        if shapely.dwithin(starts[:at], starts[at], _SAME_START_M).any()
    ]
    own = _of_routes(proposal.option.route_ids)
    return f'{own} AND NOT ("seq" = 1 AND {_of_routes(later)})' if later else own


def _numbered_stops(looks: Sequence[RouteLook]) -> str:
    """In one layer, so that no route's numbers hide another's."""
    size = _STOP_MM if len(looks) <= _FEW_ROUTES else _SMALL_STOP_MM

    def badge(fill: str, outline: str, ink: str) -> qml.Symbol:
        disc = qml.marker("circle", fill, size, outline=outline, outline_width=0.35)
        return "marker", [disc, qml.number("seq", ink, 0.56 * size)]

    classes = []
    for look in looks:
        for kind, title, symbol in (
            ("existing", tr("Existing stop"), badge(look.colour, "#ffffff", "#ffffff")),
            ("new", tr("New stop"), badge("#ffffff", look.colour, styles.INK)),
        ):
            label = title if look is looks[0] else f"{title}: {look.label}"
            classes.append((f"{look.route_id} {kind}", qml.inert(label), symbol))
    kinds = qml.categorized("""concat("route_id", if("existing", ' existing', ' new'))""", classes)
    return qml.document(qml.kept_apart(kinds, size), qml.obstacles())


def _in_lanes(looks: Sequence[RouteLook]) -> list[RouteLook]:
    """Next to the street, now that the alternatives are out of the way."""
    lanes = list(dict.fromkeys(look.lane for look in looks))
    return [replace(look, lane=lanes.index(look.lane)) for look in looks]


def _lines(looks: Sequence[RouteLook], side: str | None) -> list[MapLayer]:
    looks = [replace(look, label=qml.inert(look.label), same_as=None) for look in looks]
    if len(looks) > MOST_ROUTE_LAYERS or any(look.is_folded for look in looks):
        title = tr("Today's lines") if looks[0].is_folded else tr("Routes")
        style = (
            styles.one_route_style(looks[0], side) if looks[0].is_folded else styles.route_style(looks, side)
        )
        return [MapLayer("routes", title, style, _of_routes(look.route_id for look in looks))]
    return [
        MapLayer(
            "routes",
            look.list_label if look.role == "today" else look.label,
            styles.one_route_style(look, side),
            _of_routes([look.route_id]),
        )
        for look in looks
    ]


def _town(option: Option) -> list[MapLayer]:
    marks = landmarks(option.plan, option.places)
    names = dict(zip(marks["place_id"], marks["name"], strict=True))
    picked = MapLayer("places", tr("Landmarks"), backdrop.landmark_style(names), _among("place_id", names))
    return [
        *[picked] * bool(names),
        MapLayer("backdrop_districts", tr("Districts"), backdrop.district_style()),
        MapLayer("existing_lines", tr("Existing service"), styles.existing_style()),
        MapLayer(
            "backdrop",
            tr("Streets"),
            styles.street_style(backdrop.street_names("\"road_class\" = 'local'", 30_000)),
        ),
        MapLayer("backdrop_lines", tr("Rivers and railways"), backdrop.line_style()),
        MapLayer("backdrop_water", tr("Water"), backdrop.water_style()),
    ]


def _tint(colour: str) -> str:
    return qml.document(qml.single(("fill", [qml.tint(colour)])))


def _of_routes(route_ids: Iterable[int]) -> str:
    return _among("route_id", route_ids)


def _among(column: str, numbers: Iterable[int]) -> str:
    listed = ", ".join(f"{number:d}" for number in numbers)
    return f'"{column}" IN ({listed})'
