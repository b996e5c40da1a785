"""Text and addresses from pages, reduced to what any file format or terminal can hold."""

import json
import re
import unicodedata
from urllib.parse import quote

_BREAKS = re.compile(r"[\t-\r\x1c-\x1f \x85\u2028\u2029]+")
# What XML forbids, what commands a terminal, and what reorders the text around it.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u206f\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)
_NOT_IN_ADDRESS = re.compile(r"[^\w\-.~:/?@!$&'()*+,;=%\[\]]|%(?![0-9A-Fa-f]{2})", re.ASCII)


def line(text: str) -> str:
    """`text` on one line, without control characters."""
    return unbroken(text).strip()


def unbroken(text: str) -> str:
    """The same for a piece of a line, whose ends keep their spaces."""
    return harmless(_BREAKS.sub(" ", text))


def harmless(text: str) -> str:
    """Without control characters, other than tabs and line feeds."""
    return _UNSAFE.sub("", text)


def counted(number: float, noun: str) -> str:
    return f"{number:.10g} {noun}{'' if number == 1 else 's'}"


def web_address(url: str) -> str | None:
    """As a strictly valid URI. None for any other scheme, such as the path of a file that the user added."""
    if not _WEB_ADDRESS.match(url):
        return None
    return "#".join(percent_encoded(part, _NOT_IN_ADDRESS) for part in url.split("#", 1))


def percent_encoded(text: str, unwanted: re.Pattern[str]) -> str:
    return unwanted.sub(lambda match: quote(match[0], safe="", errors="replace"), text)


def ascii_words(text: str) -> list[str]:
    """For keys and file names. Empty for a text in another script."""
    letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return [word for word in re.findall(r"[^\W_]+", "".join(letters).casefold()) if word.isascii()]


def json_text(value: object, indent: int | None = 2) -> str:
    """Pydantic models may stand anywhere in `value`."""
    text = json.dumps(
        value, ensure_ascii=False, indent=indent, default=lambda model: model.model_dump(mode="json")
    )
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_document(value: object) -> str:
    return json_text(value) + "\n"
