"""Steps in on a tab's page requests, over the DevTools protocol.

Each request for a page passes the gate first, redirects and a script's own navigations included. Each reply
is read here, within its size limit, and reaches the renderer only if it is HTML. Sub-resources are left
alone, so the browser's cache keeps working.
"""

import base64
from dataclasses import dataclass, field
from typing import Any

import anyio
from playwright.async_api import CDPSession

from crawler import urls
from crawler.extract.media import Media, decode, media_of
from crawler.model import Capture, Miss, now
from crawler.net import limits
from crawler.net.http import Gate
from crawler.net.proxy import Guard

PATTERNS = [{"resourceType": "Document", "requestStage": stage} for stage in ("Request", "Response")]

_CHUNK_BYTES = 1 << 20
# No script turns one of these into a page, as it may a 202, 403 or 503.
_FINAL_STATUSES = frozenset({204, 205, 401, 404, 410, 429})
_REPLACED_HEADERS = frozenset({"content-encoding", "content-length", "content-type", "content-disposition"})


@dataclass(slots=True)
class Navigation:
    """The way from one address to the page that is read."""

    url: str
    gate: Gate
    guard: Guard
    cdp: CDPSession
    requests: int = 0
    target: str = ""
    """The address that was last requested."""
    in_flight: bool = True
    status: int = 200
    ended: anyio.Event = field(default_factory=anyio.Event)
    result: Capture | Miss | None = None
    """Set when it ends with nothing to render."""

    def end(self, result: Capture | Miss) -> None:
        self.result = self.result or result
        self.ended.set()

    async def handle(self, event: dict[str, Any]) -> None:
        request = {"requestId": event["requestId"]}
        self.target, self.in_flight = event["request"]["url"], True
        if "responseErrorReason" in event:
            reason = event["responseErrorReason"]
            result: Capture | Miss | None = self.guard.explain(
                self.target, f"The connection failed ({reason})."
            )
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
            self.end(result)

    async def _reply(self, event: dict[str, Any], request: dict[str, str]) -> Capture | Miss | None:
        status, sent = event["responseStatusCode"], event.get("responseHeaders", [])
        headers = {header["name"].lower(): header["value"] for header in sent}
        if status in limits.REDIRECT_STATUSES and "location" in headers:
            if urls.resolve(headers["location"], self.target) is None:
                return limits.not_web(self.target)
            await self.cdp.send("Fetch.continueRequest", request)
            return None
        body = await self._body(request)
        if isinstance(body, Miss):
            return body
        content_type, retry_after = headers.get("content-type", ""), headers.get("retry-after")
        is_final = status in _FINAL_STATUSES or (status >= 400 and retry_after) or not body.strip()
        if is_final or media_of(content_type, body[:4096], self.target) is not Media.HTML:
            return Capture(self.url, self.target, status, content_type, body, now(), retry_after=retry_after)
        # We decode it ourselves, because a headless shell does not detect an undeclared encoding.
        html = (await anyio.to_thread.run_sync(decode, body, content_type)).encode()
        kept = [header for header in sent if header["name"].lower() not in _REPLACED_HEADERS]
        kept.append({"name": "Content-Type", "value": "text/html; charset=utf-8"})
        self.status = status
        await self.cdp.send("Emulation.setScriptExecutionDisabled", {"value": False})
        await self.cdp.send(
            "Fetch.fulfillRequest",
            {
                **request,
                "responseCode": 200,
                "responseHeaders": kept,
                "body": base64.b64encode(html).decode(),
            },
        )
        return None

    async def _body(self, request: dict[str, str]) -> bytes | Miss:
        handle = (await self.cdp.send("Fetch.takeResponseBodyAsStream", request))["stream"]
        body = bytearray()
        while True:
            part = await self.cdp.send("IO.read", {"handle": handle, "size": _CHUNK_BYTES})
            body += base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
            miss = limits.oversize(self.target, body)
            if miss or part["eof"]:
                await self.cdp.send("IO.close", {"handle": handle})
                return miss or bytes(body)
