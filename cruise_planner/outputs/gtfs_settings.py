"""What a GTFS feed must say that a plan does not know."""

import re
import unicodedata
import zoneinfo
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec
from pathlib import Path

from cruise_planner.checks import check_date
from cruise_planner.errors import InputError
from cruise_planner.language import Text, tr
from cruise_planner.outputs.plan import Plan
from cruise_planner.settings import DATE, Settings, setting

# The reserved example domain: GTFS requires an address, and this one is nobody's.
PLACEHOLDER_URL = "https://example.org"
_URL = re.compile(r"https?://[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?([/?#][!-~]*)?", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)  # BCP 47
_NO_LANGUAGE = {"mul", "und", "zxx"}  # a feed in several needs translations.txt
# Scripts that tell the language, by the first word of their letters' Unicode names.
_SCRIPT_LANGUAGES = {
    "CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "THAI": "th", "GREEK": "el",
    "HEBREW": "he", "ARABIC": "ar", "GEORGIAN": "ka", "ARMENIAN": "hy",
}  # fmt: skip
_GTFS = Text("GTFS feed")
_ZONE_ROW = re.compile(r"^\w\w\t([+-])(\d\d)(\d\d)\d*([+-])(\d{3})(\d\d)\d*\t(\S+)", re.MULTILINE)


def _timezone_of(plan: Plan) -> str:
    """Empty where there is no telling, as on a local grid."""
    crs = plan.routes.crs
    if crs and crs.geodetic_crs:
        with suppress(InputError):
            return suggest_timezone(*plan.routes.geometry.iloc[:1].to_crs(epsg=4326).iloc[0].coords[0][:2])
    return ""


def _language_of(plan: Plan) -> str:
    from cruise_planner.outputs.exported_routes import plain_text

    return suggest_language(map(plain_text, plan.layers.get("stops", {}).get("name", ())))


@dataclass(frozen=True)
class FeedSettings(Settings):
    """What is left empty is filled in, and `write_gtfs` returns a note that says with what."""

    agency_name: str = setting(
        "", Text("Agency"), example="NAME", unset=Text("Proposed service"), subject=_GTFS
    )
    agency_url: str = setting("", Text("Agency's web address"), example="URL", subject=_GTFS)
    timezone: str = setting(
        "",
        Text("Time zone"),
        example="Europe/Berlin",
        unset=Text("guessed"),
        subject=_GTFS,
        help=Text("Guessed from the nearest city, so check it near a border."),
        suggest=_timezone_of,
    )
    start_date: str = setting(
        "", Text("First day"), example=DATE, unset=Text("today"), key="feed_start", subject=_GTFS
    )
    days: int = setting(
        365, Text("Days for which the feed is valid"), within=(7, 3660), key="feed_days", subject=_GTFS
    )
    hail_and_ride: bool = setting(
        False,
        Text("Hail and ride"),
        subject=_GTFS,
        help=Text("Riders may board and alight between the stops."),
    )
    language: str = setting(
        "",
        Text("Language"),
        example="de",
        unset=Text("guessed"),
        key="feed_language",
        subject=_GTFS,
        help=Text("The language of the stops' names, as a code such as de or pt-BR."),
        suggest=_language_of,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.agency_url and not _URL.fullmatch(self.agency_url):
            message = tr("Give the agency's web address in full, as in {example}, not {value!r}.")
            raise InputError(
                message.format(example=PLACEHOLDER_URL, value=self.agency_url), setting="agency_url"
            )
        if self.language and (
            not _LANGUAGE.fullmatch(self.language) or self.language.lower() in _NO_LANGUAGE
        ):
            message = tr("Give the feed's language as a code, such as de or pt-BR, not {value!r}.")
            raise InputError(message.format(value=self.language), setting="language")
        self.zone()
        self.first_day()

    def zone(self) -> str:
        """As the time zone database spells it; empty where none was given."""
        wanted = self.timezone.strip().replace(" ", "_").lower()
        if not wanted:
            return ""
        for zone in zoneinfo.available_timezones():
            if zone.lower() == wanted and ("/" in zone or zone == "UTC"):
                return zone
        message = tr("{value!r} is no time zone. Give a name such as Europe/Berlin or Asia/Shanghai.")
        raise InputError(message.format(value=self.timezone), setting="timezone")

    def first_day(self) -> date:
        day = check_date(self.start_date, setting="start_date") or date.today()
        if not 1900 < day.year < 9000:
            message = tr("Give the feed's start date as year-month-day, as in 2030-01-31, not {value!r}.")
            raise InputError(message.format(value=self.start_date), setting="start_date")
        return day


def suggest_language(names: Iterable[str]) -> str:
    """By the script of the names, or else the language of the texts that Cruise Planner adds to them."""
    scripts = (unicodedata.name(sign, "").partition(" ")[0] for sign in "".join(names) if sign.isalpha())
    letters = Counter(map(_SCRIPT_LANGUAGES.get, scripts))
    unknown, total = letters.pop(None, 0), letters.total()
    if total * 4 <= unknown or not total:  # a few such letters say as much as many Latin ones
        return tr("en")
    return "ja" if letters["ja"] * 20 > total else str(letters.most_common(1)[0][0])  # it has Han too


def suggest_timezone(lon: float, lat: float) -> str:
    """That of the nearest city in the time zone database, which can be wrong near a border."""
    import numpy as np

    from cruise_planner.sources.tables.datum import in_mainland_china

    if in_mainland_china([lon], [lat])[0]:
        return "Asia/Shanghai"
    package = find_spec("tzdata")  # Windows has no database of its own
    folders = [Path(folder) for folder in zoneinfo.TZPATH]
    if package and package.origin:
        folders.append(Path(package.origin).with_name("zoneinfo"))
    table = next((folder / "zone.tab" for folder in folders if (folder / "zone.tab").is_file()), None)
    if table is None:
        raise InputError(tr("Give the feed's time zone, such as Europe/Berlin."), setting="timezone")
    rows = _ZONE_ROW.findall(table.read_text(encoding="utf-8"))
    lats, lons = np.radians([[_degrees(*row[:3]), _degrees(*row[3:6])] for row in rows]).T
    lon, lat = np.radians([lon, lat])
    return str(
        rows[np.argmax(np.sin(lat) * np.sin(lats) + np.cos(lat) * np.cos(lats) * np.cos(lon - lons))][6]
    )


def _degrees(sign: str, degrees: str, minutes: str) -> float:
    return (int(degrees) + int(minutes) / 60) * (-1 if sign == "-" else 1)
