"""Reads a stated date, no more exactly than it is stated. An ambiguous one is no date."""

import re
from datetime import date

_MONTH_NAMES = (
    "january jan januar januari janvier enero gennaio janeiro",
    "february feb februar februari février febrero febbraio fevereiro",
    "march mar märz maart mars marzo março",
    "april apr avril abril aprile",
    "may mai mei mayo maggio maio",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug augustus août agosto",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_FORMS = tuple(
    re.compile(rf"(?P<lead>[^\W\d]+\.?,? )??{form}")
    for form in (
        r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)(?!\d)日?",
        r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?:t|$)",
        rf"{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?(?P<y>\d{{4}})\b",
        rf"{_MONTH} {_DAY},? (?P<y>\d{{4}})\b",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})\b",
        r"(?P<d>\d\d?)(?P<either>[-/])(?P<m>\d\d?)[-/](?P<y>\d{4})\b",
        rf"{_MONTH},? (?P<y>\d{{4}})\b",
        r"(?P<y>\d{4})(?:[-/](?P<m>\d\d?))?$",
    )
)


def date_alone(text: str) -> str | None:
    """The day that a line names, if it says nothing else."""
    line = re.sub(r"^\w+day,? ", "", text.lower())
    match = next((match for form in _FORMS if (match := form.fullmatch(line))), None)
    stated = date_at_start(line) if match and not match["lead"] else None
    return stated if stated and stated.count("-") == 2 else None


def date_at_start(text: str) -> str | None:
    """The date that opens the text, as 2025, 2025-03 or 2025-03-04."""
    text = text.strip().lower()[:80]
    match = next((match for form in _FORMS if (match := form.match(text))), None)
    if match is None or text.startswith(("copyright", "©")):
        return None
    parts = match.groupdict()
    numbers = [_MONTHS.get(part) or int(part) for name in "ymd" if (part := parts.get(name))]
    if parts.get("either"):
        year, month, day = numbers
        if month != day and max(month, day) <= 12:
            return None
        numbers = [year, min(month, day), max(month, day)]
    try:
        stated = date(*[*numbers, 1, 1][:3])
    except ValueError:
        return None
    # Publishing systems write the start of their calendar when they have no date.
    if stated.year < 1500 or (stated == date(1970, 1, 1) and len(numbers) == 3):
        return None
    return "-".join(stated.isoformat().split("-")[: len(numbers)])
