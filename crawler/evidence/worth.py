"""How much a statement tells a reader who sees it out of its page, whatever the question."""

from collections.abc import Sequence

import regex

from crawler.evidence.dates import Date
from crawler.evidence.numbers import Quantity

_EASY_CHARS = 300
_TERSE_CHARS = 70

_RULE = regex.compile(
    r"\b(?:shall|must|may not|muss|müssen|darf|dürfen|doit|doivent|moet|moeten)\b|なければならない"
)
_PERSONAL = regex.compile(
    r"\b(?:I|[Ww]e|[Yy]ou|[Oo]ur|[Yy]our|[Mm]y|[Ii]ch|[Ww]ir|[Nn]ous|[Vv]ous|[Ww]ij|[Ii]k)\b"
)
_CROSS_REFERENCE = regex.compile(
    r"\b(?:referred to in|pursuant to|(?:sub)?paragraphs? \(?\d|lid \d|leden \d|Absatz \d|paragraphe \d"
    r"|(?:above|below)[,.)])|前[項条]"
)
# Which company, which rules and which Tuesday is said elsewhere on the page.
_UNNAMED = regex.compile(
    r"^(?:The (?:company|firm|operator|appellant|resulting|study|authors?|paper|site|text|change|figures?"
    r"|result|scheme|plan|group|method|function)\b|Das Unternehmen|L['’]entreprise|Het bedrijf|Returns? "
    r"|Raises? )|\b(?:yesterday|tomorrow|(?:last|next) (?:week|month|year)|on (?:Mon|Tues|Wednes|Thurs|Fri"
    r"|Satur|Sun)day)\b|^[^.]*\b(?:(?:this|these) (?!Regulation|Directive|Act)|the same\b|of it\b|them\."
    r"|echter\b|dergelijke?\b|jedoch\b|toutefois\b|(?:van|met|in|op|voor) (?:die|dat) )"
    r"|^(?:\S+ ){1,3}(?:also|auch|ook|également)\b"
)
# A verb with no subject, as in a reference manual: "Reset the thread state."
_NO_SUBJECT = regex.compile(
    r"(?!(?:In|On|At|By|For|To|Of|From|With|Without|Within|Under|Over|After|Before|Since|Until|During"
    r"|Across|Among|Between|If|When|Where|Whe\w+|While|Once|As|Although|Though|Because|Unless|Despite|Like"
    r"|Unlike|About|Around|All|Only|Even|Half|Today|Now|\w+ing|\w+ly) )"
    r"\p{Lu}\p{Ll}+ (?:the|an?|that) "
)
# It tells where something is said, and not what.
_SIGNPOST = regex.compile(
    r"\b(?:sets? out|(?:is|are) (?:covered|described|discussed|explained|available|published) (?:by|in|on)"
    r"|can (?:see|read|be found)|(?:[Tt]his|[Oo]ur) (?:page|guide|section|chapter|release|report|paper"
    r"|document|evaluation|article)\b|(?:report|release|paper|guidance|file|notes?) on|for (?:details"
    r"|more)|should (?:first )?read|section (?:show|descri|expla|cover|list|outli)\w+"
    r"|(?:[Ww]e|I) (?:compare|examine|study|investigate|analy[sz]e|describe)|asked the Minister)\b"
)


def worth(quote: str, language: str, quantities: Sequence[Quantity], dates: Sequence[Date]) -> float:
    """A factor around 1. Figures, dates and rules raise it; length, asides and loose ends lower it."""
    length = len(quote) * (2.5 if language in ("ja", "zh") else 1)
    factor: float = min(1.0, _EASY_CHARS / length, length / _TERSE_CHARS) ** 0.5
    factor *= (1, 1.3, 1.4)[min(2, len(quantities))]
    factor *= 1.2 if any(date.is_exact for date in dates) else 1.05 if dates else 1
    for pattern, weight in ((_RULE, 1.1), (_PERSONAL, 0.75), (_UNNAMED, 0.75), (_SIGNPOST, 0.7)):
        factor *= weight if pattern.search(quote) else 1
    factor *= 0.7 if language == "en" and _NO_SUBJECT.match(quote) else 1
    return factor * 0.9 ** min(3, len(_CROSS_REFERENCE.findall(quote)))
