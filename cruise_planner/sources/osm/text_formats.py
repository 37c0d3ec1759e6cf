"""OSM XML and Overpass JSON, plain or compressed, with the standard library alone."""

import bz2
import gzip
import json
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any
from xml.parsers import expat

from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.osm.elements import (
    DamagedError,
    Elements,
    Member,
    check_remark,
    check_unpacked_size,
)

_CHUNK_BYTES = 2**18
_ELEMENTS_PER_REPORT = 4096


def read_text(path: Path, elements: Elements, progress: Progress) -> None:
    """The first bytes decide the format, because browsers unpack downloads and keep their names."""
    check_unpacked_size(path.stat().st_size, elements.source)
    try:
        head = next(_chunks(path, elements, progress.part(0, 0)), b"")
        if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            _read_json(_chunks(path, elements, progress.part(0, 0.1)), elements, progress.part(0.1, 1))
        else:
            _XmlReader(elements).read(_chunks(path, elements, progress))
    except (expat.ExpatError, EOFError, zlib.error, ValueError, OverflowError, RecursionError) as error:
        raise DamagedError(str(error)) from error
    except (LookupError, TypeError, AttributeError) as error:
        raise DamagedError(tr("an element is incomplete: {error}").format(error=error)) from error


def _chunks(path: Path, elements: Elements, progress: Progress) -> Iterator[bytes]:
    size, unpacked = max(path.stat().st_size, 1), 0
    with path.open("rb") as file:
        stream: BufferedIOBase = file
        if file.peek(3).startswith(b"BZh"):
            stream = bz2.BZ2File(file)
        elif file.peek(2).startswith(b"\x1f\x8b"):
            stream = gzip.GzipFile(fileobj=file)
        try:
            while chunk := stream.read(_CHUNK_BYTES):
                unpacked += len(chunk)
                check_unpacked_size(unpacked, elements.source)
                progress.advance(file.tell() / size)
                yield chunk
        except OSError as error:  # how bz2 and gzip report bad data
            raise DamagedError(str(error)) from error


class _XmlReader:
    """An element is handed on when the next one starts, which saves a Python call for every end tag."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self._kind = ""  # of the element being read; empty if it is to be ignored
        self._id = 0
        self._tags: dict[str, str] = {}
        self._nodes: list[int] = []
        self._members: list[Member] = []
        self._remark: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start_root
        self._parser.EntityDeclHandler = self._refuse_entity

    def read(self, chunks: Iterator[bytes]) -> None:
        for chunk in chunks:
            self._parser.Parse(chunk, False)
        self._parser.Parse(b"", True)
        self._finish_element()
        check_remark("".join(self._remark))

    def _refuse_entity(self, *_: object) -> None:
        raise DamagedError(tr("it declares XML entities, which OpenStreetMap files never do"))

    def _start_root(self, name: str, _: dict[str, str]) -> None:
        if name != "osm":
            raise DamagedError(tr("it starts with {name} instead of osm").format(name=name))
        self._parser.StartElementHandler = self._start

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "nd":
            if self._kind == "way":
                self._nodes.append(int(attributes["ref"]))
                if "lat" in attributes:  # Overpass's "out geom"
                    self._locate(self._nodes[-1], attributes)
        elif name == "tag":
            self._tags[attributes["k"]] = attributes["v"]
        elif name == "node" or name == "way" or name == "relation":
            self._finish_element()
            if attributes.get("action") != "delete" and attributes.get("visible") != "false":
                self._kind, self._id = name, int(attributes["id"])
                if name == "node" and "lat" in attributes:
                    self._locate(self._id, attributes)
        elif name == "member":
            role = attributes.get("role", "")
            self._members.append(Member(attributes["type"][0], int(attributes["ref"]), role))
        elif name == "remark":
            self._parser.CharacterDataHandler = self._remark.append
        elif name == "error":  # the OSM API's way to end a reply that it could not finish
            raise DamagedError(tr("the server that wrote it reported an error"))

    def _locate(self, node: int, attributes: dict[str, str]) -> None:
        self._elements.locate_node(node, float(attributes["lon"]), float(attributes["lat"]))

    def _finish_element(self) -> None:
        if self._kind == "way":
            self._elements.add_way(self._id, self._nodes, self._tags)
            self._nodes = []
        elif self._kind == "relation":
            self._elements.add_relation(self._id, self._tags, self._members)
        elif self._kind and self._tags:
            self._elements.tag_node(self._id, self._tags)
        self._kind, self._tags, self._members = "", {}, []


def _read_json(chunks: Iterator[bytes], elements: Elements, progress: Progress) -> None:
    text = b"".join(chunks)
    expected, seen = max(text.count(b'"id"'), 1), 0

    def take(item: dict[str, Any]) -> dict[str, Any] | None:
        """Consumes each element as it is parsed, so the document is never in memory as objects."""
        nonlocal seen
        if not isinstance(item.get("id"), int):
            return item
        seen += 1
        if seen % _ELEMENTS_PER_REPORT == 0:
            progress.advance(seen / expected)
        _add_json_element(item, elements)
        return None

    document = json.loads(text, object_hook=take)
    if not isinstance(document, dict) or not isinstance(document.get("elements"), list):
        raise DamagedError(tr("it has no list of elements"))
    check_remark(document.get("remark", ""))
    if any(item is not None for item in document["elements"]):
        raise DamagedError(tr("an element has no id"))


def _add_json_element(item: dict[str, Any], elements: Elements) -> None:
    kind, tags = item["type"], item.get("tags", {})
    if kind == "node":
        if "lat" in item:
            elements.locate_node(item["id"], item["lon"], item["lat"])
        if tags:
            elements.tag_node(item["id"], tags)
    elif kind == "way":
        nodes = item.get("nodes", ())
        elements.add_way(item["id"], nodes, tags)
        for node, position in zip(nodes, item.get("geometry", ()), strict=False):
            if position:
                elements.locate_node(node, position["lon"], position["lat"])
    elif kind == "relation":
        members = [Member(m["type"][0], int(m["ref"]), m.get("role", "")) for m in item.get("members", ())]
        elements.add_relation(item["id"], tags, members)
