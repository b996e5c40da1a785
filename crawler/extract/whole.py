"""The request for all that a page shows, as against its main text."""

from dataclasses import dataclass, fields

from crawler.model import Capture


@dataclass(frozen=True, slots=True)
class WholeCapture(Capture):
    """A capture whose menus, sidebars and footers are to be kept in its text."""


def as_whole(capture: Capture) -> WholeCapture:
    return WholeCapture(*(getattr(capture, field.name) for field in fields(Capture)))
