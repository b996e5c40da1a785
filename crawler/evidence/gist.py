"""What a clause says, in a form that can be laid beside another: its terms in order, and all that qualifies them."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from crawler.evidence.dates import Date, find_dates
from crawler.evidence.figures import Amount, amount
from crawler.evidence.lexicon import NEGATION, senses
from crawler.evidence.numbers import find_quantities
from crawler.text.tokens import terms, words

FIGURE = "#"
"""Stands among the terms where a figure stood."""

_NAME = r"\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+)*"
_PLACE = regex.compile(rf"\b(?:[Ii]n|[Aa]cross|[Ee]n) (?:the )?(?P<name>{_NAME})(?![\p{{L}}'’])")
_OWNER = regex.compile(rf"\b(?!The )(?P<name>{_NAME})['’]s\b")
_PHRASES = {
    regex.compile(pattern, regex.IGNORECASE): plain
    for pattern, plain in {
        r"\bgot through\b": "used",
        r"\b(?:(?:came|comes?|enter(?:s|ed)?) into (?:force|effect)|t(?:ook|akes?) effect)\b": "commenced",
        r"\bnot (?:only|just|merely)\b|\bnicht nur\b|\bpas seulement\b|\bthe country['’]s\b": "",
    }.items()
}
_DIRECTIONS = frozenset({"by", "from", "than", "or", "von", "par"})
"""Stop words elsewhere. Here they tell who does what to whom."""
_DATE_ROLE = regex.compile(r"\b(?:since|until|by|before|after|from|seit|bis|ab|depuis|avant) $", regex.I)
_NOT = "\x01"
_FIGURE = "\x02"
_PIECE = regex.compile(f"[{_NOT}{_FIGURE}]|[^{_NOT}{_FIGURE}]+")


@dataclass(frozen=True, slots=True)
class Gist:
    terms: tuple[str, ...]
    negations: tuple[int, ...]
    """The position of the term that follows each. Two in a row cancel out."""
    names: frozenset[str]
    """The terms that are written with a capital."""
    places: frozenset[str]
    amounts: tuple[Amount, ...]
    dates: tuple[tuple[str, Date], ...]
    """Each with the word, such as "since", that makes it the end of a period."""


@lru_cache(maxsize=8192)
def gist(clause: str, code: str) -> Gist:
    clause = regex.sub(f"[{_NOT}{_FIGURE}]", " ", clause)
    amounts = tuple(amount(quantity, clause, code) for quantity in find_quantities(clause, code))
    cuts = [(one.start, one.end, _FIGURE) for one in amounts]
    dates = []
    for date in find_dates(clause, code):
        role = _DATE_ROLE.search(clause, 0, date.start)
        dates.append((role[0].lower() if role else "", date))
        cuts.append((role.start() if role else date.start, date.end, " "))
    for start, end, mark in sorted(cuts, reverse=True):
        clause = clause[:start] + mark + clause[end:]
    # A place can stand anywhere in its clause. Several have an order that matters.
    located = [*_PLACE.finditer(clause), *_OWNER.finditer(clause)]
    places = frozenset(match["name"].lower() for match in located if len(located) == 1)
    if places:
        clause = clause[: located[0].start()] + clause[located[0].end() :]
    for phrase, plain in _PHRASES.items():
        clause = phrase.sub(plain, clause)

    found: list[str] = []
    negations: set[int] = set()
    names: set[str] = set()
    for piece in _PIECE.findall(NEGATION.sub(_NOT, clause)):
        if piece == _NOT:
            negations ^= {len(found)}
        elif piece == _FIGURE:
            found.append(FIGURE)
        for word in words(piece):
            own = [word.lower()] if word.lower() in _DIRECTIONS else terms(word, code)
            own = [sense for term in own if (sense := senses(code).get(term, term))]
            if word[0].isupper() and found and code != "de":
                names.update(own)
            found += own
    return Gist(tuple(found), tuple(sorted(negations)), frozenset(names), places, amounts, tuple(dates))
