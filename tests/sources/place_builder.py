"""A square of road and a few places beside it, anywhere on the globe."""

import geopandas as gpd
import numpy as np
import shapely

from cruise_planner.sources.frame import LONLAT, Frame
from cruise_planner.sources.model import RoadMap, road_table
from cruise_planner.sources.options import PlaceSource
from cruise_planner.sources.places import read_places

GERMANY = (6.1, 50.8)
BEIJING = (116.4, 39.9)


def roads_at(centre=GERMANY, source_crs=LONLAT):
    ring = shapely.box(-2000, -2000, 2000, 2000).exterior
    return RoadMap(Frame.centred_on(*centre, source_crs), road_table([shapely.LineString(ring)], [0], [0]))


def layer(geometries, centre=GERMANY, crs=4326, **fields):
    """From geometries in metres from the centre."""
    return gpd.GeoDataFrame(fields, geometry=list(geometries), crs=roads_at(centre).frame.crs).to_crs(crs)


def read(data, centre=GERMANY, **options):
    return read_places([PlaceSource(data, **options)], roads_at(centre))


def saved(folder, text, name="pois.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def lonlat(places, centre=GERMANY):
    xy = shapely.get_coordinates(places.table.geometry)
    return np.round(roads_at(centre).frame.restore_xy(xy, LONLAT), 5).tolist()


def has_note(places, text):
    return any(text in note for note in places.notes)
