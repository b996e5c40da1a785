"""Files that break crawlers: hard PDFs, and documents sent under the wrong type."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

from fixtures_site.server import Response, Routes

ACROSS_COLUMNS = "The board shall publish the tariff for each river basin before the start of the year."
ACROSS_PAGES = "Households that use less water than the average[1] may claim back a third of the levy."
MENDED = "The regulation sets a long-term ceiling on the water that any farm may draw from a well."
FOOTNOTE = "The average is worked out from the meter readings of the previous year."
LAST = "Inspectors may enter any pumping station during working hours to read its meters."


class Text(NamedTuple):
    """Lines set one under another, from a place given in points from the bottom left of an A4 page."""

    x: float
    y: float
    lines: str
    size: float = 10
    font: str = "Helvetica"
    angle: float = 0
    url: str = ""


SCAN = (Text(0, 0, ""),)
"""Stands for a page that is one picture."""


def pdf(*pages: Sequence[Text], title: str = "", author: str = "", password: str | None = None) -> bytes:
    """An empty `password` locks the file against copying, but lets anyone open it."""
    from PIL import Image
    from reportlab.lib.pdfencrypt import StandardEncryption
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    file = BytesIO()
    lock = None if password is None else StandardEncryption(password, "owner", canCopy=0)
    canvas = Canvas(file, encrypt=lock)
    canvas.setTitle(title)
    canvas.setAuthor(author)
    for page in pages:
        if page is SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 595, 842)
        for text in page:
            _draw(canvas, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw(canvas: Any, text: Text) -> None:
    """What follows a caret, up to the next, is raised."""
    canvas.saveState()
    canvas.translate(text.x, text.y)
    canvas.rotate(text.angle)
    for number, line in enumerate(text.lines.splitlines()):
        x, y = 0, -1.2 * text.size * number
        for i, part in enumerate(line.split("^")):
            size = text.size * (0.6 if i % 2 else 1)
            canvas.setFont(text.font, size)
            canvas.drawString(x, y + i % 2 * 0.35 * text.size, part)
            x += canvas.stringWidth(part, text.font, size)
        if text.url:
            canvas.linkURL(text.url, (0, y - 2, x, y + text.size), relative=1)
    canvas.restoreState()


def act(annex_url: str = "https://example.org/annex") -> bytes:
    """A blank cover, then two columns under a running header, with a footnote where a sentence turns over."""

    def margins(number: int) -> list[Text]:
        return [
            Text(60, 810, f"Gazette of the Water Board, page {number}", 8),
            Text(290, 30, str(number), 8),
            Text(20, 300, "Downloaded by a subscriber", 8, angle=90),
        ]

    first = [
        Text(60, 760, "Water Levy Act", 20),
        Text(60, 720, "Article 4", font="Helvetica-Bold"),
        Text(60, 700, "The regu-\nlation sets a long-\nterm ceiling on the water that any farm may draw"),
        Text(60, 664, "from a well. The board shall publish the tariff for"),
        Text(
            320,
            720,
            "each river basin before the start of the year.\nHouseholds that use less water than the average^1^",
        ),
        Text(320, 90, f"^1^{FOOTNOTE[:40]}\n{FOOTNOTE[41:]}", 8),
    ]
    second = [
        Text(
            60,
            760,
            "may claim back a third of the levy. The levy is\npaid to the board at the end of each quarter.",
        ),
        Text(60, 720, "Article 5", font="Helvetica-Bold"),
        Text(
            60,
            700,
            "Inspectors may enter any pumping station during\nworking hours to read its meters. See the",
        ),
        Text(60, 676, "annex on water levy rates", url=annex_url),
        Text(60, 664, "for what each household has to pay."),
    ]
    return pdf([], margins(2) + first, margins(3) + second, title="Microsoft Word - act_v7.doc")


def routes() -> Routes:
    body = act()
    note = [Text(60, 700, LAST)]
    attachment = {"Content-Disposition": 'attachment; filename="act.pdf"'}
    return {
        "/act.pdf": Response(body, content_type="application/pdf"),
        "/download": Response(status=302, headers={"Location": "/files/8841"}),
        "/files/8841": Response(body, content_type="application/octet-stream", headers=attachment),
        "/pdf-as-html": Response(body),
        "/error-as-pdf": Response("<!doctype html><h1>Page not found</h1>", content_type="application/pdf"),
        "/scanned.pdf": Response(pdf(SCAN, SCAN), content_type="application/pdf"),
        "/encrypted.pdf": Response(pdf(note, password="secret"), content_type="application/pdf"),
        "/cut-off.pdf": Response(body[: len(body) * 2 // 3], content_type="application/pdf"),
        "/notes.txt": Response(
            LAST.replace(" during ", "\r\nduring ").encode("utf-16"), content_type="text/plain"
        ),
        "/notes.md": Response(f"# Notes\n\n{LAST}\n", content_type="text/markdown"),
    }
