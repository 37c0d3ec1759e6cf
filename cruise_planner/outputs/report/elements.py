"""What the report's sections are made of."""

from collections.abc import Collection, Iterable, Sequence
from xml.etree.ElementTree import Element  # nosec B405

from cruise_planner.language import tr
from cruise_planner.outputs.drawing import Figure, svg
from cruise_planner.outputs.markup import Content, tag
from cruise_planner.outputs.plan import Plan
from cruise_planner.outputs.styles.layers import EXISTING_COLOUR


def section(title: Content, *content: Content, starts_page: bool = True) -> Element:
    return tag("section", tag("h2", title), content, class_="page" if starts_page else "whole")


def table(headings: Sequence[Content], rows: Iterable[Sequence[Content]], text: Collection[int]) -> Element:
    """The columns in `text` are set to the left, and the numbers to the right."""
    body = [tag("tr", cells("td", row, text)) for row in rows]
    return tag("table", tag("thead", tag("tr", cells("th", headings, text))), tag("tbody", body))


def cells(kind: str, contents: Sequence[Content], text: Collection[int]) -> list[Element]:
    return [
        tag(kind, one, class_="text") if at in text else tag(kind, one) for at, one in enumerate(contents)
    ]


def tiles(figures: Iterable[tuple[str, str]]) -> Element:
    """Each is a number and what it counts."""
    return tag("div", [tag("div", tag("b", number), title) for number, title in figures], class_="tiles")


def remark(text: str) -> Element:
    return tag("p", text, class_="muted")


def swatched(colour: str, text: str) -> Content:
    return [tag("span", class_="swatch", style=f"background:{colour}"), text]


def key(entries: Iterable[tuple[str, str]]) -> Element:
    """Each is a colour and what it stands for."""
    return tag("div", [[tag("span", swatched(*entry), class_="key"), " "] for entry in entries])


def existing_key(plan: Plan) -> list[tuple[str, str]]:
    return [(EXISTING_COLOUR, tr("Existing service"))] if "existing_lines" in plan.layers else []


def map_figure(drawn: Figure, plan: Plan, *caption: Content) -> Element:
    credit = tag("div", "; ".join(plan.credits), class_="credit")
    return tag("figure", svg(drawn, tr("Map"), "map"), tag("figcaption", caption, credit))
