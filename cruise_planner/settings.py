"""A setting is a dataclass field, declared once with `setting()`.

Its check, its option, its Processing parameter, its row in the panel and its stored value all follow.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from cruise_planner.checks import check_choice, check_count, check_number
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.units import Unit, Units, shown_units

REQUIRED = MISSING
DATE = "YYYY-MM-DD"  # the `example` of a text that the panel picks from a calendar
MAX_ID = 2**31 - 1  # of a seed or a route: what Qt's boxes and Processing can hold


class Kind(Enum):
    # These follow from the field's type.
    NUMBER = auto()
    COUNT = auto()
    SWITCH = auto()
    CHOICE = auto()
    TEXT = auto()
    NUMBERS = auto()
    POINT = auto()
    POINTS = auto()
    GROUP = auto()  # a dataclass with settings of its own
    # These are named in the declaration.
    FIELD = auto()  # of the source that holds the setting
    ENTRIES = auto()  # any number of texts, which `parse` reads
    SCHEMES = auto()  # names of presets, and paths
    LAYER = auto()  # or a file
    LAYERS = auto()  # chosen together
    FILE = auto()
    OUTPUT = auto()


_KINDS: dict[Any, Kind] = {
    float: Kind.NUMBER,
    int: Kind.COUNT,
    bool: Kind.SWITCH,
    str: Kind.TEXT,
    Sequence[float]: Kind.NUMBERS,
    Sequence[int]: Kind.NUMBERS,
    tuple[float, ...]: Kind.NUMBERS,
    tuple[float, float]: Kind.POINT,
    Sequence[tuple[float, float]]: Kind.POINTS,
}
_COORDINATES = (-1e9, 1e9)


@dataclass(frozen=True, eq=False)
class Setting:
    label: Text  # with no unit
    unit: Unit = Unit.NONE
    within: tuple[float, float] = (0, 1e9)
    help: Text | None = None
    subject: Text | None = None  # goes before a label that would not be clear among a tool's others
    unset: Text | None = None  # what leaving it out means, in lower case: "by road class"
    choices: Mapping[str, Text | str] = field(default_factory=dict)  # with titles; a Literal needs none
    example: str = ""  # the shape of a text, an entry or a file's name
    step: float = 1  # of the arrows of its box
    is_common: bool = False  # shown first, and not folded away
    key: str = ""  # max_km is --max-km and MAX_KM; the field's name unless given
    stored: str = ""  # its name in plans and projects; the field's name unless given
    kind: Kind | None = None
    parse: Callable[[Any], Any] | None = None  # from what a form gives to what the field holds
    suggest: Callable[[Any], Any] | None = None  # from a plan to what an export's dialog offers for it
    presets: Mapping[str, Any] = field(default_factory=dict)  # of a group, by the names in `choices`
    alternative: "Setting | None" = None  # a second way to give the value in a form
    # Of layers and files:
    has_lines: bool = False  # a layer of other shapes will not do
    suffixes: Sequence[str] = ()
    repeats: bool = False  # more than one may be given
    file_key: str = ""  # where Processing needs a file chooser too, as QGIS cannot load every such file
    prefix: str | None = (
        None  # of the keys that say how it is read: roads_ gives --roads-crs; None: no such keys
    )
    layer_key: str = ""  # of the setting that picks a layer of the file, or bus lines in it
    # Filled in from the field:
    name: str = ""
    default: Any = None
    is_required: bool = False
    is_optional: bool = False  # it may be None
    type: Any = None
    # Filled in for a flat form:
    group: "Setting | None" = None
    source: "Setting | None" = None  # whose reading it describes

    def title(self, unit: str | None = None, *, says_unset: bool = False) -> str:
        """The label with its unit, which is the one that the value is held in unless another is given."""
        notes = [_unit_name(self.unit) if unit is None else unit]
        if says_unset and self.unset:
            notes.append(tr("{default} if unset").format(default=self.unset))
        note = "; ".join(filter(None, notes))
        label = f"{self.subject}: {self.label}" if self.subject else str(self.label)
        return f"{label} ({note})" if note else label

    @property
    def is_plain(self) -> bool:
        """Typed, ticked or chosen, so that a row of the panel can be made for it."""
        return self.kind in (Kind.NUMBER, Kind.COUNT, Kind.SWITCH, Kind.CHOICE, Kind.TEXT, Kind.NUMBERS)

    @property
    def takes_several(self) -> bool:
        return self.repeats or self.kind is Kind.LAYERS

    def check(self, value: Any, name: str = "") -> None:
        """`name` is what a message calls the setting, if not its title."""
        if value is None and self.is_optional:
            return
        names: dict[str, Any] = {"name": name or self.title(), "setting": self.name}
        match self.kind:
            case Kind.NUMBER:
                self._check_number(value, name)
            case Kind.COUNT:
                check_count(value, int(self.within[0]), int(self.within[1]), **names)
            case Kind.CHOICE:
                check_choice(value, tuple(self.choices), **names)
            case Kind.LAYER if isinstance(self.type, type):
                sources = value if self.repeats and isinstance(value, list | tuple) else [value]
                if not all(isinstance(source, self.type) for source in sources):
                    message = tr("{name} must be a {kind}.").format(name=self.name, kind=self.type.__name__)
                    raise InputError(message, setting=self.name)
            case Kind.NUMBERS:
                for number in value:
                    self._check_number(number, name)
            case Kind.POINT | Kind.POINTS:
                for point in [value] if self.kind is Kind.POINT else value:
                    for coordinate in point:
                        check_number(coordinate, *_COORDINATES, name=tr("A coordinate"), setting=self.name)

    def _check_number(self, value: Any, name: str) -> None:
        """A refusal quotes the units that the value was typed in. With a `name`, it comes from a file."""
        units, (low, high) = shown_units(), self.within
        is_converted = not name and units.size(self.unit) != Units().size(self.unit)
        if is_converted and isinstance(value, float | int) and not low <= value <= high:
            shown = (float(f"{number / units.size(self.unit):.4g}") for number in (value, low, high))
            check_number(*shown, name=self.title(units.name(self.unit)), setting=self.name)
        check_number(value, low, high, name=name or self.title(), setting=self.name)


def setting(default: Any, label: Text, unit: Unit = Unit.NONE, **more: Any) -> Any:
    """A field of a dataclass. `default` may be REQUIRED or a factory; `more` are fields of `Setting`."""
    metadata = {"setting": Setting(label, unit, **more)}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


def same_as(owner: Any, name: str, **changes: Any) -> Any:
    """A field for a setting that another class has declared."""
    member = next(member for member in fields(owner) if member.name == name)
    metadata = {"setting": replace(member.metadata["setting"], **changes)}
    if member.default_factory is not MISSING:
        return field(default_factory=member.default_factory, metadata=metadata)
    return field(default=member.default, metadata=metadata)


class Settings:
    """A base for dataclasses that check their settings when they are made."""

    def __post_init__(self) -> None:
        for declared in settings_of(type(self)).values():
            declared.check(getattr(self, declared.name))


def stored_names(owner: Any) -> dict[str, str]:
    """From the name of each field of a dataclass to the one that it is stored under."""
    declared = settings_of(owner)
    kept = (f.name for f in fields(owner) if f.metadata.get("is_stored", True))
    return {name: declared[name].stored if name in declared else name for name in kept}


def settings_of(owner: type) -> Mapping[str, Setting]:
    """The declared fields of a dataclass, by name and in their order."""
    return _settings_of(owner)


@cache
def _settings_of(owner: Any) -> Mapping[str, Setting]:
    hints, found = get_type_hints(owner), {}
    for member in fields(owner):
        if (declared := member.metadata.get("setting")) is None:
            continue
        hint = hints[member.name]
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        main = options[0]
        listed = {name: name for name in get_args(main)} if get_origin(main) is Literal else {}
        choices = declared.choices or listed
        default = member.default if member.default_factory is MISSING else member.default_factory()
        found[member.name] = replace(
            declared,
            name=member.name,
            key=declared.key or member.name,
            stored=declared.stored or member.name,
            kind=declared.kind or _kind_of(main, has_choices=bool(choices)),
            choices=choices,
            default=None if default is MISSING else default,
            is_required=default is MISSING,
            is_optional=NoneType in options,
            type=main,
        )
    return found


def _kind_of(hint: Any, *, has_choices: bool) -> Kind:
    if isinstance(hint, type) and issubclass(hint, Settings):
        return Kind.GROUP
    return Kind.CHOICE if has_choices else _KINDS[hint]


def _unit_name(unit: Unit) -> str:
    """Of the unit that a value is held in, which is not always the one that it is shown in."""
    if unit is Unit.SHARE:
        return tr("share of 1")
    return Units().name(Unit.SHORT_M if unit is Unit.LONG_M else unit)
