"""The words that the stance rules know, in English and, more thinly, German and French."""

from functools import cache

import regex

from crawler.text.tokens import terms

_SENSES = {
    "en": {
        "+size": "rise rose risen increase grow grew grown raise climb boost",
        "-size": "fall fell fallen decrease decline reduce drop cut shrink shrank lowered",
        "+amount": "more higher larger greater bigger",
        "-amount": "less fewer lower smaller",
        "+safe": "safe harmless",
        "-safe": "unsafe dangerous harmful",
        "+legal": "legal lawful",
        "-legal": "illegal unlawful",
        "+allow": "allow permit",
        "-allow": "ban prohibit forbid forbidden",
        "+approve": "approve",
        "-approve": "reject",
        "+better": "improve better",
        "-better": "worsen worse",
        "+effective": "effective",
        "-effective": "ineffective",
        "+strong": "strengthen stronger",
        "-strong": "weaken weaker",
        "+duty": "mandatory compulsory",
        "-duty": "voluntary optional",
        "+win": "win won",
        "-win": "lose lost",
        "+warm": "warmer warming",
        "-warm": "cooler cooling colder",
        "+cost": "dearer costlier",
        "-cost": "cheaper",
        "use": "use consume",
        "centre": "centre center",
    },
    "de": {
        "+size": "stieg stiegen steigt gestiegen erhöht erhöhte wuchs gewachsen",
        "-size": "sank sanken sinkt gesunken gesenkt senkte verringert verringerte fiel gefallen",
        "+allow": "erlaubt zulässig",
        "-allow": "verboten unzulässig",
    },
    "fr": {
        "+size": "augmenté augmente",
        "-size": "baissé baisse diminué diminue réduit",
        "+allow": "autorisé",
        "-allow": "interdit",
    },
}
_FILLERS = {
    "en": "already still now currently actually indeed clearly really fact overall total sharply significantly "
    "substantially steadily greatly markedly officially formally yet ever however",
    "de": "bereits schon insgesamt deutlich tatsächlich",
    "fr": "déjà nettement fortement total",
}

NEGATION = regex.compile(
    r"\bnot (?:only|just|merely|least)\b(*SKIP)(*FAIL)|\bno doubt\b(*SKIP)(*FAIL)|\bno\. ?\d(*SKIP)(*FAIL)"
    r"|\bnicht nur\b(*SKIP)(*FAIL)|\bpas seulement\b(*SKIP)(*FAIL)"
    r"|\b(?:no longer|not|no|never|cannot|neither|none|fail(?:s|ed)? to|\w+n['’]t"
    r"|nicht(?: mehr)?|kein(?:e[mnrs]?)?|nie(?:mals)?|pas|jamais|aucune?|niet|geen|nooit|non(?!-)|não|nie|inte|не)\b"
    r"|(?<=\bn(?:e |['’])\w+ )plus\b|ない|ません|なかった",
    regex.IGNORECASE,
)
MOODS = {
    name: regex.compile(pattern, regex.IGNORECASE)
    for name, pattern in {
        "unsure": r"\?|\b(?:(?-i:may)|might|could|would|perhaps|possibly|probably|(?:un)?likely|if|unless|whether"
        r"|suppose|assuming|provided that|expected|forecast|projected|könnten?|würden?|wenn|falls|ob"
        r"|vielleicht|pourrai(?:en)?t|aurai(?:en)?t|si|peut-être)\b",
        "reported": r"\b(?:claim(?:s|ed|ing)?|alleg\w+|rumou?r\w*|believ\w+|argu(?:e[sd]?|ing)|insist\w*"
        r"|den(?:y|ie[sd])|doubts?|supposedly|reportedly|purported\w*|myth|hoax|misconception"
        r"|(?:critics|opponents|posts?|users|some|people|sceptics|skeptics) (?:say|said|says)"
        r"|behaupt\w+|angeblich|bestreitet|prétend\w*|rumeur)\b",
        "future": r"\b(?:will|won['’]t)\b",
        "duty": r"\b(?:must|shall)",
        "advice": r"\bshould",
        "able": r"\bcan(?:not|['’]t)?\b",
    }.items()
}
UNASSERTED = frozenset({"unsure", "reported"})
PARTIAL = regex.compile(r"\b(?:some|many|several|sometimes|often|einige|manche|viele|certaine?s)\b", regex.I)
"""What holds for some may fail for others."""
ONE_OFF = regex.compile(
    r"\b(?:t(?:ook|akes?) effect|into (?:force|effect)|appl(?:y|ies) from|founded|established|adopted|enacted"
    r"|signed|passed|opened|launched|born|died|abolished|repealed|ratified|completed|built|began|ended"
    r"|in Kraft|gegründet|verabschiedet|en vigueur|fondée?|adoptée?)\b",
    regex.IGNORECASE,
)
"""Events that happen once, so that two dates for one of them cannot both be right."""


@cache
def senses(code: str) -> dict[str, str]:
    """For each term, one name that its synonyms share. Opposites differ in their sign; a filler has none."""
    named = {"": _FILLERS.get(code, ""), **_SENSES.get(code, {})}
    return {term: sense for sense, words in named.items() for term in terms(words, code)}
