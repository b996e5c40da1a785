"""One search, or one video's transcript, as commands and tools return them."""

import re
from collections.abc import Iterable

import anyio
from pydantic import BaseModel, Field

from crawler import urls
from crawler.errors import CitecrawlError, UsageError
from crawler.model import Miss, Page
from crawler.net import limits
from crawler.net.videos import VIDEO_ID, video_id, watch_url
from crawler.reader import Reader
from crawler.research.request import checked_query, listed
from crawler.search.engine import Search
from crawler.search.provider import Period, Query

ANSWER_SECONDS = 40
MAX_LANGUAGES = 20

_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}")


class HitJson(BaseModel):
    title: str
    url: str
    snippet: str


class SearchJson(BaseModel):
    query: str
    results: list[HitJson]
    providers: list[str] = Field(description="Those that answered")
    notes: list[str] = Field(description="Providers that failed, and filters that could not be applied")


class TranscriptJson(BaseModel):
    url: str
    video_id: str
    title: str
    author: str | None
    language: str | None
    text: str = Field(description="Paragraphs, each after the time at which it starts: [1:05] ...")
    notes: list[str]


async def search_once(
    search: Search, text: str, count: int, period: Period, providers: Iterable[str] = ()
) -> SearchJson:
    query = Query(checked_query(text), count, period)
    results = await search.find([query], listed(providers), ANSWER_SECONDS)
    return SearchJson(
        query=query.text,
        results=[HitJson(title=hit.title, url=hit.url, snippet=hit.snippet) for hit in results.hits[:count]],
        providers=list(results.providers),
        notes=list(results.notes),
    )


def search_markdown(found: SearchJson, first: int = 1) -> str:
    from crawler.export.markdown import escape

    entries = [
        f"{n}. {escape(hit.title)}\n   <{hit.url}>\n   {escape(hit.snippet)}".rstrip()
        for n, hit in enumerate(found.results, first)
    ]
    nothing = f"Search found nothing for: {escape(found.query)}"
    source = f"Searched with {', '.join(found.providers)}."
    return "\n\n".join([*(entries or [nothing]), " ".join([source, *map(escape, found.notes)])])


async def read_once(
    reader: Reader, url: str, *, whole: bool = False, languages: tuple[str, ...] = ()
) -> Page | Miss:
    result: Page | Miss = limits.timed_out(url, ANSWER_SECONDS)
    async with reader.session() as session:
        with anyio.move_on_after(ANSWER_SECONDS):
            result = await session.read(url, whole=whole, languages=languages)
    return result


async def transcript_of(reader: Reader, address: str, languages: Iterable[str] = ()) -> TranscriptJson:
    from crawler.evidence.statements import timestamp_at

    address, codes = address.strip(), listed(languages)
    video = address if VIDEO_ID.fullmatch(address) else video_id(urls.require(address))
    if video is None:
        raise UsageError(
            f"{address[:100]!r} is not a YouTube video; give its watch, youtu.be, shorts or embed URL, or its id."
        )
    if len(codes) > MAX_LANGUAGES or not all(map(_LANGUAGE.fullmatch, codes)):
        raise UsageError(f"Give up to {MAX_LANGUAGES} languages, each as a code such as en, de or pt-BR.")
    page = await read_once(reader, watch_url(video), languages=codes)
    if isinstance(page, Miss):
        raise CitecrawlError(f"No transcript of {page.url} ({page.outcome}). {page.detail}")
    return TranscriptJson(
        url=page.final_url,
        video_id=video,
        title=page.title,
        author=page.author,
        language=page.language,
        text="".join(f"[{timestamp_at(page, b.start)}] {page.text[b.start : b.end]}\n" for b in page.blocks),
        notes=list(page.gaps),
    )


def transcript_markdown(transcript: TranscriptJson) -> str:
    from crawler.export.markdown import escape

    about = filter(None, (transcript.author, f"captions in {transcript.language}"))
    lines = (
        re.split(r"(?<=\d\]) |^(?!\[[\d:]+\] )", line, maxsplit=1) for line in transcript.text.splitlines()
    )
    return "\n\n".join(
        [
            f"# {escape(transcript.title)}",
            " ".join([f"<{transcript.url}> ({escape(', '.join(about))}).", *transcript.notes]),
            *(f"{parts[0]} {escape(parts[-1])}".strip() for parts in lines),
        ]
    )
