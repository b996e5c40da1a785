"""The parts of a question that no source mentions."""

from collections.abc import Collection, Sequence
from itertools import groupby

import regex

from crawler.evidence.question import Question
from crawler.model import Page
from crawler.text.tokens import language_code, query_language, terms

_WORD = regex.compile(r"[\p{Han}]+|[\p{Katakana}ー]+|\p{Hiragana}+|[\p{L}\p{M}\d]+(?:[-.'’][\p{L}\d]+)*|\S")


def uncovered(wordings: Sequence[str], pages: Collection[Page]) -> tuple[str, ...]:
    """Runs of words, from the wording that the sources meet best. One in a language that none has says nothing."""
    if not pages:
        return ()
    found: dict[str, set[str]] = {}
    for page in pages:
        found.setdefault(language_code(page.language), set()).update(
            terms(f"{page.title} {page.text}", page.language)
        )
    spoken = [wording for wording in wordings if query_language(wording) in found] or wordings
    return min((_missing(wording, found) for wording in spoken), key=len)


def _missing(wording: str, found: dict[str, set[str]]) -> tuple[str, ...]:
    lacking = {}
    for code, present in found.items():
        question = Question([wording], code)
        lacking[code] = question.telling(question.terms) - question.credit(present).keys()

    def is_missing(word: regex.Match[str]) -> bool:
        is_grammar = regex.fullmatch(r"\p{Hiragana}+", word[0])
        return not is_grammar and all(
            absent.intersection(terms(word[0], code)) for code, absent in lacking.items()
        )

    runs = (list(run) for missing, run in groupby(_WORD.finditer(wording), is_missing) if missing)
    return tuple(dict.fromkeys(wording[run[0].start() : run[-1].end()] for run in runs))
