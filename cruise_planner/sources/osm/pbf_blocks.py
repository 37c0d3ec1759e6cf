"""The .osm.pbf format: its blocks of protocol buffers, each decoded into arrays at once.

The numbers of the fields are those of fileformat.proto and osmformat.proto.
"""

import lzma
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cruise_planner.arrays import Bools, Ints, expand_ranges
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.osm.elements import DamagedError
from cruise_planner.sources.osm.values import Tags
from cruise_planner.sources.tables.files import check_size

UNITS_PER_DEGREE = 10**7
FAULTS = (ValueError, LookupError, OverflowError, zlib.error, lzma.LZMAError)
_MOST_HEADER_BYTES, _MOST_BLOCK_BYTES = 2**16, 2**25  # as the format lays down
_MOST_FIELDS = 32  # of an element; the format has 10
_KNOWN_FEATURES = {b"OsmSchema-V0.6", b"DenseNodes", b"HistoricalInformation"}

Bytes = NDArray[np.uint8]
Fields = dict[int, list[int]]  # by number: the start and end of each occurrence, or an integer twice


class Lists(NamedTuple):
    """A list of numbers for each element, end to end."""

    starts: Ints  # with the total as a last entry
    values: Ints

    def of(self, rows: Ints) -> "Lists":
        starts, stops = self.starts[rows], self.starts[rows + 1]
        return Lists(np.append(0, np.cumsum(stops - starts)), self.values[expand_ranges(starts, stops)[1]])

    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def slices(self) -> Iterator[slice]:
        starts = self.starts.tolist()
        return map(slice, starts, starts[1:])


@dataclass(frozen=True, eq=False)
class Group:
    """Elements of one kind. Texts are positions in `strings`."""

    kind: str  # "n", "w" or "r"
    ids: Ints
    strings: NDArray[np.object_]
    keys: Lists
    values: Lists
    history: Callable[[], tuple[Ints, Bools]]  # the version of each, and whether it is deleted
    lonlat: Ints | None = None  # of nodes, in units
    # The nodes of ways; or the ids, kinds and roles of the members of relations.
    parts: tuple[Lists, ...] = ()

    def has_any(self, keys: Collection[str]) -> Bools:
        is_key = np.fromiter(map(keys.__contains__, self.strings.tolist()), bool, len(self.strings))
        return np.bincount(self.keys.owners()[is_key[self.keys.values]], minlength=len(self.ids)) > 0

    def value_of(self, key: str) -> Ints:
        """-1 for an element without that key."""
        found, is_key = np.full(len(self.ids), -1), (self.strings == key)[self.keys.values]
        found[self.keys.owners()[is_key]] = self.values.values[is_key]
        return found

    def texts_of(self, key: str, rows: Ints) -> list[str]:
        """Empty for an element without that key."""
        texts: list[str] = np.append(self.strings, "")[self.value_of(key)[rows]].tolist()
        return texts

    def kinds(self, rows: Ints, matters: Callable[[str], bool]) -> tuple[list[Tags], Ints]:
        """The distinct sets of the tags whose keys matter, and which of them each element has."""
        keys, values, size = self.keys.of(rows), self.values.of(rows), len(self.strings)
        counts = np.bincount(keys.values, minlength=size) > 0
        counts[counts] = list(map(matters, self.strings[counts].tolist()))
        is_kept = counts[keys.values]
        pairs = (keys.values * size + values.values)[is_kept]
        data, starts = pairs.tobytes(), np.append(0, np.cumsum(is_kept))[keys.starts] * pairs.itemsize
        found: dict[bytes, int] = {}
        which = np.array(
            [found.setdefault(data[part], len(found)) for part in Lists(starts, pairs).slices()], np.intp
        )
        return list(self.tags(rows[np.unique(which, return_index=True)[1]])), which

    def tags(self, rows: Ints) -> Iterator[Tags]:
        keys, values = self.keys.of(rows), self.values.of(rows)
        pairs = list(
            zip(self.strings[keys.values].tolist(), self.strings[values.values].tolist(), strict=True)
        )
        return (dict(pairs[part]) for part in keys.slices())


