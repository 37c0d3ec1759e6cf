"""The flat plane, in metres, on which all the work is done."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from geopandas.array import from_shapely
from pyproj import CRS, Transformer, network

from cruise_planner.arrays import Floats, Geometries
from cruise_planner.parsing import Location

LONLAT = CRS.from_epsg(4326)


@dataclass(frozen=True)
class Frame:
    """Converts between the roads' own CRS and a projection centred on them."""

    source_crs: CRS
    crs: CRS

    @classmethod
    def centred_on(cls, lon: float, lat: float, source_crs: CRS = LONLAT) -> "Frame":
        # A rounded centre gives the same plane whichever CRS the roads came in.
        plane = CRS(f"+proj=tmerc +lon_0={lon:.1f} +lat_0={lat:.1f} +datum=WGS84 +units=m")
        return cls(source_crs, plane)

    @property
    def is_local_grid(self) -> bool:
        """True for a site grid with no tie to the earth."""
        return self.source_crs.is_engineering

    @property
    def location_crs(self) -> CRS:
        return self.source_crs if self.is_local_grid else LONLAT

    def project_xy(self, xy: Floats, crs: CRS) -> Floats:
        """Rounded to centimetres, so that ties break alike whichever CRS the data came in."""
        if self.is_local_grid:
            return np.round(xy * self._metres_per_unit, 2)
        return np.round(_convert(xy, crs, self.crs), 2)

    def project(self, geometries: Geometries, crs: CRS) -> Geometries:
        projected: Geometries = shapely.transform(geometries, lambda xy: self.project_xy(xy, crs))
        return projected

    def restore_xy(self, xy: Floats, crs: CRS) -> Floats:
        return xy / self._metres_per_unit if self.is_local_grid else _convert(xy, self.crs, crs)

    def restore(self, geometries: Geometries) -> Geometries:
        """Back in the roads' own CRS."""
        restored: Geometries = shapely.transform(geometries, lambda xy: self.restore_xy(xy, self.source_crs))
        return restored

    def layer(self, columns: Any, geometries: Any) -> gpd.GeoDataFrame:
        """For users: in the roads' own CRS."""
        restored = self.restore(np.asarray(from_shapely(geometries)))
        return with_shapes(columns, restored, self.source_crs)

    def point(self, location: Location) -> shapely.Point:
        return shapely.Point(self.project_xy(np.array([location], dtype=float), self.location_crs)[0])

    def location(self, point: shapely.Point) -> Location:
        x, y = self.restore_xy(shapely.get_coordinates(point), self.location_crs)[0]
        return float(x), float(y)

    @property
    def _metres_per_unit(self) -> float:
        return self.source_crs.axis_info[0].unit_conversion_factor


def with_shapes(columns: Any, geometries: Any, crs: CRS | None = None) -> gpd.GeoDataFrame:
    """`columns` are whatever makes a DataFrame. The rows are numbered from 0."""
    shapes = from_shapely(geometries, crs)
    if isinstance(columns, dict):  # twice as quick as adding the shapes to a table
        layer = gpd.GeoDataFrame(columns | {"geometry": shapes}, geometry="geometry")
    else:
        layer = gpd.GeoDataFrame(pd.DataFrame(columns), geometry=shapes)
    layer.index = pd.RangeIndex(len(layer))
    return layer


def keep_proj_offline() -> None:
    """Else PROJ may fetch datum grids, and offline it then turns NAD83 and the like into infinities."""
    network.set_network_enabled(False)  # type: ignore[attr-defined]


@lru_cache(maxsize=32)
def _transformer(source: str, target: str) -> Transformer:
    """Finding one takes longer than converting a whole route."""
    return Transformer.from_crs(source, target, always_xy=True)


def _convert(xy: Floats, source: CRS, target: CRS) -> Floats:
    keep_proj_offline()
    # By their definitions, as a CRS writes itself out anew for each look-up.
    x, y = _transformer(source.srs, target.srs).transform(xy[:, 0], xy[:, 1])
    return np.column_stack([x, y])
