"""Whether a page asserts a sentence, only reports it, or quotes it in order to call it false."""

from enum import Enum

import regex

from crawler.model import Evidence, Page

RATING_WITHIN_CHARS = 450

_FALSE = (
    r"(?:(?:simply|completely|entirely|mostly|just) )?(?:false|untrue|not true|wrong|incorrect|baseless"
    r"|unfounded|a myth|a hoax|fake|debunked|not the case|falsch|ein Mythos|nicht wahr|faux|fausse|un mythe)"
)
_CALLS_FALSE = regex.compile(
    rf"^\W*(?:it is|it['’]s|es ist|il est|c['’]est) (?:{_FALSE}|a (?:common )?(?:myth|misconception)),? "
    r"(?:that|dass|que) (?P<inner>.+)"
    r"|^\W*(?:the )?(?:\w+ )?(?:claims?|idea|notion|belief|rumou?rs?) that (?P<inner>.+?),? "
    rf"(?:is|are|was|were|ha(?:s|ve) been) {_FALSE}\b"
    r"|^\W*(?:myth|mythos|mythe|false)(?: #?\d+)? ?: (?P<inner>.+)"
    r"|^.{0,80}\b(?:false(?:ly)?|wrongly) claim\w* (?:that )?(?P<inner>.+)",
    regex.IGNORECASE,
)
_REPORTS = regex.compile(
    r"^\W*(?:the )?(?:claim|behauptung|affirmation) ?: (?P<inner>.+)"
    r"|^.{0,100}?\b(?:claim(?:s|ed|ing)?|say(?:s|ing)?|said|alleg\w+|behaupte\w+,|prétend\w*|affirm\w+)"
    r"(?: that| dass| que|:)? (?P<inner>.+)",
    regex.IGNORECASE,
)
_REBUTTAL = regex.compile(
    r"[\"”’]?\s*(?:but |however, )?(?:(?:this|that|it|th(?:e|is|at|ese) claims?|das|dies|c)"
    rf"(?: is| are| was|['’]s| ist|['’]est) {_FALSE}|(?:this|that|it) isn['’]t true|das stimmt nicht"
    r"|(?:false|wrong|not true|falsch|faux)(?=[.!]|\n|$))\b[^.!\n]{0,200}[.!]?",
    regex.IGNORECASE,
)
_RATING = regex.compile(
    rf"(?:^|\b(?:rating|verdict|ruling|bewertung)\W{{1,4}}|\bwe rate [\w ]{{1,20}} ){_FALSE}(?:[.!]|$)",
    regex.IGNORECASE | regex.MULTILINE,
)
_CLAIM_LABEL = regex.compile(
    r"^\W*(?:the )?(?:claim|what was claimed|behauptung|affirmation)(?: #?\d+)? ?(?::|$)",
    regex.IGNORECASE | regex.MULTILINE,
)
_MYTH_LABEL = regex.compile(r"(?:the )?(?:myth|mythos|mythe)(?: #?\d+)? ?:?", regex.IGNORECASE)
_IN_QUOTES = regex.compile(r"[\"“„«][^\"“”„«»]+[\"”“»]\.?")


class Frame(Enum):
    ASSERTED = "asserted"
    REPORTED = "reported"
    DEBUNKED = "debunked"


def called_false(sentence: str) -> str | None:
    """The part of a sentence that the sentence itself calls false."""
    match = _CALLS_FALSE.match(sentence)
    return match["inner"] if match else None


def reported_part(sentence: str) -> str:
    """What "Posts claim that" leads up to, or else the whole sentence."""
    match = _REPORTS.match(sentence)
    return match["inner"] if match else sentence


def framing(page: Page, evidence: Evidence) -> tuple[Frame, Evidence]:
    """How the text around a sentence treats it, and its span widened to the words that call it false."""

    def debunked(start: int, end: int) -> tuple[Frame, Evidence]:
        return Frame.DEBUNKED, Evidence(page.text[start:end], start, end, evidence.locator)

    if rebuttal := _REBUTTAL.match(page.text, evidence.end):
        return debunked(evidence.start, rebuttal.end())
    before = page.text[max(0, evidence.start - 200) : evidence.start].rstrip()
    above = before.rpartition("\n")[2]
    if _MYTH_LABEL.fullmatch(above):
        return debunked(page.text.rindex(above, 0, evidence.start), evidence.end)
    if (
        _CLAIM_LABEL.match(above)
        or _CLAIM_LABEL.match(evidence.quote)
        or _IN_QUOTES.fullmatch(evidence.quote)
    ):
        below = page.text[evidence.end : evidence.end + RATING_WITHIN_CHARS]
        rating = _RATING.search(_CLAIM_LABEL.split(below)[0])
        return debunked(evidence.start, evidence.end + rating.end()) if rating else (Frame.REPORTED, evidence)
    return Frame.ASSERTED, evidence
