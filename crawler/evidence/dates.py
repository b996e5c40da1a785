"""Dates in a sentence. A missing part is never filled in, and a date with two readings gets neither."""

import datetime
from dataclasses import dataclass

import regex

from crawler.text.tokens import language_code

_MONTH_NAMES = (
    "January February March April May June July August September October November December",
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
)
_MONTHS = {name: n for names in _MONTH_NAMES for n, name in enumerate(names.split(), 1)} | {"Sept": 9}
_MONTHS |= {name.upper(): n for name, n in _MONTHS.items()}
# Of dates with dots or hyphens. Slashes are written both ways, and so is English.
_DAY_FIRST = frozenset({"de", "fr", "nl", "es", "it", "pt", "pl", "ru"})
_YEAR_BEFORE_ERA = {"令和": 2018, "平成": 1988, "昭和": 1925}

_NAME = "|".join(sorted(_MONTHS, key=lambda name: (-len(name), name)))
_MONTH = rf"\b(?P<name>{_NAME})\b(?:(?<=\b\p{{L}}{{3,4}})\.(?=\s\d))?"
_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_DAY = rf"(?P<day>[0-3]?\d){_ORDINAL}"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_TO = r"(?:\s?[-–]\s?|\s(?:and|to|und|bis|et|au|à|en|tot)\s)"
_DATE = regex.compile(
    r"(?<![\dA-Za-z]|\d[.,/-])(?:"
    rf"(?P<days>[0-3]?\d{_ORDINAL}{_TO})?{_DAY}\s(?:of\s|de\s)?{_MONTH}(?:,?\s(?:de\s)?{_YEAR})?"
    rf"|{_MONTH}\s{_DAY},?\s{_YEAR}"
    rf"|(?P<months>(?:{_NAME}){_TO})?{_MONTH}\s(?:of\s|de\s)?{_YEAR}"
    rf"|{_MONTH}\s(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
    rf"|{_YEAR}[-/](?P<month>[01]\d)[-/](?P<day>[0-3]\d)"
    rf"|(?P<one>[0-3]?\d)(?P<mark>[./-])(?P<two>[0-3]?\d)(?P=mark){_YEAR}"
    r"|(?<=\b(?i:in|since|until|during|jahre?|seit|bis|ab|en|depuis|dès|sinds|vanaf|tot|nel|em)\s)"
    rf"{_YEAR}(?![-–/]\d|\s?[%€])"
    # "By 2000" is a year, unless something is being counted: "by 2000 tonnes".
    rf"|(?<=\b(?i:by|from)\s){_YEAR}(?![-–/]\d|\s?[%€]|\s(?:[a-z]{{3,}}s|people|per)\b)"
    r")(?![\dA-Za-z]|[.,/]\d)"
    r"|(?<!\d)(?:(?P<year>\d{4})|(?P<era>令和|平成|昭和)(?P<reign>\d\d?|元))年(?!間)度?"
    r"(?:(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?)?"
    r"|(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?"
)
_NUMBERED_PART = regex.compile(r"(?i:\b(?:art(?:icle|ikel|\.)|section|rule|paragraph|lid|absatz)|§)\s?$")
_ACT_OF = regex.compile(
    r"(?:\d/\d+|Council|Raad|Rates|Conseil)\b[^.,;]{0,25}\b(?:of|van|vom|du)\s$|\d, dated\s$"
)


@dataclass(frozen=True, slots=True)
class Date:
    text: str
    start: int
    end: int
    year: int | None
    iso: str | None
    """2025, 2025-03 or 2025-03-04. None when the year is missing or the day and month could be swapped."""
    names_an_act: bool = False
    """Part of a title, as in "Directive 2000/31 of 8 June 2000"."""

    @property
    def is_exact(self) -> bool:
        """Whether it gives a year and at least a month."""
        return self.year is not None and self.iso != str(self.year)


def find_dates(text: str, language: str | None) -> list[Date]:
    if not any(map(str.isdigit, text)):
        return []
    found, position = [], 0
    while match := _DATE.search(text, position):
        before = text[max(0, match.start() - 60) : match.start()]
        date = None if _NUMBERED_PART.search(before) else _read(match, before, language_code(language))
        found += [date] if date else []
        position = match.end() if date or match["name"] is None else match.start() + 1
    return found


def _read(match: regex.Match[str], before: str, code: str) -> Date | None:
    year, month, day = (int(match[part]) if match[part] else None for part in ("year", "month", "day"))
    if match["era"]:
        year = _YEAR_BEFORE_ERA[match["era"]] + int(match["reign"].replace("元", "1"))
    # A range is given as the month or the year that holds all of it.
    if match["name"] and not match["months"]:
        month = _MONTHS[match["name"]]
    if match["days"]:
        day = None
    certain = True
    if match["one"]:
        day, month = int(match["one"]), int(match["two"])
        certain = day == month or max(day, month) > 12 or (code in _DAY_FIRST and match["mark"] != "/")
        if month > 12:
            day, month = month, day
    try:
        # A leap year stands in for a missing one, only to check the day.
        datetime.date(year or 2000, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    iso = "-".join(f"{part:02}" for part in (year, month, day) if part) if year and certain else None
    return Date(match[0], match.start(), match.end(), year, iso, bool(_ACT_OF.search(before)))
