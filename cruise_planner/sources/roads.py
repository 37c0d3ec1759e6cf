"""The one way in for roads, whatever holds them. Only the reader that is needed loads."""

from dataclasses import replace
from functools import cache

import geopandas as gpd

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.sources.model import RoadMap
from cruise_planner.sources.options import SAMPLE_TOWN, RoadSource
from cruise_planner.sources.osm import is_osm_file, read_osm
from cruise_planner.sources.tables.layers import read_layer

# Settings for line layers. Naming the tag that is read anyway changes nothing, and so is allowed.
_LAYER_SETTINGS = {
    "class_field": "highway",
    "oneway_field": "oneway",
    "name_field": "name",
    "speed_field": "maxspeed",
    "lanes_field": "lanes",
    "width_field": "maxwidth",
    "level_field": "layer",
    "crs": "epsg:4326",
    "encoding": "utf-8",
    **dict.fromkeys(
        ("access_field", "classes", "oneway_codes", "speed_unit", "width_unit", "split_crossings")
    ),
}


def read_roads(source: RoadSource, progress: Progress = UNWATCHED) -> RoadMap:
    return _read(source, progress, survey=False)


def survey_roads(source: RoadSource, progress: Progress = UNWATCHED) -> RoadMap:
    """As `read_roads`, but an unknown code closes its road, and near misses and crossings are listed."""
    return _read(source, progress, survey=True)


@cache
def _sample_town() -> RoadMap:
    """It takes a second to lay out, and is always the same."""
    from cruise_planner.sources.sample_town import sample_town

    return sample_town()


def _read(source: RoadSource, progress: Progress, *, survey: bool) -> RoadMap:
    if isinstance(source.data, str) and source.data == SAMPLE_TOWN:
        _refuse_layer_settings(source)
        return _sample_town()
    if source.path is not None and is_osm_file(source.path):
        _refuse_layer_settings(source)
        return read_osm(source.path, progress)
    from cruise_planner.sources.road_layers import graphs

    if graphs.is_graph(source):
        road_map = graphs.read_graph(source, progress, survey=survey)
        note = tr("A graph holds no turn restrictions: every turn is assumed to be allowed.")
    else:
        layer = read_layer(
            graphs.with_edge_ids(source), kind="lines", limit=limits.MAX_ROADS, progress=progress.part(0, 0.3)
        )
        road_map = _read_layer(layer, source, progress.part(0.3, 1), survey=survey)
        note = tr(
            "The road layer holds no turn restrictions: a turn is assumed to be allowed unless you ban it."
        )
    return road_map if road_map.restrictions else replace(road_map, notes=(*road_map.notes, note))


def _read_layer(layer: gpd.GeoDataFrame, source: RoadSource, progress: Progress, *, survey: bool) -> RoadMap:
    from cruise_planner.sources.road_layers import graphs, here, read_lines
    from cruise_planner.sources.road_layers.fields import is_here
    from cruise_planner.sources.road_layers.overture import is_overture, read_segments

    if is_overture(layer):
        return read_segments(layer, source, progress, survey=survey)
    node_fields = graphs.node_fields(layer)
    if is_here(layer.columns):
        layer, node_fields = here.with_tags(layer), node_fields or here.node_fields(layer)
    return read_lines(layer, source, progress, survey=survey, node_fields=node_fields)


def _refuse_layer_settings(source: RoadSource) -> None:
    for setting, harmless in _LAYER_SETTINGS.items():
        value = getattr(source, setting)
        if value and str(value).lower() != harmless:
            message = tr(
                "{file} is read by its own tags, so the settings for a line layer (fields, codes, units, CRS "
                'and splitting) do not apply. Clear the setting "{value}", or choose a line layer.'
            )
            shown = value if isinstance(value, str) else setting.replace("_", " ")
            raise InputError(message.format(file=source.label, value=shown), setting=setting)
