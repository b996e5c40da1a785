"""The key points, figures, names, dates and quotations of one text."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import regex
from anyio.to_thread import run_sync

from crawler import urls
from crawler.errors import CitecrawlError, UsageError
from crawler.evidence.confidence import confidence
from crawler.evidence.dates import find_dates
from crawler.evidence.distinct import distinct
from crawler.evidence.entities import find_entities
from crawler.evidence.facts import find_facts
from crawler.evidence.framing import framing
from crawler.evidence.mentions import MAX_CONTEXT_CHARS, find_figures, find_quotations, sentences
from crawler.evidence.question import Question
from crawler.model import Capture, Miss, Page, now
from crawler.reader import Reader
from crawler.research.analysis_results import Event, Insights, KeyPoint, NamedEntity, Speech, Statistic
from crawler.research.files import capture_file
from crawler.research.request import checked_query
from crawler.text.tokens import language_code, terms

MAX_CONTENT_CHARS = 500_000
MAX_KEY_POINTS = 10
MAX_LISTED = 30
WORDS_A_MINUTE = 230

T = TypeVar("T")

# Two characters of Chinese or Japanese are read in about the time of one word.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{N}][^\s\p{Han}\p{Hiragana}\p{Katakana}]*"
)
_MARKDOWN = regex.compile(r"^ {0,3}(?:#{1,6} |```|> |\|.*\|\s*$)|\*\*\S|\]\(\S+\)", regex.MULTILINE)
_HTML = regex.compile(r"\s*<(?:!doctype|html|body|article|div|p|h1)\b", regex.IGNORECASE)


def optional_query(text: str | None, name: str) -> str | None:
    return checked_query(text, name) if text and text.strip() else None


async def page_of_text(reader: Reader, content: str) -> Page:
    """Plain text, Markdown or HTML, as it is pasted."""
    if not any(map(str.isalnum, content)):
        raise UsageError("The content has no words in it; give the text to analyse.")
    if len(content) > MAX_CONTENT_CHARS:
        raise UsageError(f"The content is longer than {MAX_CONTENT_CHARS:,} characters; give it in parts.")
    if regex.fullmatch(r"\s*https?://\S+\s*", content):
        raise UsageError("The content is only an address; read it with scrape_page and give its text.")
    media = "html" if _HTML.match(content) else "markdown" if _MARKDOWN.search(content) else "plain"
    body, address = content.encode(errors="replace"), "file:///text"
    capture = Capture(address, address, 200, f"text/{media}; charset=utf-8", body, now(), own_copy=True)
    return _read("The content", await reader.extractor.extract(capture))


async def page_of_file(reader: Reader, path: Path) -> Page:
    return _read(str(path), await reader.extractor.extract(await run_sync(capture_file, path)))


async def page_at(reader: Reader, url: str) -> Page:
    async with reader.session() as session:
        return _read(url, await session.read(urls.require(url)))


def insights_of(page: Page, goal: str | None) -> Insights:
    wordings, language = [goal] if goal else [], page.language
    question = Question(wordings or [""], language_code(language))
    # A sentence that the text quotes in order to debunk it keeps the words that do so.
    framed = (replace(f, evidence=framing(page, f.evidence)[1]) for f in find_facts(wordings, {1: page}))
    points = distinct(framed, MAX_KEY_POINTS)
    notes = list(page.gaps)
    if not points:
        notes.append(f"No sentence {'both bears on the goal and ' * bool(goal)}stands alone as a key point.")

    def listed(name: str, items: Sequence[T], context: Callable[[T], str]) -> list[T]:
        if len(items) > MAX_LISTED:
            notes.append(f"{MAX_LISTED} of {len(items)} {name} are listed.")
        return sorted(items, key=lambda i: -len(question.matched(terms(context(i), language))))[:MAX_LISTED]

    figures = {(q.text, around.quote): q for q, around in find_figures(page)}
    events = dict.fromkeys(
        (date.iso or date.text, sentence.quote)
        for sentence in sentences(page)
        if len(sentence.quote) <= MAX_CONTEXT_CHARS
        for date in find_dates(sentence.quote, language)
        if not date.names_an_act
    )
    count = len(_WORD.findall(page.text))
    return Insights(
        goal=goal,
        language=language,
        word_count=count,
        reading_time_minutes=math.ceil(count / WORDS_A_MINUTE),
        key_points=[
            KeyPoint(
                quote=fact.evidence.quote,
                score=round(fact.score / points[0].score, 2),
                confidence=confidence(fact),
                locator=fact.evidence.locator,
            )
            for fact in points
        ],
        statistics=[
            Statistic(
                text=text, value=None if q.value is None else float(q.value), unit=q.unit, context=around
            )
            for (text, around), q in listed("statistics", list(figures.items()), lambda item: item[0][1])
        ],
        entities=[
            NamedEntity(name=entity.evidence.quote, kind=entity.kind, mentions=entity.mentions)
            for entity in listed("names", find_entities(page), lambda _: "")
        ],
        dates=[
            Event(date=d, event=event) for d, event in listed("dates", list(events), lambda item: item[1])
        ],
        quotes=[
            Speech(text=q.evidence.quote, speaker=q.speaker, context=q.context.quote)
            for q in listed("quotations", list(find_quotations(page)), lambda q: q.context.quote)
        ],
        limitations=notes,
    )


def _read(name: str, result: Page | Miss) -> Page:
    if isinstance(result, Miss):
        raise CitecrawlError(
            f"{name} could not be read ({result.outcome}). {result.detail} Give it as plain text."
        )
    return result
