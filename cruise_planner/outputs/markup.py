"""Builds HTML, SVG and XML so that any plain string stays text."""

from collections.abc import Iterable
from html import escape


class Markup(str):
    """Made by `tag`, or written in the source; never from a user's text."""


Content = str | Iterable["Content"]


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """In attribute names, `class_` stands for class and `font_size` for font-size."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_value(value))}"' for key, value in attributes.items()
    )
    if name == "meta":  # HTML allows it no end tag
        return Markup(f"<meta{pairs}>")
    return Markup(f"<{name}{pairs}>{_joined(content)}</{name}>")


def _value(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else escape(content)
    return "".join(map(_joined, content))
