"""Tells the page that was asked for from a refusal or an error page sent in its place."""

from http import HTTPStatus

from crawler.model import Capture, Miss, Outcome

_REFUSALS = {
    401: (Outcome.LOGIN_REQUIRED, "The site asks for a log-in"),
    402: (Outcome.PAYWALLED, "The site asks for payment"),
    404: (Outcome.NOT_FOUND, "The site has no such page"),
    410: (Outcome.NOT_FOUND, "The page has been removed"),
}


def status_miss(capture: Capture) -> Miss | None:
    """The miss that an error status stands for."""
    if capture.status < 400:
        return None
    outcome, reason = _REFUSALS.get(capture.status, (Outcome.HTTP_ERROR, "The site answered with an error"))
    phrase = next((f" {status.phrase}" for status in HTTPStatus if status == capture.status), "")
    return Miss(capture.url, outcome, f"{reason} (HTTP {capture.status}{phrase}).")
