"""Text to terms: stemmed by language, numbers kept, character pairs for scripts written without spaces."""

import re
import unicodedata
from functools import lru_cache

import regex
import Stemmer

from crawler.text.stopwords import STOP_WORDS

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}ー"
_TOKEN = regex.compile(
    rf"[{_UNSPACED}]+"
    r"|(?:\p{Lu}\.){2,}"  # U.S.
    r"|\d+(?:[.,]\d+)+"  # 3.5 and 1.234,5
    rf"|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+",
    regex.VERSION1,
)
_ASCII_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\d+(?:[.,]\d+)+|[A-Za-z0-9]+")
"""The same tokens, three times as fast, in a text that is all ASCII."""
_STARTS_UNSPACED = regex.compile(rf"[{_UNSPACED}]")
_HIRAGANA = regex.compile(r"\p{Hiragana}+")
_POSSESSIVE = re.compile(r"['’]s\b")
# The default Dutch stemmer strips "ge" from any word: "geldboete" becomes "ldboet".
_STEMMERS = {"nl": "dutch_porter", "nb": "no", "nn": "no"}
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")


def words(text: str) -> list[str]:
    """The words of a text as written. A run of an unspaced script is one word."""
    plain = unicodedata.normalize("NFKC", text).replace("\N{SOFT HYPHEN}", "")
    found: list[str] = (_ASCII_TOKEN if plain.isascii() else _TOKEN).findall(_POSSESSIVE.sub("", plain))
    return found


def terms(text: str, language: str | None) -> list[str]:
    """The terms of a text in order, without stop words. An unknown language counts as English."""
    code = language_code(language)
    return [term for word in words(text) for term in _terms_of(word, code)]


def query_terms(query: str, language: str | None) -> list[str]:
    """The distinct terms of a query as a page in `language` would have them, without its own stop words."""
    stops = STOP_WORDS[query_language(query)]
    kept = [word for word in words(query) if not _is_stop(word, stops)]
    return list(dict.fromkeys(terms(" ".join(kept), language)))


def query_language(query: str) -> str:
    """A query is too short for a language detector, so this is the stop list that fits it best."""
    written = [word.lower() for word in words(query)]
    return max(STOP_WORDS, key=lambda code: sum(word in STOP_WORDS[code] for word in written))


def language_code(language: str | None) -> str:
    return (language or "en").lower().replace("_", "-").partition("-")[0]


def _is_stop(word: str, stops: frozenset[str]) -> bool:
    # In capitals it is a name: WHO, IT.
    return word.lower() in stops and not (len(word) > 1 and word.isupper())


@lru_cache(maxsize=100_000)
def _terms_of(word: str, code: str) -> tuple[str, ...]:
    if _STARTS_UNSPACED.match(word):
        # Hiragana carries Japanese grammar, as stop words do elsewhere.
        runs = _HIRAGANA.split(word)
        return tuple(run[i : i + 2] for run in runs if run for i in range(max(1, len(run) - 1)))
    if _is_stop(word, STOP_WORDS.get(code, frozenset())):
        return ()
    if word[0].isdigit():
        return (word.lower(),)
    stem = _stem(word.replace(".", "").lower(), code)
    return (unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", stem))),)


def _stem(word: str, code: str) -> str:
    # A stemmer is cheap to make and not safe to share between threads.
    try:
        return str(Stemmer.Stemmer(_STEMMERS.get(code, code), 0).stemWord(word))
    except KeyError:
        return word