class PbfFile:
    """Damage shows as DamagedError, or as one of `FAULTS`."""

    def __init__(self, path: Path, label: str) -> None:
        self._path, self._label = path, label
        with path.open("rb") as file:
            self._blobs = list(self._find_blobs(file))
            header = _unpacked(file, *self._blobs[0][1:])
        needed = set(_texts(header, _fields(header)[4]))
        if unknown := needed - _KNOWN_FEATURES:
            raise DamagedError(repr(min(unknown)).removeprefix("b"))
        self.is_history = b"HistoricalInformation" in needed

    def groups(self, progress: Progress) -> Iterator[Group]:
        unpacked = 0
        with self._path.open("rb") as file:
            for at, (kind, start, size) in enumerate(self._blobs):
                progress.advance(at / len(self._blobs))
                if kind == b"OSMData":
                    block = _unpacked(file, start, size)
                    check_size(self._label, unpacked := unpacked + len(block))
                    yield from _groups(block)

    def _find_blobs(self, file: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
        """The kind, start and size of each. A file that is cut off or too large shows before any work."""
        file_size, end, unpacked = self._path.stat().st_size, 0, 0
        while end < file_size:
            file.seek(end)
            header_size = int.from_bytes(file.read(4))
            header = file.read(min(header_size, _MOST_HEADER_BYTES))
            fields = _fields(header)
            start, size = end + 4 + header_size, _integer(fields, 3)
            end = start + size
            if not 0 < size <= _MOST_BLOCK_BYTES or end > file_size:
                raise incomplete()
            head = file.read(8)
            unpacked += _varint(head, 1)[0] if head[0] == 2 << 3 else size
            check_size(self._label, unpacked)
            yield _texts(header, fields[1])[0], start, size


def _unpacked(file: BinaryIO, start: int, size: int) -> bytes:
    file.seek(start)
    blob = file.read(size)
    fields = _fields(blob)
    if fields[1]:
        return _texts(blob, fields[1])[0]
    unpackers: dict[int, Callable[[bytes, int], bytes]] = {
        3: zlib.decompressobj().decompress,
        4: lzma.LZMADecompressor().decompress,
        6: _from_lz4,
    }
    size = _integer(fields, 2)
    for number, unpack in unpackers.items():
        if fields[number]:
            block = unpack(_texts(blob, fields[number])[0], min(size, _MOST_BLOCK_BYTES) + 1)
            if len(block) != size:
                raise incomplete()
            return block
    raise DamagedError(tr("its compression is not zlib, LZMA or LZ4"))


def _from_lz4(packed: bytes, most: int) -> bytes:
    """Each token brings some bytes as they are, then repeats some earlier ones."""
    block, at = bytearray(), 0

    def length(count: int) -> int:
        nonlocal at
        goes_on = count == 15
        while goes_on:
            count, goes_on, at = count + packed[at], packed[at] == 255, at + 1
        return min(count, most)

    while len(block) < most:
        token, at = packed[at], at + 1
        count = length(token >> 4)
        block += packed[at : at + count]
        back, at = int.from_bytes(packed[at + count : at + count + 2], "little"), at + count + 2
        if not back:
            break
        count, start = length(token & 15) + 4, len(block) - back
        block += (block[start : start + count] * (count // back + 1))[:count]
    return bytes(block)


def _groups(block: bytes) -> Iterator[Group]:
    data, top = np.frombuffer(block, np.uint8), _fields(block)
    table = _texts(block, _fields(block, *top[1][:2])[1]) if top[1] else []
    strings = np.array([text.decode(errors="replace") for text in table], dtype=object)
    offset = np.array([_integer(top, 20), _integer(top, 19)], np.uint64).view(np.int64)

    def position(lon: Ints, lat: Ints) -> Ints:
        return np.asarray((offset + np.column_stack([lon, lat]) * (_integer(top, 17) or 100)) // 100)

    for span in zip(top[2][::2], top[2][1::2], strict=True):
        group = _fields(block, *span)
        if group[2]:
            yield _dense_nodes(_Messages(data, np.reshape(group[2][:2], (1, 2)).T), strings, position)
        for number, kind in {1: "n", 3: "w", 4: "r"}.items():
            if not group[number]:
                continue
            each = _Messages(data, np.reshape(group[number], (-1, 2)).T)
            tags = each.lists(2), each.lists(3)
            if kind == "n":
                ids, lon, lat = (_signed(each.integers(field)) for field in (1, 9, 8))
                yield Group(kind, ids, strings, *tags, each.history, position(lon, lat))
            else:
                parts = (each.sums(8),) if kind == "w" else (each.sums(9), each.lists(10), each.lists(8))
                yield Group(kind, each.integers(1), strings, *tags, each.history, parts=parts)


def _dense_nodes(
    dense: "_Messages", strings: NDArray[np.object_], position: Callable[[Ints, Ints], Ints]
) -> Group:
    ids, lon, lat = (dense.sums(field).values for field in (1, 9, 8))
    # Keys and values alternate, and a 0 in a key's place ends a node's.
    stream = dense.lists(10).values
    zeros = np.flatnonzero(stream == 0)
    ends = zeros[np.diff(zeros, prepend=-1) % 2 == 1]
    starts = np.append(0, (ends - np.arange(len(ends))) // 2) if len(stream) else np.zeros(len(ids) + 1, int)
    if not len(ids) == len(lon) == len(starts) - 1:
        raise incomplete()
    keys, values = np.delete(stream, ends).reshape(-1, 2).T

    def history() -> tuple[Ints, Bools]:
        info = dense.inner(5)
        versions, is_visible = info.lists(1).values, info.lists(6).values
        return np.resize(versions, len(ids)), np.resize(is_visible == 0, len(ids))  # zeros where unstated

    return Group("n", ids, strings, Lists(starts, keys), Lists(starts, values), history, position(lon, lat))


class _Messages:
    """Many of one type, read field by field in step."""

    def __init__(self, data: Bytes, spans: Ints) -> None:
        self._data = data
        self._spans: dict[int, Ints] = defaultdict(lambda: np.zeros_like(spans))  # as in `Fields`
        rows = np.flatnonzero(spans[0] < spans[1])
        at = spans[0, rows]
        for _ in range(_MOST_FIELDS):
            if not len(rows):
                return
            key, at = _varints_at(data, at)
            value, at = _varints_at(data, at)
            is_integer = key & 7 == 0
            start, at = np.where(is_integer, value, at), np.where(is_integer, at, at + value)
            if (~is_integer & ((key & 7 != 2) | (at < start)) | (at > spans[1, rows])).any():
                break
            # An integer's end is 1, which tells a stated 0 from none.
            found = np.array([start, np.where(is_integer, 1, at)])
            for number in np.flatnonzero(np.bincount(np.clip(key >> 3, 0, _MOST_FIELDS))).tolist():
                has = key >> 3 == number
                self._spans[number][:, rows[has]] = found[:, has]
            goes_on = at < spans[1, rows]
            rows, at = rows[goes_on], at[goes_on]
        raise incomplete()

    def integers(self, number: int) -> Ints:
        return np.asarray(self._spans[number][0])

    def inner(self, number: int) -> "_Messages":
        return _Messages(self._data, self._checked(number))

    def lists(self, number: int) -> Lists:
        starts, stops = self._checked(number)
        data = (
            self._data[starts[0] : stops[0]]
            if len(starts) == 1
            else self._data[expand_ranges(starts, stops)[1]]
        )
        firsts = np.append(0, np.flatnonzero(data < 0x80) + 1)
        bounds = np.searchsorted(firsts, np.append(0, np.cumsum(stops - starts)))
        return Lists(bounds, _varints_at(data, firsts[:-1])[0])

    def sums(self, number: int) -> Lists:
        """Of lists that hold each number's step from the one before."""
        starts, steps = self.lists(number)
        totals = np.append(0, np.cumsum(_signed(steps)))
        return Lists(starts, totals[1:] - np.repeat(totals[starts[:-1]], np.diff(starts)))

    def history(self) -> tuple[Ints, Bools]:
        info = self.inner(4)
        is_visible, is_stated = info._spans[6]
        return info.integers(1), (is_stated > 0) & (is_visible == 0)

    def _checked(self, number: int) -> Ints:
        starts, stops = spans = self._spans[number]
        if ((starts < 0) | (starts > stops)).any():  # it was an integer
            raise incomplete()
        return spans


def _varints_at(data: Bytes, at: Ints) -> tuple[Ints, Ints]:
    """The numbers that start there, at 7 bits to a byte, and where each ends."""
    byte, end = data[at], at + 1
    values, rows = (byte & 0x7F).astype(np.int64), np.flatnonzero(byte > 0x7F)
    for shift in range(7, 64, 7):
        if not len(rows):
            break
        byte = data[end[rows]]
        values[rows] |= (byte & 0x7F).astype(np.int64) << shift
        end[rows] += 1
        rows = rows[byte > 0x7F]
    return values, end


def _signed(zigzag: Ints) -> Ints:
    return np.asarray((zigzag.view(np.uint64) >> np.uint64(1)).view(np.int64) ^ -(zigzag & 1))


def _fields(data: bytes, at: int = 0, end: int | None = None) -> Fields:
    """Of one message."""
    found: Fields = defaultdict(list)
    end = len(data) if end is None else end
    while at < end:
        key, value = data[at], data[at + 1]
        if key | value < 0x80:
            at += 2
        else:
            key, at = _varint(data, at)
            value, at = _varint(data, at)
        if key & 7 == 2:
            found[key >> 3] += at, (at := at + value)
        elif key & 7 == 0:
            found[key >> 3] += value, value
        else:
            break
    if at != end:
        raise incomplete()
    return found


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for length, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * length
        if byte < 0x80:
            return value, at + length + 1
    raise incomplete()


def _integer(fields: Fields, number: int) -> int:
    return fields[number][-1] if fields[number] else 0


def _texts(data: bytes, spans: list[int]) -> list[bytes]:
    return [data[start:end] for start, end in zip(spans[::2], spans[1::2], strict=True)]


def incomplete() -> DamagedError:
    return DamagedError(tr("a block of data is incomplete"))
