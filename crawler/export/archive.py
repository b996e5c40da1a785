"""Zip files that come out the same each time."""

import io
import stat
import zipfile
from collections.abc import Iterable
from datetime import datetime

_UNIX = 3


def zipped(members: Iterable[tuple[str, bytes]], when: str) -> bytes:
    """Every member is dated `when`, and none is executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members:
            member = zipfile.ZipInfo(name, datetime.fromisoformat(when).timetuple()[:6])
            member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
