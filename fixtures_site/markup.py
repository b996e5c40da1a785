"""Turns a page's body into HTML or plain text.

Each line is a paragraph, a `## heading`, a `- list item` or a `| table | row`. A link is `[text](/path)`
on the same host and `[text](host:/path)` on another.
"""

import re
from collections.abc import Callable
from html import escape
from itertools import groupby

UrlFor = Callable[[str, str], str]

# Link text may hold one pair of brackets, as a judgment's citation does.
LINK = re.compile(r"\[(?P<text>(?:[^\[\]]|\[[^\]]*\])+)\]\((?:(?P<host>\w+):)?(?P<path>/[^)]*)\)")


def to_text(body: str) -> str:
    """The paragraphs and list items, without headings and tables."""
    lines = LINK.sub(r"\g<text>", body).splitlines()
    return " ".join(line.removeprefix("- ") for line in lines if not line.startswith(("## ", "| ")))


def to_html(body: str, url_for: UrlFor) -> str:
    def anchor(link: re.Match[str]) -> str:
        href = url_for(link["host"], link["path"]) if link["host"] else link["path"]
        return f'<a href="{href}">{link["text"]}</a>'

    blocks: list[str] = []
    lines = LINK.sub(anchor, escape(body, quote=False)).splitlines()
    for mark, group in groupby(lines, key=lambda line: line.partition(" ")[0]):
        rows = list(group)
        if mark == "##":
            blocks += (f"<h2>{row[3:]}</h2>" for row in rows)
        elif mark == "-":
            blocks.append("<ul>" + "".join(f"<li>{row[2:]}</li>" for row in rows) + "</ul>")
        elif mark == "|":
            cells = "".join(_table_row(row, "td") for row in rows[1:])
            blocks.append(f"<table><thead>{_table_row(rows[0], 'th')}</thead><tbody>{cells}</tbody></table>")
        else:
            blocks += (f"<p>{row}</p>" for row in rows)
    return "\n".join(blocks)


def _table_row(row: str, tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{cell.strip()}</{tag}>" for cell in row.split("|")[1:]) + "</tr>"
