"""Values for tests that need no browser."""

from crawler.model import Block, BlockKind, Capture, Page

WHEN = "2026-01-15T09:00:00Z"


def make_page(url, *paragraphs, title="Untitled", language="en", **fields):
    """A page of the given paragraphs. One that starts with `# ` is a heading."""
    blocks, lines, start = [], [], 0
    for paragraph in paragraphs:
        line = paragraph.removeprefix("# ")
        kind, level = (BlockKind.PARAGRAPH, 0) if line == paragraph else (BlockKind.HEADING, 2)
        blocks.append(Block(kind, start, start + len(line), level))
        lines.append(line)
        start += len(line) + 2
    text = "\n\n".join(lines)
    return Page(url, url, WHEN, title, text, text, tuple(blocks), language=language, **fields)


def make_capture(body, url="http://example.test/page", status=200, content_type="text/html", **fields):
    return Capture(
        url, url, status, content_type, body.encode() if isinstance(body, str) else body, WHEN, **fields
    )
