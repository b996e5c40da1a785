"""A question as terms in one language, and how much of it a passage covers."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from crawler.text.tokens import query_terms, terms

_COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi"})
_MIN_PART_CHARS = 5
_MAX_ENDING_CHARS = 2
_HINT = 0.4
# Words that frame a question, and that its answers seldom use.
_FRAMING = {
    "en": "affect apply decide done effect explain happen impact latest mean say work",
    "de": "Auswirkungen bedeutet drohen funktioniert gelten gilt Wirkung",
    "fr": "applique effet fonctionne impact prévoit",
    "nl": "betekent effect gelden geldt gevolgen hebben werkt",
}


class Question:
    def __init__(self, wordings: Sequence[str], language: str) -> None:
        self._wordings = [found for wording in wordings if (found := query_terms(wording, language))]
        self._terms = frozenset(term for wording in self._wordings for term in wording)
        self._framing = frozenset(terms(_FRAMING.get(language, ""), language))
        self._compounds = language in _COMPOUNDING
        self._known: dict[str, frozenset[str]] = {}

    def matched(self, found: Iterable[str]) -> frozenset[str]:
        """The question's terms that occur among those `found`."""
        return frozenset().union(*map(self._answered_by, found))

    def credit(self, found: Collection[str]) -> dict[str, float]:
        """1 for each matched term; less for one that only qualifies a compound, as in "Wasserpreis"."""
        parts = [asked for asked in self._terms if self._compounds and len(asked) >= _MIN_PART_CHARS]
        hints = [asked for asked in parts if any(asked in term for term in found)]
        return dict.fromkeys(hints, _HINT) | dict.fromkeys(self.matched(found), 1.0)

    def weights(self, passages: Sequence[frozenset[str]]) -> dict[str, float]:
        """A weight for each term, given the terms that each passage matched. Rare terms weigh more."""
        counts = Counter(term for passage in passages for term in passage)
        # The power keeps the subject, which every source repeats, from weighing nothing. A term that no
        # passage has tells none from another, and weighs just enough to show that the question is not met.
        weights = {
            term: math.log(1 + len(passages) / counts[term]) ** 0.75 if counts[term] else 0.7
            for term in self._terms
        }
        return {term: weight * (0.25 if term in self._framing else 1) for term, weight in weights.items()}

    def coverage(self, credit: Mapping[str, float], weights: Mapping[str, float]) -> float:
        """From 0 to 1: the weighted share of the best-covered wording, given a credit for each term."""
        return max(
            (
                sum(weights[term] * credit.get(term, 0) for term in wording)
                / sum(map(weights.__getitem__, wording))
                for wording in self._wordings
            ),
            default=0,
        )

    def _answered_by(self, term: str) -> frozenset[str]:
        if term not in self._known:
            self._known[term] = frozenset(asked for asked in self._terms if self._same(asked, term))
        return self._known[term]

    def _same(self, asked: str, term: str) -> bool:
        if asked == term or len(asked) < _MIN_PART_CHARS - self._compounds or not asked.isalpha():
            return asked == term
        # Stemmers part "regulate" from "regulatory", and "Wasser" from "Kühlwasser".
        if not self._compounds:
            return term.startswith(asked)
        stem = asked.removesuffix("e") if len(asked) >= _MIN_PART_CHARS else asked
        return stem in term[-len(stem) - _MAX_ENDING_CHARS :]
