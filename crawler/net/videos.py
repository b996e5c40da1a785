"""Which addresses are YouTube videos, and the form in which a video's captions are captured."""

import re
from urllib.parse import parse_qs, urlsplit

from crawler import urls

CAPTIONS_TYPE = "application/vnd.citecrawl.captions+json"
VIDEO_ID = re.compile(r"[A-Za-z0-9_-]{11}")


def video_id(url: str) -> str | None:
    parts = urlsplit(url)
    first, _, rest = parts.path.strip("/").partition("/")
    found = ""
    if urls.in_domain(url, "youtu.be"):
        found = first
    elif urls.in_domain(url, "youtube.com") or urls.in_domain(url, "youtube-nocookie.com"):
        if first == "watch":
            found = rest or parse_qs(parts.query).get("v", [""])[0]
        elif first in ("shorts", "embed", "live", "v"):
            found = rest
    # An embedded playlist has this word, of just the right length, in the place of an id.
    return found if VIDEO_ID.fullmatch(found) and found != "videoseries" else None


def watch_url(video: str) -> str:
    return f"https://www.youtube.com/watch?v={video}"
