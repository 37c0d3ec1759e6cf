"""Which places lie within a walk of some stops."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.spatial import cKDTree

from cruise_planner.arrays import Floats, Ints, least_of_each
from cruise_planner.network.walking import NO_WALK_M, Doors, WalkingNetwork, in_reach
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.transit.demand.pieces import Pieces

_DOOR_SPACING_M = 50.0


class Catchments:
    """An area can be entered anywhere on its edge. A door joins the ways when a stop first comes near.

    Of a point it keeps no shape, which would take five times the memory of its door.
    """

    def __init__(self, walking: WalkingNetwork, pieces: Pieces) -> None:
        self.walking, self.count, shapes = walking, len(pieces), pieces.shapes.copy()
        self._sites = np.flatnonzero(shapely.get_dimensions(shapes) > 0)
        self._site_tree = shapely.STRtree(shapes[self._sites])
        shapes[self._sites] = shapely.segmentize(shapely.simplify(shapes[self._sites], 2), _DOOR_SPACING_M)
        self._piece = np.repeat(np.arange(self.count, dtype=np.int32), shapely.get_num_coordinates(shapes))
        is_plain = len(self._piece) == self.count  # one door each
        xy = pieces.xy if is_plain else shapely.get_coordinates(shapes)
        self._doors = Doors(xy, np.full(len(xy), -1), np.zeros(len(xy)), np.zeros(len(xy)))

    @property
    def bounds(self) -> Floats:
        return np.append(self._doors.xy.min(axis=0), self._doors.xy.max(axis=0))

    def walks_m(self, stop_xy: Floats, walk_m: float, progress: Progress = UNWATCHED) -> csr_array:
        """Stops by pieces, with an entry where the walk is within the limit."""
        shape = len(stop_xy), self.count
        if not len(stop_xy):
            return csr_array(shape)
        near = np.flatnonzero(in_reach(self._doors.xy, stop_xy, walk_m))
        self._join(near[self._doors.way[near] < 0], progress)
        stops = self.walking.doors(stop_xy, progress)
        walks = self.walking.walks_m(stops, self._doors[near], walk_m, progress).tocoo()
        # A stop inside a site or at a door has reached it, however far off the ways are.
        inside, site = self._site_tree.query(shapely.points(stop_xy), predicate="intersects")
        abreast = near[np.isin(self._doors.xy[near, 0], stop_xy[:, 0])]
        at_door = cKDTree(stop_xy).sparse_distance_matrix(
            cKDTree(self._doors.xy[abreast]), 0, output_type="ndarray"
        )
        stop = np.concatenate([walks.row, at_door["i"], inside])
        piece = np.append(self._piece[np.append(near[walks.col], abreast[at_door["j"]])], self._sites[site])
        metres = np.append(walks.data, np.full(len(at_door) + len(site), NO_WALK_M))
        shortest = least_of_each(stop.astype(np.int64) * shape[1] + piece, metres)
        return csr_array((metres[shortest], (stop[shortest], piece[shortest])), shape)

    def _join(self, doors: Ints, progress: Progress) -> None:
        own, joined = self._doors, self.walking.doors(self._doors.xy[doors], progress)
        own.along_m[doors], own.access_m[doors], own.way[doors] = joined.along_m, joined.access_m, joined.way
