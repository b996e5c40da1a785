"""Prepares an HTML reply for the renderer, which detects no encoding and forgives nothing in XML."""

import re
from contextlib import suppress

from crawler.extract.media import decode

_DECLARED = re.compile(r"charset\s*=\s*[\"']?\s*([\w.:-]+)", re.IGNORECASE)
_SELF_CLOSED = re.compile(
    r"<(?!(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)\b)([\w:-]+)(\s[^<>]*)?/>"
)
_CDATA = re.compile(r"(<(?:script|style)\b[^<>]*>\s*)<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
# The web's name of each encoding, and Python's.
_CODECS = {
    "utf-8": "utf-8",
    **{f"windows-{page}": f"cp{page}" for page in (1252, 1251, 1250, *range(1253, 1259), 874)},
    **{f"iso-8859-{part}": f"iso8859-{part}" for part in (2, 5, 7, 15)},
    "iso-8859-1": "cp1252",
    "shift_jis": "cp932",
    "euc-jp": "euc_jp",
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "euc-kr": "cp949",
    "big5": "big5hkscs",
    "koi8-r": "koi8-r",
}


def for_renderer(body: bytes, content_type: str) -> tuple[bytes, str]:
    """The bytes and their type. A page stays in its own encoding, since its scripts and forms inherit that."""
    text = decode(body, content_type)
    if "xml" in content_type.partition(";")[0]:
        text = _CDATA.sub(r"\1\2", _SELF_CLOSED.sub(r"<\1\2></\1>", text))
    else:
        declared = _DECLARED.search(f"{content_type} {text[:4096]}")
        for label in [declared[1].lower(), *_CODECS] if declared else _CODECS:
            with suppress(KeyError, UnicodeDecodeError):
                if body.decode(_CODECS[label]) == text:
                    return body, f"text/html; charset={label}"
    return text.encode(errors="replace"), "text/html; charset=utf-8"
