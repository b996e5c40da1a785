"""A question put as each kind of service wants it."""

from collections.abc import Awaitable, Callable

from crawler.search.provider import Hit, Query
from crawler.text.stopwords import STOP_WORDS
from crawler.text.tokens import query_language, words

MAX_KEYWORDS = 7
FEW_KEYWORDS = 3
MAX_KEYWORD_CHARS = 40

_OPERATORS = frozenset({"AND", "OR", "NOT", "ANDNOT"})


def clipped(text: str, max_chars: int, max_words: int | None = None) -> str:
    """Cut between words, where there are any."""
    text = " ".join(text.split()[:max_words])
    return text if len(text) <= max_chars else text[: max_chars + 1].rsplit(" ", 1)[0][:max_chars]


def for_web_engine(query: Query, max_chars: int, max_words: int = 200) -> str:
    """The text with a `site:` for each included domain, unless those would crowd the question out."""
    sites = " OR ".join(f"site:{domain}" for domain in query.include_domains)
    if len(query.include_domains) > 1:
        sites = f"({sites})"
    if len(sites) > max_chars / 2 or len(sites.split()) > max_words / 2:
        sites = ""
    # Engines take a word that starts with one of these for a command: another engine, a language, a jump.
    text = " ".join(written.lstrip("!\\:<") for written in query.text.split())
    return f"{clipped(text, max_chars - len(sites) - bool(sites), max_words - len(sites.split()))} {sites}".strip()


def keywords(text: str, limit: int = MAX_KEYWORDS) -> list[str]:
    """The most telling words in their order: names and numbers, then long words. None is query syntax."""
    stops = STOP_WORDS[language_of(text)]
    written = [word[:MAX_KEYWORD_CHARS] for word in words(text)]
    telling = [
        word
        for word in written
        if word not in _OPERATORS and (word.lower() not in stops or (len(word) > 1 and word.isupper()))
    ]
    kept = list(dict.fromkeys(telling or map(str.lower, written)))

    def weight(word: str) -> tuple[bool, int]:
        is_name = word.isupper() or (word[0].isupper() and word != written[0])
        return is_name or word[0].isdigit(), len(word)

    best = sorted(kept, key=weight, reverse=True)[:limit]
    return [word for word in kept if word in best]


def language_of(text: str) -> str:
    """English, unless two grammar words say otherwise: one alone may be the "de" of "de minimis"."""
    code = query_language(text)
    return code if sum(word.lower() in STOP_WORDS[code] for word in words(text)) > 1 else "en"


async def by_keywords(text: str, ask: Callable[[list[str]], Awaitable[list[Hit]]]) -> list[Hit]:
    """For a service that wants every word to match: if it finds nothing, it is asked again with fewer."""
    many, few = keywords(text), keywords(text, FEW_KEYWORDS)
    found = await ask(many) if many else []
    return found if found or few == many else await ask(few)
