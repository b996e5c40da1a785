"""How firmly and how checkably a source states a fact. The label judges the wording, never the truth."""

from typing import Literal

import regex

from crawler.evidence.facts import Fact

Confidence = Literal["high", "medium", "low"]

_HEDGE = regex.compile(
    r"\b(?:may(?! not)|might|could(?! not)|possibly|perhaps|probably|(?:un)?likely|reportedly|allegedly"
    r"|apparently|rumou?r\w*|unconfirmed|seems?|appears? to|suggests?|believes?|thinks?|expect(?:s|ed)"
    r"|forecasts?|predicts?|projected|könnten?|dürften?|vielleicht|angeblich|möglicherweise|voraussichtlich"
    r"|pourrai(?:t|ent)|peut-être|probablement|misschien|waarschijnlijk|naar verwachting"
    r"|Perhaps|Possibly|Reportedly|Apparently)\b|かもしれ|可能性|見込み"
)
_DUTY = regex.compile(r"\b(?:shall|must|may not|muss|müssen|doit|doivent|moet|moeten)\b|なければならない")


def confidence(fact: Fact) -> Confidence:
    """Low if hedged; high if it has a word of the question and a figure, date or duty; else medium."""
    quote = fact.evidence.quote
    if _HEDGE.search(quote):
        return "low"
    return "high" if fact.matched and (fact.quantities or fact.dates or _DUTY.search(quote)) else "medium"
