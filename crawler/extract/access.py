"""Tells the page that was asked for from a refusal or an error page sent in its place."""

import re
from collections.abc import Sequence
from http import HTTPStatus

from crawler.extract.metadata import TITLE_SEPARATOR
from crawler.extract.passages import Passage
from crawler.model import Capture, Miss, Outcome

MAX_ERROR_PAGE_CHARS = 700
"""An error page has little to say. A longer page with such a title is about the error."""

_REFUSALS = {
    401: (Outcome.LOGIN_REQUIRED, "The site asks for a log-in"),
    402: (Outcome.PAYWALLED, "The site asks for payment"),
    404: (Outcome.NOT_FOUND, "The site has no such page"),
    410: (Outcome.NOT_FOUND, "The page has been removed"),
}
_SORRY = r"(?:(?:oops|whoops|sorry|we.re sorry|we are sorry|unfortunately|uh.oh|error)\W+(?:but )?)*"
_THING = r"(?:web ?)?(?:page|file|document|article|content|resource|url|record)"
_GONE = (
    r"(?:(?:was |is )?not found|(?:can.?t|cannot|could ?n.t) be found|could not be found|does ?n.t exist"
    r"|does not exist|no longer exists|is no longer available|has been (?:removed|deleted))"
)
_MISSING = (
    rf"(?:the |this |that )?(?:requested )?{_THING}(?: (?:that )?you[\w ’']{{3,30}}?| /\S*)? {_GONE}"
    rf"|we (?:can.?t|cannot|couldn.t|could not) (?:seem to )?find (?:the|this|that) {_THING}"
)
_ERROR_TITLE = re.compile(
    rf"{_SORRY}(?:(?:http |error |fehler |erreur )*404(?: error)?\W*)?"
    rf"(?:{_MISSING}|not found|no such {_THING}|nothing (?:was )?found|(?:seite )?nicht gefunden"
    r"|page (?:non trouvée|introuvable)|pagina niet gevonden"
    r"|p[áa]gina n(?:o|ão) encontrada|pagina non trovata"
    r"|страница не найдена|ページが見つかりません|页面不存在|(?<=404)|(?<=404 error))"
    r"(?: you[\w ’']{3,30})?(?:\W*404\W*|\W*|(?: for|:) [\"“‘'/].*)",
    re.IGNORECASE,
)
_ERROR_SENTENCE = re.compile(rf"{_SORRY}(?:{_MISSING})(?:[.!:,]|$| (?:on|or|for|you|at)\b)", re.IGNORECASE)


def status_miss(capture: Capture) -> Miss | None:
    """The miss that an error status stands for."""
    if capture.status < 400:
        return None
    outcome, reason = _REFUSALS.get(capture.status, (Outcome.HTTP_ERROR, "The site answered with an error"))
    phrase = next((f" {status.phrase}" for status in HTTPStatus if status == capture.status), "")
    return Miss(capture.url, outcome, f"{reason} (HTTP {capture.status}{phrase}).")


def says_not_found(title: str, passages: Sequence[Passage]) -> bool:
    """Whether a page, less its menus, only announces that it is missing. Talk of such errors is not that."""
    own = [passage for passage in passages if not passage.is_mostly_links]
    if sum(len(passage.text) for passage in own) > MAX_ERROR_PAGE_CHARS:
        return False
    heading = [passage.text for passage in own if passage.level][:1]
    # A bare number among the parts of a title is as likely that of a bill or a room.
    parts = [part for part in TITLE_SEPARATOR.split(title)[1:] if part != "404"]
    names = [TITLE_SEPARATOR.split(title)[0], *parts, *heading]
    return any(_ERROR_TITLE.fullmatch(name) for name in names) or any(
        _ERROR_SENTENCE.match(passage.text) or (len(own) == 1 and _ERROR_TITLE.fullmatch(passage.text))
        for passage in own[:3]
    )
