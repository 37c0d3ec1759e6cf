"""A request as the flat form that the command line and Processing show, and back."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from inspect import get_annotations
from typing import Any, TypeVar, get_args

from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.parsing import parse_number_lists
from cruise_planner.progress import UNWATCHED, Progress
from cruise_planner.settings import Kind, Setting, settings_of
from cruise_planner.sources.options import Source

T = TypeVar("T")
PendingSource = Callable[[Progress], dict[str, Any]]  # called on the worker; gives the fields of a Source
# By key. A setting that is missing or None keeps its default. That of a source is a list of PendingSource.
Given = Mapping[str, Any]

SOURCE_KINDS = (Kind.LAYER, Kind.LAYERS, Kind.FILE)
_READING = ("layer", "crs", "encoding", "datum")  # many sources have these, so their keys take a prefix


def form_of(owner: type) -> tuple[Setting, ...]:
    """What must be given and the places lead. Then come the class's own settings, then those it inherits."""
    return _form_of(owner)


@cache
def _form_of(owner: Any) -> tuple[Setting, ...]:
    def rank(declared: Setting) -> int:
        if declared.is_required or declared.kind is Kind.LAYERS:
            return -1
        return next(at for at, base in enumerate(owner.__mro__) if declared.name in get_annotations(base))

    ordered = sorted(settings_of(owner).values(), key=rank)
    details = [detail for declared in ordered for detail in _details(declared)]
    return (*(member for declared in ordered for member in _members(declared)), *details)


def filled(owner: type[T], given: Given, reading: Progress = UNWATCHED) -> T:
    """An object of that class from the values of its form. This reads the layers among them."""
    return owner(**_arguments(settings_of(owner).values(), given, reading))


def missing_value(setting: Setting) -> InputError:
    message = tr("{input}: the value is missing or not valid.")
    return InputError(message.format(input=setting.title()), setting=setting.name)


def _members(declared: Setting) -> Iterator[Setting]:
    if declared.kind is not Kind.GROUP:
        yield declared
        return
    if declared.presets:
        yield replace(declared, kind=Kind.CHOICE, default=None, group=declared)
    for member in form_of(declared.type):
        yield replace(member, group=declared, default=None if declared.presets else member.default)


def _details(source: Setting) -> Iterator[Setting]:
    if source.prefix is None:
        return
    for name, declared in settings_of(_source_type(source)).items():
        detail = replace(declared, source=source)
        if name in _READING:
            label = declared.label
            if name == "layer" and _picks_lines(source):
                label = Text("only these names or numbers")
                detail = replace(detail, example="NAMES", is_common=source.is_common)
            key = source.layer_key if name == "layer" else source.prefix + name
            detail = replace(detail, key=key, label=label, subject=source.label)
        if detail.key:
            yield detail
        if declared.alternative:
            yield replace(declared.alternative, name=name, source=source)


def _arguments(settings: Iterable[Setting], given: Given, reading: Progress) -> dict[str, Any]:
    return {s.name: value for s in settings if (value := _value(s, given, reading)) is not None}


def _value(setting: Setting, given: Given, reading: Progress) -> Any:
    value = given.get(setting.key)
    if setting.kind is Kind.GROUP:
        members = _arguments(settings_of(setting.type).values(), given, reading)
        return replace(setting.presets[value], **members) if value else setting.type(**members)
    if setting.kind in SOURCE_KINDS:
        value = _sources(setting, given, reading)
    if value is None:
        if setting.is_required:
            raise missing_value(setting)
        return None
    parse = setting.parse or (parse_number_lists if setting.kind is Kind.NUMBERS else None)
    return parse(value) if parse else value


def _sources(setting: Setting, given: Given, reading: Progress) -> Any:
    details = list(_details(setting))
    told, pending = _arguments(details, given, reading), given.get(setting.key)
    if not pending:
        if told and not setting.is_required:
            label = next(detail.title() for detail in details if detail.name in told)
            message = tr('"{setting}" applies to a layer or file, and none is given. Add one.')
            raise InputError(message.format(setting=label), setting=setting.name)
        return None
    sources = [_source(setting, read(reading), told) for read in pending]
    return sources if setting.takes_several else sources[0]


def _source(setting: Setting, found: Mapping[str, Any], told: Mapping[str, Any]) -> Any:
    known = {name: value for name, value in found.items() if value is not None}
    # The reader of bus lines finds a plan's `routes` by itself.
    if _picks_lines(setting) and "layer" in told and known.pop("layer", "routes") != "routes":
        message = tr("{file}: give either a layer of it or the names of lines. Or filter the layer.")
        raise InputError(message.format(file=known["data"]), setting=setting.name)
    return _source_type(setting)(**{**told, **known})


def _source_type(setting: Setting) -> type:
    """RoadSource, say, also from a sequence of them."""
    kind: type = (get_args(setting.type) or (setting.type,))[0]
    return kind


def _picks_lines(setting: Setting) -> bool:
    """Whether the source's `layer` names bus lines, and not a layer."""
    return _source_type(setting) is Source
