"""How much a statement tells a reader who sees it out of its page, whatever the question."""

import regex

_EASY_CHARS = 260
_TERSE_CHARS = 90

_PERSONAL = regex.compile(
    r"\b(?:I|[Ww]e|[Yy]ou|[Oo]ur|[Yy]our|my|[Ii]ch|[Ww]ir|[Nn]ous|[Vv]ous|[Ww]ij|[Ii]k)\b"
)
_CROSS_REFERENCE = regex.compile(
    r"\b(?:referred to in|pursuant to|(?:sub)?paragraphs? \(?\d|bedoelde?|lid \d|leden \d|Absatz \d|genannten"
    r"|visée?s? (?:à|au)|paragraphe \d|above|below)|前[項条]"
)
# Which company, and which Tuesday, is said elsewhere on the page.
_UNNAMED = regex.compile(
    r"^(?:The (?:company|firm|operator|study|authors?|paper|site|text|change|figures?|result|scheme|plan|group)\b"
    r"|Das Unternehmen|L['’]entreprise|Het bedrijf|Returns? |Raises? )"
    r"|\b(?:yesterday|tomorrow|(?:last|next|this) (?:week|month|year)|on (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b"
    r"|\b(?:[Tt]his|[Tt]hese) (?!Regulation|Directive|Act)"
)


def worth(quote: str, language: str, *, has_quantity: bool, has_date: bool) -> float:
    """A factor around 1. Figures and dates raise it; length, asides and cross-references lower it."""
    length = len(quote) * (2.5 if language in ("ja", "zh") else 1)
    factor = min(1.0, _EASY_CHARS / length, length / _TERSE_CHARS) ** 0.5
    factor *= 1.25 if has_quantity else 1
    factor *= 1.1 if has_date else 1
    factor *= 0.8 if _PERSONAL.search(quote) else 1
    factor *= 0.85 if _UNNAMED.search(quote) else 1
    return float(factor * 0.9 ** min(3, len(_CROSS_REFERENCE.findall(quote))))
