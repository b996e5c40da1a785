"""Steps in on a tab's page requests, over the DevTools protocol.

Each request for a page passes the gate first, redirects and a script's own navigations included. Each reply
is read here, within its size limit, and reaches the renderer only if it is HTML. Sub-resources are left
alone, so the browser's cache keeps working.
"""

import base64
import re
from dataclasses import dataclass, field
from typing import Any

import anyio
from playwright.async_api import CDPSession

from crawler import urls
from crawler.browser.markup import for_renderer
from crawler.extract.media import Media, media_of
from crawler.model import Capture, Miss, Outcome, now
from crawler.net import limits
from crawler.net.failures import BROKE_OFF, Broken
from crawler.net.http import Gate
from crawler.net.proxy import Guard

PATTERNS = [{"resourceType": "Document", "requestStage": stage} for stage in ("Request", "Response")]

_CHUNK_BYTES = 1 << 20
# No script turns one of these into a page, as it may a 202, 403 or 503.
_FINAL_STATUSES = frozenset({204, 205, 401, 404, 410, 429, 502, 504})
_AD_HOST = re.compile(
    r"https?://([^/]+\.)?(doubleclick\.net|(googlesyndication|googletagmanager|amazon-adsystem|adnxs|criteo"
    r"|taboola|outbrain|pubmatic|rubiconproject)\.com)[:/]"
)
_REPLACED_HEADERS = frozenset({"content-encoding", "content-length", "content-type", "content-disposition"})


