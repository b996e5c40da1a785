"""Makes a page of a video's captions, keeping the time at which each stretch is spoken."""

import json
import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from crawler.extract.markdown import markdown_of
from crawler.extract.passages import Passage, lay_out, tidy
from crawler.model import BlockKind, Capture, Miss, Outcome, Page
from crawler.text.sentences import sentence_spans
from crawler.text.tokens import language_code

PARAGRAPH_CHARS = 400
STRETCH_CHARS = 180
"""Captions without punctuation are cut into stretches of about this length, each quoted whole."""
MAX_MEAN_SENTENCE_CHARS = 350
AUTOMATIC = "It has only automatic captions, in which words and figures may be missing or misheard."

_NOT_SPEECH = re.compile(r"^\[[^\]]*\]$|\[(?i:music|applause|laughter)\]|>>+|♪")
_STOP = re.compile(r"[.!?](?= |$)|[。！？।]")


def read_captions(capture: Capture) -> Page | Miss:
    captions = json.loads(capture.body)
    cues = [(at, said) for at, text in captions["cues"] if (said := tidy(_NOT_SPEECH.sub(" ", tidy(text))))]
    if not cues:
        return Miss(capture.url, Outcome.UNREADABLE, "The video's captions hold no speech.")
    language = language_code(captions["language"])
    speech = " ".join(said for _, said in cues)
    starts = list(accumulate((len(said) + 1 for _, said in cues[:-1]), initial=0))
    if len(_STOP.findall(speech)) * MAX_MEAN_SENTENCE_CHARS >= len(speech):
        spans = _joined(sentence_spans(speech, language), PARAGRAPH_CHARS)
    else:
        lines = [(start, start + len(said)) for start, (_, said) in zip(starts, cues, strict=True)]
        spans = _joined(lines, STRETCH_CHARS)
    passages = [Passage(BlockKind.PARAGRAPH, speech[start:end]) for start, end in spans]
    text, blocks = lay_out(passages)
    return Page(
        url=capture.url,
        final_url=capture.final_url,
        retrieved_at=capture.retrieved_at,
        title=tidy(captions["title"])[:300] or capture.final_url,
        text=text,
        markdown=markdown_of(passages),
        blocks=blocks,
        language=language,
        author=tidy(captions["author"])[:300] or None,
        publisher="YouTube",
        declared_types=("VideoObject",),
        cues=tuple(
            (block.start + max(0, starts[i] - start), cues[i][0])
            for block, (start, end) in zip(blocks, spans, strict=True)
            for i in range(bisect_right(starts, start) - 1, bisect_left(starts, end))
        ),
        gaps=(AUTOMATIC,) if captions["generated"] else (),
    )


def _joined(spans: list[tuple[int, int]], min_chars: int) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        is_short = joined and joined[-1][1] - joined[-1][0] < min_chars
        joined.append((joined.pop()[0] if is_short else start, end))
    return joined
