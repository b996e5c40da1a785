"""Cuts texts to a number of bytes, for replies whose size is bounded."""

from pydantic_core import to_json


def head(text: str, max_bytes: int) -> str:
    """The start of a text, within `max_bytes` as a JSON string. At least one character."""
    start = text[:max_bytes]
    while len(start) > 1 and (size := len(to_json(start)) - 2) > max_bytes:
        start = start[: max(1, len(start) * max_bytes // size)]
    return start


def clip(text: str, max_bytes: int) -> str:
    """With an ellipsis where it was cut."""
    start = head(text, max_bytes)
    return text if start == text else f"{start}…"
