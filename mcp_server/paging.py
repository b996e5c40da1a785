"""Cuts a long result into replies that clients accept.

A result has one or more long parts, each a text or a list. Every reply carries the next stretch of each part,
and the stretches of all replies add up to the whole.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any

from pydantic_core import to_json

from crawler.errors import UsageError

REPLY_BYTES = 32_000
"""For the structured and the text form together. Bytes follow tokens across scripts better than characters."""

_LINE = re.compile(r"[^\n]{0,500}\n|[^\n]{1,500}(?= )|[^\n]{1,500}")


@dataclass(frozen=True, slots=True)
class Part:
    content: str | Sequence[Any]
    share: float = 1
    """Its claim on a reply, against the other parts. What one part does not need goes to the others."""
    shown: bool = True
    """Whether the text form repeats it, which doubles its cost."""


def take(
    parts: Mapping[str, Part], cursor: str | None, used_bytes: int = 0
) -> tuple[dict[str, Any], str | None]:
    """The stretch of each part that begins at `cursor`, and the cursor after it, if anything is left."""
    units = {
        name: _LINE.findall(p.content) if isinstance(p.content, str) else p.content
        for name, p in parts.items()
    }
    mark = hashlib.sha256(to_json(units)).hexdigest()[:8]
    starts = dict(zip(parts, _positions(cursor, mark, len(parts)), strict=True))
    costs = {
        name: [len(to_json(unit)) * (1 + part.shown) for unit in units[name][starts[name] :]]
        for name, part in parts.items()
    }
    room, shares = REPLY_BYTES - used_bytes, sum(part.share for part in parts.values())
    ends = {}
    for name in sorted(parts, key=lambda name: sum(costs[name]) / parts[name].share):
        allowed = room * parts[name].share / shares
        fitting = max(1, len(list(takewhile(allowed.__ge__, accumulate(costs[name])))))
        ends[name] = min(starts[name] + fitting, len(units[name]))
        room, shares = room - sum(costs[name][:fitting]), shares - parts[name].share
    taken: dict[str, Any] = {}
    for name, part in parts.items():
        stretch = units[name][starts[name] : ends[name]]
        taken[name] = "".join(stretch) if isinstance(part.content, str) else list(stretch)
    if all(ends[name] == len(units[name]) for name in parts):
        return taken, None
    return taken, "-".join([f"c{mark}", *(str(ends[name]) for name in parts)])


def _positions(cursor: str | None, mark: str, count: int) -> list[int]:
    if not cursor:
        return [0] * count
    if not re.fullmatch(rf"c{mark}(-[0-9]{{1,9}}){{{count}}}", cursor):
        raise UsageError(
            "The cursor is not from this result, or the result has changed; call again without it."
        )
    return [int(position) for position in cursor.split("-")[1:]]
