"""Puts the body and the footnotes into a .docx file, with the fixed parts that stand beside this module."""

from collections.abc import Iterable, Mapping
from importlib.resources import files

from lxml import etree

from crawler.export.archive import zipped
from crawler.export.word.markup import RELATIONSHIPS, Element, Part, refer, w
from crawler.plain import line
from crawler.store.runs import RunRecord

LANGUAGE = "en-GB"
MAX_PROPERTY_CHARS = 255

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_FIXED_PARTS = ("styles", "numbering", "settings", "footer", "fontTable", "theme")
_PARTS = (*_FIXED_PARTS, "footnotes")
_CORE = "docProps/core.xml"
_CORE_NAMESPACES = {
    "cp": f"{_PACKAGE}/metadata/core-properties",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}


def pack(body: Part, footnotes: Part, record: RunRecord) -> bytes:
    package = [
        ("document", f"{RELATIONSHIPS}/officeDocument", "word/document.xml"),
        ("core", f"{_PACKAGE}/relationships/metadata/core-properties", _CORE),
    ]
    parts = [(name, f"{RELATIONSHIPS}/{name}", f"{name}.xml") for name in _PARTS]
    trees = {
        "[Content_Types].xml": _content_types(),
        "_rels/.rels": _relationships(package, {}),
        "word/document.xml": w("document", w("body", *body.elements, _page())),
        "word/_rels/document.xml.rels": _relationships(parts, body.links),
        "word/footnotes.xml": w("footnotes", *_separators(), *footnotes.elements),
        "word/_rels/footnotes.xml.rels": _relationships([], footnotes.links),
        _CORE: _properties(record),
    }
    members = [
        *((name, etree.tostring(tree, encoding="UTF-8", standalone=True)) for name, tree in trees.items()),
        *((f"word/{name}.xml", (files(__package__) / f"{name}.xml").read_bytes()) for name in _FIXED_PARTS),
    ]
    return zipped(members, record.created_at)


def _page() -> Element:
    """A4, with margins of an inch."""
    return w(
        "sectPr",
        refer(w("footerReference", type="default"), "footer"),
        w("pgSz", w=11906, h=16838),
        w("pgMar", top=1440, right=1440, bottom=1440, left=1440, header=720, footer=720, gutter=0),
    )


def _separators() -> list[Element]:
    """The rules above a page's footnotes, which settings.xml names by these numbers."""
    return [
        w("footnote", w("p", w("r", w(kind))), type=kind, id=number)
        for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
    ]


def _content_types() -> Element:
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    package = "application/vnd.openxmlformats-package"
    defaults = {"rels": f"{package}.relationships+xml", "xml": "application/xml"}
    overrides = {
        "/word/document.xml": f"{word}.document.main+xml",
        **{f"/word/{name}.xml": f"{word}.{name}+xml" for name in _PARTS if name != "theme"},
        "/word/theme.xml": "application/vnd.openxmlformats-officedocument.theme+xml",
        f"/{_CORE}": f"{package}.core-properties+xml",
    }
    entries = [
        *(("Default", {"Extension": name, "ContentType": kind}) for name, kind in defaults.items()),
        *(("Override", {"PartName": name, "ContentType": kind}) for name, kind in overrides.items()),
    ]
    return _listing(f"{_PACKAGE}/content-types", "Types", entries)


def _relationships(parts: Iterable[tuple[str, str, str]], links: Mapping[str, str]) -> Element:
    entries = [{"Id": name, "Type": kind, "Target": target} for name, kind, target in parts]
    entries += (
        {"Id": name, "Type": f"{RELATIONSHIPS}/hyperlink", "Target": url, "TargetMode": "External"}
        for url, name in links.items()
    )
    return _listing(f"{_PACKAGE}/relationships", "Relationships", (("Relationship", one) for one in entries))


def _listing(namespace: str, tag: str, entries: Iterable[tuple[str, dict[str, str]]]) -> Element:
    root = etree.Element(f"{{{namespace}}}{tag}", nsmap={None: namespace})
    for name, attributes in entries:
        etree.SubElement(root, f"{{{namespace}}}{name}", attributes)
    return root


def _properties(record: RunRecord) -> Element:
    cp, dc, dcterms, xsi = (f"{{{namespace}}}" for namespace in _CORE_NAMESPACES.values())
    root = etree.Element(f"{cp}coreProperties", nsmap=_CORE_NAMESPACES)
    stated = {
        "title": line(record.request.query)[:MAX_PROPERTY_CHARS],
        "creator": "citecrawl",
        "identifier": record.id,
        "language": LANGUAGE,
    }
    for name, value in stated.items():
        etree.SubElement(root, f"{dc}{name}").text = value
    for name in ("created", "modified"):
        etree.SubElement(root, f"{dcterms}{name}", {f"{xsi}type": "dcterms:W3CDTF"}).text = record.created_at
    return root
