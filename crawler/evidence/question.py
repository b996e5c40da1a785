"""A question as terms in one language, and how much of it a passage covers."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from crawler.model import Page
from crawler.text.rarity import rarities
from crawler.text.tokens import query_language, query_terms, terms, words

_COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi"})
_MIN_PART_CHARS = 5
_MAX_ENDING_CHARS = 2
_HINT = 0.4
_TELLING_RARITY = 1.0
SUBJECT_WORDS = 6
_FREQUENT_TERMS = 60


def subject_of(pages: Collection[Page]) -> str:
    """What stands in for a missing question: the uncommon words that the pages use most, and share."""
    weight: defaultdict[str, float] = defaultdict(float)
    written: dict[str, str] = {}
    for page in pages:
        counts: Counter[str] = Counter()
        for word, count in Counter(words(page.text)).items():
            own = terms(word, page.language) if word.isalpha() else []
            for term in own:
                counts[term] += count
                written.setdefault(term, word.lower() if len(own) == 1 else term)
        for term, count in counts.most_common(_FREQUENT_TERMS):
            rarity = max(rarities(written[term], page.language).values(), default=0)
            weight[term] += math.log(0.25 + count) * min(rarity, 2 * _TELLING_RARITY)
    return " ".join(written[term] for term in heapq.nlargest(SUBJECT_WORDS, weight, key=weight.__getitem__))


class Question:
    def __init__(self, wordings: Sequence[str], language: str) -> None:
        self._wordings = [found for wording in wordings if (found := query_terms(wording, language))]
        self.terms = frozenset(term for wording in self._wordings for term in wording)
        self._rarity = {t: r for wording in wordings for t, r in rarities(wording, language).items()}
        self._compounds = language in _COMPOUNDING
        self.name = self._rarest_name(wordings, language)
        self._known: dict[str, frozenset[str]] = {}

    def matched(self, found: Iterable[str]) -> frozenset[str]:
        """The question's terms that occur among those `found`."""
        return frozenset().union(*map(self._answered_by, found))

    def credit(self, found: Collection[str]) -> dict[str, float]:
        """1 for each matched term; less for one that only qualifies a compound, as in "Wasserpreis"."""
        parts = [asked for asked in self.terms if self._compounds and len(asked) >= _MIN_PART_CHARS]
        hints = [asked for asked in parts if any(asked in term for term in found)]
        return dict.fromkeys(hints, _HINT) | dict.fromkeys(self.matched(found), 1.0)

    def weights(self, passages: Sequence[frozenset[str]]) -> dict[str, float]:
        """A weight for each term, given the terms that each passage matched. Rare terms weigh more."""
        counts = Counter(term for passage in passages for term in passage)
        # The power keeps the subject, which every source repeats, from weighing nothing. A term that no
        # passage has tells none from another, and weighs just enough to show that the question is not met.
        weights = {
            term: math.log(1 + len(passages) / counts[term]) ** 0.75 if counts[term] else 0.7
            for term in self.terms
        }
        return {term: weight * self._rarity[term] for term, weight in weights.items()}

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

    def telling(self, asked: Iterable[str]) -> set[str]:
        """Those of its terms that are more than everyday or framing words."""
        return {term for term in asked if self._rarity[term] >= _TELLING_RARITY}

    def _rarest_name(self, wordings: Sequence[str], language: str) -> str | None:
        """The term of the rarest word that it writes with a capital, where a capital marks a name."""
        if len(wordings) > 1 or query_language(wordings[0]) == "de":
            return None
        capitals = " ".join(word for word in words(wordings[0])[1:] if word[0].isupper())
        names = [term for term in terms(capitals, language) if term in self.terms]
        return max(names, key=self._rarity.__getitem__, default=None)

    def _answered_by(self, term: str) -> frozenset[str]:
        if term not in self._known:
            self._known[term] = frozenset(asked for asked in self.terms if self._same(asked, term))
        return self._known[term]

    def _same(self, asked: str, term: str) -> bool:
        if asked == term or len(asked) < _MIN_PART_CHARS - self._compounds or not asked.isalpha():
            return asked == term
        # Stemmers part "regulate" from "regulatory", and "Wasser" from "Kühlwasser".
        if not self._compounds:
            return term.startswith(asked)
        stem = asked.removesuffix("e") if len(asked) >= _MIN_PART_CHARS else asked
        return stem in term[-len(stem) - _MAX_ENDING_CHARS :]