@dataclass(slots=True)
class Navigation:
    """The way from one address to the page that is read."""

    url: str
    gate: Gate
    permit: Gate
    """For frames: the gate's rules without its pacing."""
    guard: Guard
    cdp: CDPSession
    requests: int = 0
    target: str = ""
    """The address that was last requested."""
    in_flight: bool = True
    status: int = 200
    refresh: str | None = None
    """The page's Refresh header."""
    shown: bool = False
    """Whether the renderer has been given a page."""
    dead_end: Miss | None = None
    """Why that page could not move on to where its script sent it. The page itself is still there."""
    unread_frames: dict[str, str] = field(default_factory=dict)
    """Why a frame was not loaded, by each address on its way."""
    frame_trails: dict[str, list[str]] = field(default_factory=dict)
    ended: anyio.Event = field(default_factory=anyio.Event)
    result: Capture | Miss | None = None
    """Set when it ends with nothing to render."""

    def end(self, result: Capture | Miss) -> None:
        self.result = self.result or result
        self.ended.set()

    async def handle(self, event: dict[str, Any]) -> None:
        request = {"requestId": event["requestId"]}
        self.target, self.in_flight = event["request"]["url"], True
        if event.get("responseErrorReason") == "Failed" and not self.shown:
            # That says nothing. Left to fail, it gives the tab Chromium's error code.
            await self.cdp.send("Fetch.continueRequest", request)
            return
        if "responseErrorReason" in event:
            result: Capture | Miss | None = self.guard.explain(self.target, "The connection failed.")
        elif "responseStatusCode" in event:
            result = await self._reply(event, request)
        else:
            self.requests += 1
            over = self.requests > limits.MAX_REDIRECTS + 1
            result = limits.too_many_redirects(self.url) if over else await self.gate(self.target)
            if result is None:
                await self.cdp.send("Fetch.continueRequest", request)
        if result is not None:
            await self.cdp.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
            if isinstance(result, Miss) and self.shown:
                self.dead_end, self.in_flight = result, False
            else:
                self.end(result)

    async def _reply(self, event: dict[str, Any], request: dict[str, str]) -> Capture | Miss | None:
        status, sent = event["responseStatusCode"], event.get("responseHeaders", [])
        headers = {header["name"].lower(): header["value"] for header in sent}
        if status in limits.REDIRECT_STATUSES and "location" in headers:
            if urls.resolve(headers["location"], self.target) is None:
                return limits.not_web(self.target)
            await self.cdp.send("Fetch.continueRequest", request)
            return None
        body = await self._body(request, headers)
        if isinstance(body, Miss):
            return body
        content_type, retry_after = headers.get("content-type", ""), headers.get("retry-after")
        is_final = status in _FINAL_STATUSES or (status >= 400 and retry_after) or not body.strip()
        if is_final or media_of(content_type, body[:4096], self.target) is not Media.HTML:
            return Capture(self.url, self.target, status, content_type, body, now(), retry_after=retry_after)
        self.status, self.refresh = status, headers.get("refresh")
        self.shown, self.dead_end = True, None
        await self.cdp.send("Emulation.setScriptExecutionDisabled", {"value": False})
        await self._fulfil(request, sent, body, content_type)
        return None

    async def handle_frame(self, event: dict[str, Any]) -> None:
        request, url = {"requestId": event["requestId"]}, event["request"]["url"]
        trail = self.frame_trails.setdefault(event["frameId"], [])
        trail.append(url)
        if "responseErrorReason" in event:
            problem: str | None = self.guard.explain(url, "The connection failed.").detail
        elif "responseStatusCode" in event:
            problem = await self._frame_reply(event, request, url)
        elif _AD_HOST.match(url):
            problem = "It is advertising."
        elif miss := await self.permit(url):
            problem = miss.detail
        else:
            await self.cdp.send("Fetch.continueRequest", request)
            return
        if problem:
            self.unread_frames.update(dict.fromkeys(trail, problem))
            await self.cdp.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})

    async def _frame_reply(self, event: dict[str, Any], request: dict[str, str], url: str) -> str | None:
        status, sent = event["responseStatusCode"], event.get("responseHeaders", [])
        headers = {header["name"].lower(): header["value"] for header in sent}
        content_type = headers.get("content-type", "")
        if status in limits.REDIRECT_STATUSES and "location" in headers:
            await self.cdp.send("Fetch.continueRequest", request)
            return None
        if status >= 400:
            return f"The site answered with HTTP {status}."
        body = await self._body(request, headers)
        if isinstance(body, Miss):
            return body.detail
        if media_of(content_type, body[:4096], url) is not Media.HTML:
            return "It holds a file, which can be read at its own address."
        await self._fulfil(request, sent, body, content_type)
        return None

    async def _fulfil(
        self, request: dict[str, str], sent: list[dict[str, str]], body: bytes, content_type: str
    ) -> None:
        html, content_type = await anyio.to_thread.run_sync(for_renderer, body, content_type)
        kept = [header for header in sent if header["name"].lower() not in _REPLACED_HEADERS]
        kept.append({"name": "Content-Type", "value": content_type})
        reply = {"responseCode": 200, "responseHeaders": kept, "body": base64.b64encode(html).decode()}
        await self.cdp.send("Fetch.fulfillRequest", {**request, **reply})

    async def _body(self, request: dict[str, str], headers: dict[str, str]) -> bytes | Miss:
        handle = (await self.cdp.send("Fetch.takeResponseBodyAsStream", request))["stream"]
        body = bytearray()
        while True:
            part = await self.cdp.send("IO.read", {"handle": handle, "size": _CHUNK_BYTES})
            body += base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
            miss = limits.oversize(self.target, body)
            if miss or part["eof"]:
                await self.cdp.send("IO.close", {"handle": handle})
                return miss or _cut_short(self.target, len(body), headers) or bytes(body)


def _cut_short(url: str, size: int, headers: dict[str, str]) -> Miss | None:
    """Chromium ends the stream of a reply that broke off as if it were whole."""
    declared = headers.get("content-length", "")
    comparable = declared.isdecimal() and not headers.keys() & {"content-encoding", "transfer-encoding"}
    return Broken(url, Outcome.NETWORK_ERROR, BROKE_OFF) if comparable and size < int(declared) else None
