"""Which tags make a destination or a bus stop. The download asks for the same ones."""

from typing import NamedTuple

from cruise_planner.sources.osm.values import Tags

# The first key that matches decides. With listed values the category is the value; with None it is the key.
DESTINATIONS: dict[str, frozenset[str] | None] = {
    "amenity": frozenset(
        {
            *("hospital", "clinic", "doctors", "dentist", "pharmacy", "nursing_home", "social_facility"),
            *("school", "kindergarten", "childcare", "college", "university", "library"),
            *("townhall", "courthouse", "police", "post_office", "bank", "community_centre"),
            *("restaurant", "fast_food", "food_court", "cafe", "bar", "pub", "ice_cream", "nightclub"),
            *("theatre", "cinema", "arts_centre", "place_of_worship", "marketplace"),
            *("bus_station", "ferry_terminal"),
        }
    ),
    "railway": frozenset({"station", "halt"}),
    "shop": None,
    "office": None,
    "tourism": frozenset({"hotel", "hostel", "guest_house", "museum", "gallery", "attraction", "zoo"}),
    "leisure": frozenset({"park", "sports_centre", "fitness_centre", "stadium"}),
}
PLACE_KEYS = frozenset({*DESTINATIONS, "public_transport"})

_NOT_IN_USE = {"no", "vacant", "disused", "closed"}


class Label(NamedTuple):
    category: str
    kind: str  # finer than the category: bakery, where that is shop
    name: str


def read_place(tags: Tags) -> Label | None:
    for key, values in DESTINATIONS.items():
        if key in tags:
            value = tags[key].partition(";")[0].strip().lower()
            if value not in _NOT_IN_USE if values is None else value in values:
                return Label(key if values is None else value, value, tags.get("name", ""))
    return None


def read_stop(tags: Tags) -> Label | None:
    role = tags.get("public_transport", "")
    for_buses = "yes" in (tags.get("bus"), tags.get("trolleybus"))
    if tags.get("highway") == "bus_stop" or (role == "platform" and for_buses):
        return Label("bus_stop", "bus_stop", tags.get("name", ""))
    if role == "stop_position" and for_buses:
        return Label("bus_stop", role, tags.get("name", ""))
    return None
