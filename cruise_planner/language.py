"""The one hook through which every text for users passes."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def use_translator(translate: Callable[[str], str] = str) -> None:
    """Route all texts through `translate`; with no argument, go back to English."""
    global _translate
    _translate = translate


def tr(text: str) -> str:
    """Translate a string literal. Call it where the text is shown, never at import; format afterwards."""
    return _translate(text)
