"""Makes text from pages fit to stand in the brief. The templates escape it."""

import re
from unicodedata import combining, east_asian_width

from crawler.model import Kind

KIND_NAMES: dict[Kind, str] = {"primary": "Primary", "commentary": "Commentary", "unknown": "Kind unknown"}

_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")


def language_tag(language: str | None) -> str:
    """Empty, which HTML reads as unknown, unless it is well formed."""
    return language if language and _LANGUAGE.fullmatch(language) else ""


def shorten(text: str, room_ems: float) -> str:
    """As much as fits on a line of a picture, where text does not wrap. The widths are generous guesses."""
    used = 0.0
    for position, character in enumerate(text):
        used += _width_ems(character)
        if used > room_ems:
            return text[: max(0, position - 1)].rstrip() + "…"
    return text


def _width_ems(character: str) -> float:
    if combining(character):
        return 0
    if east_asian_width(character) in "WF" or character in "MW@%":
        return 1
    if character in " .,:;'’/()-fijlrt":
        return 0.33
    return 0.8 if character.isupper() or character in "mw" else 0.6
