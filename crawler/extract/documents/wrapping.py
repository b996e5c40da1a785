"""Undoes line wrapping: what stands between the end of one line and the start of the next."""

import re
from collections import Counter
from collections.abc import Sequence

from crawler.extract.legal import BULLET, NUMBER

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(rf"({_WORD.pattern})-$")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_OPEN_URL = re.compile(r"(?:https?:|www\.)\S*$")
_SENTENCE_END = re.compile(r"[.!?:;。！？：；][\"”’»)]*(?: ?\[[\d,]+\])*$")
_CONJUNCTION = re.compile(r"and|or|und|oder|bzw|sowie|en|of|och|og|eller")
_COMPOUND_START = re.compile(
    r"self|non|well|cross|long|short|high|low|half|third|so|two|three|four|five|large"
)
_COMPOUND_END = re.compile(
    r"based|related|specific|owned|driven|making|makers?|scale|income|level|wide|free|risk"
)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-24:]))


def starts_item(text: str) -> bool:
    marker, _, rest = text.partition(" ")
    return bool(rest and (NUMBER.fullmatch(marker) or BULLET.fullmatch(marker)))


class Spelling:
    """How one document writes its words, which tells a compound from a word broken at a line end."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: set[str] = set()
        breaks: list[tuple[str, str]] = []
        head = None
        for line in lines:
            words = _WORD.findall(line.lower())
            if head and words:
                breaks.append((head, words.pop(0)))
            head = words.pop() if words and line.endswith("-") else None
            self._words.update(words)
        seen = Counter(self._is_known_compound(*halves) for halves in breaks)
        # Word processors break no words unless asked to, so there every such hyphen is the author's.
        self._breaks_words = seen[True] <= 2 * seen[False] + 1 and (seen[False] > 0 or len(lines) < 300)

    def joint(self, above: str, below: str) -> tuple[int, str]:
        """How many characters to cut from the end of `above`, and what to put before `below`."""
        last, first = above.rpartition(" ")[2][-200:], below.partition(" ")[0]
        if not last or not first:
            return 0, " "
        if _OPEN_URL.search(last) and (
            last[-1] in "-_=?&:"
            or last.endswith(("//", "www."))
            or (
                last[-1] in "./"
                and not first[0].isupper()
                and re.search(r"\w[/._=]\w|\w/|^(pdf|html?)\b", first)
            )
        ):
            return 0, ""
        if (broken := _BROKEN.search(last)) and (rest := _WORD.match(first)):
            head, tail = broken[1].lower(), rest[0].lower()
            if _CONJUNCTION.fullmatch(first) and head + tail not in self._words:
                return 0, " "
            capital = first[0].isupper() and not (broken[1].isupper() and head + tail in self._words)
            acronym = broken[1].isupper() and len(head) > 1 and first[0].islower()
            return int(not (capital or acronym or self._is_compound(head, tail))), ""
        if (len(last) > 1 and last[-1] in "-–—/@") or (_UNSPACED.match(last[-1]) and _UNSPACED.match(first)):
            return 0, ""
        return 0, " "

    def _is_known_compound(self, head: str, tail: str) -> bool | None:
        if f"{head}-{tail}" in self._words:
            return True
        return False if head + tail in self._words else None

    def _is_compound(self, head: str, tail: str) -> bool:
        if (known := self._is_known_compound(head, tail)) is not None:
            return known
        if not self._breaks_words or "-" in head or _COMPOUND_END.fullmatch(tail):
            return True
        if _COMPOUND_START.fullmatch(head) and len(tail) > 3 and (len(head) > 2 or tail == "called"):
            return True
        return min(len(head), len(tail)) > 3 and {head, tail} <= self._words
