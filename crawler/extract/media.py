"""What kind of document a response holds, and which characters its bytes stand for. Light to import."""

import codecs
import re
from enum import StrEnum
from urllib.parse import unquote

SNIFF_BYTES = 1024
MAX_DECLARATION_OFFSET_BYTES = 65_536


class Media(StrEnum):
    HTML = "html"
    MHTML = "mhtml"
    PDF = "pdf"
    DOCX = "docx"
    TEXT = "text"
    MARKDOWN = "markdown"
    OTHER = "other"


_TYPES = {
    "text/html": Media.HTML,
    "application/xhtml+xml": Media.HTML,
    "multipart/related": Media.MHTML,
    "application/x-mimearchive": Media.MHTML,
    "application/pdf": Media.PDF,
    "application/x-pdf": Media.PDF,
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": Media.DOCX,
    "text/plain": Media.TEXT,
    "text/markdown": Media.MARKDOWN,
    "text/x-markdown": Media.MARKDOWN,
}
_VAGUE_TYPE = re.compile(r"|[^/]*|\*/\*|.*(octet-stream|unknown|download|binary)")
_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Each format's name, then its marks in a content type, in a file name and among a ZIP file's entries.
_OFFICE_FORMATS = (
    ("an Excel workbook", r"spreadsheetml|ms-excel", r"\.xls[xmb]?$", rb"xl/workbook"),
    ("a PowerPoint presentation", r"presentationml|ms-powerpoint", r"\.pp[ts][xm]?$", rb"ppt/presentation"),
    ("an OpenDocument file", r"opendocument", r"\.od[tsp]$", rb"mimetypeapplication/vnd\.oasis"),
    ("a rich text file (.rtf)", r"/rtf", r"\.rtf$", rb"\A\{\\rtf"),
    ("a Word file in the old format (.doc)", r"msword", r"\.doc$", rb"W\0o\0r\0d\0D\0o\0c"),
)
_MHTML_START = re.compile(
    r"\s*(?=[\w-]+:)(?:.+\n)*?(?:snapshot-content-location:|content-type:\s*multipart/related)", re.IGNORECASE
)
_BINARY = re.compile(r"[\x00-\x08\x0b\x0e-\x19\x1c-\x1f]")
_HTML_START = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body|meta|title|script|style|iframe"
    r"|div|table|font|main|article|h1|br|[abp]|!--)[\s>]",
    re.IGNORECASE,
)
_HEADER_CHARSET = re.compile(r"charset\s*=\s*[\"']?\s*([\w.:-]+)", re.IGNORECASE)
_PAGE_CHARSET = re.compile(
    r"<!--.*?(?:-->|\Z)|<meta\s[^<>]*?charset\s*=\s*[\"']?\s*([\w.:-]+)|\A<\?xml[^>]*encoding=[\"']([\w.:-]+)",
    re.IGNORECASE | re.DOTALL,
)
# Labels that the web uses and Python does not know.
_LABELS = {
    "x-sjis": "cp932",
    "windows-31j": "cp932",
    "x-euc-jp": "euc_jp",
    "x-gbk": "gb18030",
    "x-x-big5": "big5",
    "windows-874": "cp874",
    "windows-949": "cp949",
    "iso-8859-8-i": "iso8859-8",
    "x-mac-roman": "mac_roman",
    "x-mac-cyrillic": "mac_cyrillic",
}
# Browsers read these labels as the larger character sets that pages so labelled really use.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "big5hkscs",
    "utf-16": "utf-16-le",
}
# Commonest first, which settles ties in detection.
_LEGACY = (
    *("cp1252", "cp1251", "cp1250", "gb18030", "cp932", "cp949", "euc_jp", "big5hkscs", "cp1254", "cp1253"),
    *("cp1255", "cp1256", "cp1257", "cp874", "koi8-r", "koi8-u", "cp866", "iso8859-2", "iso8859-5"),
    *("iso8859-6", "iso8859-7", "iso8859-8"),
)
_WEB_CODEC = re.compile(r"utf-8|utf-16-[lb]e|cp125\d|iso8859-\d+|iso2022_jp|mac-(roman|cyrillic)")


