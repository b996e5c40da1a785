"""How many of the expectations in Google's robots.txt compliance tests our rules meet."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rig import data_file, data_folder
from crawler.net.robots import Rules

_STRING = rb'"(?:[^"\\]|\\.)*"'
_FIELD = re.compile(rb"#[^\n]*|(\w+)\s*:\s*((?:%b\s*)+|\w+)|(\})" % _STRING)


@dataclass(frozen=True, slots=True)
class Case:
    robots: bytes
    agent: str
    url: str
    allowed: bool
    google_only: bool


def cases(textproto: bytes) -> Iterator[Case]:
    fields: dict[bytes, bytes] = {}
    for name, value, closed in _FIELD.findall(textproto):
        if name:
            quoted = b"".join(part[1:-1] for part in re.findall(_STRING, value))
            fields[name] = (
                codecs.decode(quoted, "unicode_escape").encode("latin-1") if b'"' in value else value
            )
        elif closed and b"testurl" in fields:
            yield Case(
                fields[b"robotstxt"],
                fields.pop(b"useragent").decode(),
                fields.pop(b"testurl").decode(),
                fields.pop(b"expected_outcome") == b"ALLOWED",
                fields.pop(b"test_type", b"") == b"GOOGLE_SPECIFIC",
            )


def run(data: Path) -> None:
    folder = data_file(data, "robots-spec/groups.textproto").parent
    found = [
        (path.stem, case) for path in sorted(folder.glob("*.textproto")) for case in cases(path.read_bytes())
    ]
    standard = [(name, case) for name, case in found if not case.google_only]
    wrong = [(name, c) for name, c in standard if Rules(c.robots, c.agent).allows(c.url) != c.allowed]
    print("| Expectations | Skipped as Google's own | Checked | Met |\n|---|---|---|---|")
    print(f"| {len(found)} | {len(found) - len(standard)} | {len(standard)} | {len(standard) - len(wrong)} |")
    for name, case in wrong:
        verdict = "allowed" if case.allowed else "disallowed"
        print(f"Not met ({name}): {case.url!a} should be {verdict} for {case.agent!a} by {case.robots!r}")


if __name__ == "__main__":
    run(data_folder(__doc__))
