"""The checks behind `citecrawl doctor`. Each one really uses the part that it reports on."""

import shutil
import sys
import sysconfig
from dataclasses import dataclass
from typing import Any

from crawler.app import open_search
from crawler.browser.chromium import Chromium
from crawler.browser.find import find_browser
from crawler.errors import CitecrawlError
from crawler.net.addresses import AddressRules
from crawler.net.dial import Dialer
from crawler.net.proxy import Guard
from crawler.search.provider import Query
from crawler.settings import Settings
from crawler.store.folder import open_store


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str


async def examine(settings: Settings) -> list[Check]:
    checks = []
    for name, check in (("browser", _browser), ("search", _search), ("store", _store)):
        try:
            checks.append(Check(name, True, await check(settings)))
        except CitecrawlError as error:
            checks.append(Check(name, False, str(error)))
    return checks


def mcp_config() -> dict[str, Any]:
    """With a full path, since desktop clients do not start servers with the shell's PATH."""
    command = shutil.which("citecrawl-mcp", path=sysconfig.get_path("scripts"))
    server = {"command": command} if command else {"command": sys.executable, "args": ["-m", "mcp_server"]}
    return {"mcpServers": {"citecrawl": server}}


async def _browser(settings: Settings) -> str:
    if settings.render == "never":
        return "Not checked: CITECRAWL_RENDER=never needs none."
    async with Guard(Dialer(AddressRules(only_allowed=True))) as guard:
        chromium = Chromium(settings.browser, guard)
        try:
            version = (await chromium.get()).version
        finally:
            await chromium.aclose()
    sandbox = "on" if chromium.sandboxed else "off (not available to root, or on this machine)"
    return f"Started Chromium {version} from {find_browser(settings.browser)}; sandbox {sandbox}."


async def _search(settings: Settings) -> str:
    async with open_search(settings) as search:
        results = await search.find([Query("government policy", 3)])
    return " ".join([f"A trial search was answered (results: {len(results.hits)}).", *results.notes])


async def _store(settings: Settings) -> str:
    with open_store(settings) as store:
        store.database.check()
        with store.database.writing():
            runs = len(store.runs.all())
        return f"{store.database.path} is sound (format {store.database.version}, runs: {runs})."