def media_of(content_type: str, first_bytes: bytes, url: str) -> Media:
    """A file's signature outranks its declared type, which outranks the look of its text and its name."""
    declared = _mime_type(content_type)
    vague = bool(_VAGUE_TYPE.fullmatch(declared))
    name = _file_name(url)
    head = _without_bom(first_bytes[:SNIFF_BYTES]) or first_bytes[:SNIFF_BYTES].decode("latin-1")
    media = _TYPES.get(declared, Media.OTHER)
    if head.lstrip().startswith("%PDF-") or (vague and "%PDF-" in head and not _HTML_START.match(head)):
        return Media.PDF
    if head.startswith("PK\x03\x04"):
        # Entries are listed at the end, but some writers also put the telling one first.
        entries = first_bytes[:SNIFF_BYTES] + first_bytes[-MAX_DECLARATION_OFFSET_BYTES:]
        word = media is Media.DOCX or b"word/document" in entries or name.endswith(".docx")
        return Media.DOCX if word else Media.OTHER
    if first_bytes.startswith((_OLD_OFFICE, b"{\\rtf")):
        # An encrypted DOCX is wrapped in the old container.
        locked = "EncryptedPackage".encode("utf-16-le") in first_bytes
        return Media.DOCX if locked and (media is Media.DOCX or name.endswith(".docx")) else Media.OTHER
    if media is Media.MHTML or ((vague or name.endswith((".mht", ".mhtml"))) and _MHTML_START.match(head)):
        return Media.MHTML
    if vague and not _HTML_START.match(head):
        if name.endswith((".pdf", ".docx")):
            return Media.PDF if name.endswith(".pdf") else Media.DOCX
        if name.endswith((".html", ".htm", ".xhtml")) and not _BINARY.search(head):
            return Media.HTML
    if vague and name.endswith((".md", ".markdown")) and not re.match(r"\s*<(!doctype|html)", head, re.I):
        return Media.MARKDOWN
    if declared == "application/msword" and _HTML_START.match(head):
        return Media.HTML
    if media in (Media.PDF, Media.DOCX):
        # An error or log-in page is often sent under the type of the file that was asked for.
        return Media.HTML if _HTML_START.match(head) else media
    if media is Media.HTML or (vague and _HTML_START.match(head)):
        return Media.HTML
    if declared in ("text/xml", "application/xml"):
        return Media.HTML if re.search(r"<html[\s>]", head) else Media.OTHER
    # A stray control character does not make a file that is named as text binary.
    strays = len(head) // 50 if name.endswith(".txt") else 0
    if media is Media.OTHER and (not vague or len(_BINARY.findall(head)) > strays):
        return Media.OTHER
    return Media.MARKDOWN if media is Media.MARKDOWN or name.endswith((".md", ".markdown")) else Media.TEXT


def office_format(content_type: str, body: bytes, url: str) -> str | None:
    """The everyday name of an office format that is not read, such as "an Excel workbook"."""
    for label, declared, suffix, signature in _OFFICE_FORMATS:
        if (
            re.search(declared, content_type)
            or re.search(suffix, _file_name(url))
            or re.search(signature, body)
        ):
            return label
    return None


def decode(body: bytes, content_type: str) -> str:
    """The text of a body, by its byte order mark, else its header, else its own tag, else by detection."""
    if (text := _without_bom(body)) is not None:
        return text
    header = _HEADER_CHARSET.search(content_type)
    codec = _codec(header[1]) if header else None
    if codec is None and _TYPES.get(_mime_type(content_type)) not in (Media.TEXT, Media.MARKDOWN):
        codec = _codec_in_page(body)
    return body.decode(codec or _detect(body), "replace")


def _file_name(url: str) -> str:
    return unquote(re.split(r"[?#]", url)[0]).lower()


def _mime_type(content_type: str) -> str:
    return re.split(r"[;,]", content_type)[0].strip().lower()


def _without_bom(body: bytes) -> str | None:
    for mark, codec in _BOMS:
        if body.startswith(mark):
            return body[len(mark) :].decode(codec, "replace")
    # Without a mark, UTF-16 shows in the zero half of every space, digit and Latin letter.
    even, odd = body[:SNIFF_BYTES:2].count(0), body[1:SNIFF_BYTES:2].count(0)
    if max(even, odd) > max(2, len(body[:SNIFF_BYTES]) / 20, 10 * min(even, odd)):
        return body.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    return None


def _codec(label: str) -> str | None:
    try:
        name = codecs.lookup(_LABELS.get(label.lower(), label)).name
    except LookupError:
        return None
    name = _SUPERSETS.get(name, name)
    # Python also knows "codecs" such as hex and idna, which no browser would apply.
    return name if name in _LEGACY or _WEB_CODEC.fullmatch(name) else None


def _codec_in_page(body: bytes) -> str | None:
    for match in _PAGE_CHARSET.finditer(body[:MAX_DECLARATION_OFFSET_BYTES].decode("latin-1")):
        if (label := match[1] or match[2]) and (codec := _codec(label)):
            # A tag that could be read as ASCII is not in UTF-16, whatever it says.
            return "utf-8" if codec.startswith("utf-16") else codec
    return None


def _detect(body: bytes) -> str:
    if body.isascii():
        return "iso2022_jp" if b"\x1b$B" in body else "utf-8"
    text = body.decode("utf-8", "replace").removesuffix("\ufffd")
    broken = text.count("\ufffd")
    # Other encodings form valid UTF-8 only by chance, so a stray byte does not rule it out.
    if broken * 10 <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"

    from charset_normalizer import from_bytes

    # Markup and scripts are English-like ASCII, which would drown the evidence.
    sample = b" ".join(run for run in re.split(rb"[<>\n]", body) if not run.isascii())[:65_536]
    matches = from_bytes(sample, cp_isolation=list(_LEGACY), preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        return "cp1252"
    tied = {
        _codec(name)
        for match in matches
        if match.chaos <= best.chaos and match.coherence >= best.coherence
        for name in match.could_be_from_charset
    }
    return next((codec for codec in _LEGACY if codec in tied), best.encoding)
