"""What a set of pages says of one claim, and the verdict that follows when each voice counts once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from crawler.evidence.framing import Frame, called_false, framing
from crawler.evidence.rules import closeness
from crawler.evidence.stance import Judge, Pair, Ruling
from crawler.evidence.statements import MAX_QUOTE_CHARS
from crawler.evidence.voices import voices
from crawler.model import BlockKind, Evidence, Page
from crawler.text.sentences import sentence_spans
from crawler.text.tokens import language_code

MAX_JUDGED_PER_PAGE = 30
MAX_SHOWN_PER_PAGE = 2
MAX_RELATED = 8

Outcome = Literal["SUPPORTED", "CONTRADICTED", "MIXED", "INCONCLUSIVE"]
Confidence = Literal["high", "medium", "low"]


@dataclass(frozen=True, slots=True)
class Witness:
    source: int
    voice: int
    evidence: Evidence
    ruling: Ruling


@dataclass(frozen=True, slots=True)
class Weighing:
    witnesses: tuple[Witness, ...]
    """Those that take a side come first."""
    read_by_model: int

    def voices(self, stance: str) -> int:
        return len({witness.voice for witness in self.witnesses if witness.ruling.stance == stance})

    @property
    def verdict(self) -> Outcome:
        if self.voices("supports"):
            return "MIXED" if self.voices("contradicts") else "SUPPORTED"
        return "CONTRADICTED" if self.voices("contradicts") else "INCONCLUSIVE"

    @property
    def confidence(self) -> Confidence:
        """By the voices behind the verdict. A mixed one is as sure as its weaker side."""
        if not all(witness.ruling.sure for witness in self.witnesses if witness.ruling.stance != "related"):
            return "low"
        behind = min(filter(None, map(self.voices, ("supports", "contradicts"))), default=0)
        return "high" if behind >= 3 else "medium" if behind == 2 else "low"


def weigh(claim: str, pages: Mapping[int, Page], judge: Judge) -> Weighing:
    voice = voices(pages)
    found = [(n, *passage) for n, page in pages.items() for passage in _passages(claim, page)]
    found.sort(key=lambda passage: -closeness(passage[2]))
    rulings = judge.rule([pair for *_, pair in found])
    # A model's mere leaning counts only where there is nothing firmer.
    if any(ruling.sure and ruling.stance != "related" for ruling in rulings):
        rulings = [ruling if ruling.sure else replace(ruling, stance="related") for ruling in rulings]
    witnesses = [
        Witness(n, voice[n], span, ruling) for (n, span, _), ruling in zip(found, rulings, strict=True)
    ]
    # A page that calls the claim false repeats it only to that end.
    debunkers = {witness.source for witness in witnesses if witness.ruling.debunks}
    witnesses = [w for w in witnesses if w.source not in debunkers or w.ruling.stance != "supports"]
    return Weighing(tuple(_shown(witnesses)), sum(ruling.by == "model" for ruling in rulings))


def _passages(claim: str, page: Page) -> list[tuple[Evidence, Pair]]:
    """The closest sentences. Unlike a report's statements, they may be short or lean on the one before."""
    code = language_code(page.language)
    blocks = [(b.start, b.end) for b in page.blocks if b.kind is not BlockKind.CODE] or [(0, len(page.text))]
    spans = (
        Evidence(page.text[offset + start : offset + end], offset + start, offset + end)
        for offset, limit in blocks
        if closeness(Pair(claim, page.text[offset:limit], code))
        for start, end in sentence_spans(page.text[offset:limit], code)
        if end - start <= MAX_QUOTE_CHARS
    )
    scored = [(share, span) for span in spans if (share := closeness(Pair(claim, span.quote, code)))]
    passages = []
    setting = f"{page.title} {page.text}"
    for _, span in sorted(scored, key=lambda one: -one[0])[:MAX_JUDGED_PER_PAGE]:
        frame, whole = framing(page, span)
        is_heading = any(b.kind is BlockKind.HEADING and b.start <= span.start < b.end for b in page.blocks)
        # A heading is as often the myth under review as the finding.
        if not is_heading or frame is Frame.DEBUNKED or called_false(span.quote):
            passages.append((whole, Pair(claim, span.quote, code, frame, setting)))
    return passages


def _shown(witnesses: Sequence[Witness]) -> Iterator[Witness]:
    counts: Counter[tuple[int, str]] = Counter()
    related: set[str] = set()
    for witness in sorted(
        witnesses, key=lambda w: ("supports", "contradicts", "related").index(w.ruling.stance)
    ):
        key = witness.source, witness.ruling.stance
        if counts[key] >= MAX_SHOWN_PER_PAGE:
            continue
        if witness.ruling.stance == "related":
            if len(related) >= MAX_RELATED or witness.evidence.quote in related:
                continue
            related.add(witness.evidence.quote)
        counts[key] += 1
        yield witness
