"""Takes off an article the lines that its site sets around it. Never used on an act or a manual."""

import re
from collections.abc import Sequence

from crawler.extract.dates import date_alone
from crawler.extract.outline import Outline
from crawler.extract.passages import Passage
from crawler.model import BlockKind

MAX_LINE_CHARS = 100
MAX_APPEAL_CHARS = 250
MAX_LABEL_WORDS = 3
EDGE_PASSAGES = 4

_CREDIT_NAME = re.compile(r"(?<![a-z])(meta|date(line|time)?|time(stamp)?|author|posted|published)\b", re.I)
_CREDIT = re.compile(
    r"(?:(?:[Pp]osted|[Ww]ritten) by|By|BY) [A-Z]|(?:Published|Updated|Posted)\b.*\d|\d+ min\w* read"
)
_POINTER = re.compile(
    r"(?:related(?: \w+)?|(?:read|see) (?:more|also|next)|also read|more|watch):", re.IGNORECASE
)
_APPEAL = re.compile(
    r"(?:^|[.?!] )(?:follow [\w .'’@-]{1,40} (?:on (?:twitter|facebook|instagram|linkedin|x\b)|@)|like us on"
    r"|(?:subscribe|sign up) (?:to|for|here|now)\b|click here|share this|(?:read|see) (?:more|also|next):"
    r"|related(?: \w+)?:|(?:have|got) a (?:news )?tip|let us know (?:what you think|in the comments))",
    re.IGNORECASE,
)


def trimmed(outline: Outline, kept: Sequence[int]) -> list[int]:
    """Without the byline at its head, appeals at its foot, and the labels of link lists that were left out."""
    passages = outline.passages
    prose = [i for i in kept if len(passages[i].text) > MAX_LINE_CHARS]
    if len(prose) < 2:
        return list(kept)
    held, foot = set(kept), kept[-EDGE_PASSAGES:]

    def is_extra(i: int) -> bool:
        passage = passages[i]
        if passage.kind in (BlockKind.ROW, BlockKind.CODE) or passage.level == 1:
            return False
        if i < prose[0]:
            return _is_credit(outline, i)
        if (
            i in foot
            and i > prose[0]
            and len(passage.text) <= MAX_APPEAL_CHARS
            and _APPEAL.search(passage.text)
        ):
            return True
        if passage.links and passage.linked_chars * 2 > len(passage.text) and _POINTER.match(passage.text):
            return True
        following = next((j for j in range(i + 1, len(passages)) if passages[j].text), i)
        return _is_label(passage) and following not in held and passages[following].is_mostly_links

    rest = [i for i in kept if not is_extra(i)]
    while len(rest) > 1 and passages[rest[-1]].level:
        rest.pop()
    return rest


def _is_credit(outline: Outline, index: int) -> bool:
    passage, owner = outline.passages[index], outline.owners[index]
    if passage.level or passage.text.endswith((".", "。")):
        return False
    holders = (box for box in (owner, owner.parent or owner) if box.end - box.start <= EDGE_PASSAGES)
    names = " ".join(box.attributes.get("class") or "" for box in holders).replace("_", " ")
    return bool(_CREDIT.match(passage.text) or date_alone(passage.text) or _CREDIT_NAME.search(names))


def _is_label(passage: Passage) -> bool:
    return len(passage.text.split()) <= MAX_LABEL_WORDS and (passage.level > 0 or passage.text.endswith(":"))
