"""When two facts say the same thing. Two that differ in a number or a negation never do."""

import regex

from crawler.evidence.facts import Fact

_NEGATION = regex.compile(
    r"\b(?:not|no|never|cannot|nicht|kein\w*|nie|pas|jamais|aucune?|niet|geen|nooit)\b|n['’]t\b|ない|ません|なかった",
    regex.IGNORECASE,
)
_DECIMAL = regex.compile(r"\d+[.,]\d+")


def overlap(one: Fact, other: Fact) -> float:
    """From 0 to 1: the share of the terms that they have in common."""
    return 2 * len(one.terms & other.terms) / (len(one.terms) + len(other.terms) or 1)


def repeats(fact: Fact, earlier: Fact) -> bool:
    """Whether a reader who has seen `earlier` learns nothing from `fact`, or would see a sentence twice."""
    new, old = fact.evidence, earlier.evidence
    if fact.source == earlier.source and new.start < old.end and old.start < new.end:
        return True
    shared = len(fact.terms & earlier.terms)
    if shared < 3 and fact.terms != earlier.terms:
        return False
    if new.quote in old.quote or old.quote in new.quote:
        return True
    if not _numbers(fact) <= _numbers(earlier) or _is_negated(fact) != _is_negated(earlier):
        return False
    # The same figure in other words is the same news; without one, the words must be close.
    if not fact.quantities:
        ratios = set(_DECIMAL.findall(new.quote))
        return ratios <= set(_DECIMAL.findall(old.quote)) and shared >= (0.5 if ratios else 0.75) * len(
            fact.terms
        )
    # Unrelated things are often both "6 per cent", and hardly ever both "4.2 billion litres".
    distinctive = any(q.unit != "%" and len(regex.findall("[1-9]", q.text)) > 1 for q in fact.quantities)
    return shared >= (0.2 if distinctive else 0.5) * len(fact.terms)


def _numbers(fact: Fact) -> set[object]:
    return {q.value or q.text for q in fact.quantities} | {date.iso or date.text for date in fact.dates}


def _is_negated(fact: Fact) -> bool:
    return bool(_NEGATION.search(fact.evidence.quote))
