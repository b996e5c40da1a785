"""HTTP for search providers.

Their addresses come from us or from the user's settings, never from a page, so a SearXNG on this machine
needs no entry in `ALLOW_HOSTS`. `ONLY_ALLOWED_HOSTS` binds them all the same. Redirects are not followed.
"""

import ssl
from typing import Any

import anyio
import httpx2

from crawler import urls
from crawler.errors import SearchError
from crawler.net.addresses import AddressRules, RefusedError
from crawler.net.http import USER_AGENT, tls_context


class SearchClient:
    def __init__(self, rules: AddressRules, timeout_seconds: float) -> None:
        self._rules = rules
        self._timeout_seconds = timeout_seconds
        self._client = httpx2.AsyncClient(
            verify=tls_context(),
            timeout=None,
            headers={"User-Agent": USER_AGENT},
            trust_env=not rules.only_allowed,
            mounts={"all://localhost": None, "all://127.0.0.1": None},
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def request(self, method: str, url: str, **options: Any) -> httpx2.Response:
        try:
            if self._rules.only_allowed:
                self._rules.check(urls.host(url), urls.port(url))
            with anyio.fail_after(self._timeout_seconds):
                return await self._client.request(method, url, **options)
        except RefusedError as error:
            raise SearchError(str(error).removesuffix(".")) from None
        except TimeoutError:
            raise SearchError(f"{urls.origin(url)} did not answer in {self._timeout_seconds:g} s") from None
        except (httpx2.RequestError, ssl.SSLError) as error:
            raise SearchError(f"{urls.origin(url)} could not be reached ({type(error).__name__})") from None


def check_status(response: httpx2.Response) -> None:
    if response.status_code == 429:
        raise SearchError("it is refusing requests for now (429, too many requests)")
    if response.status_code != 200:
        raise SearchError(f"it answered with status {response.status_code}")


def json_of(response: httpx2.Response) -> Any:
    check_status(response)
    try:
        return response.json()
    except ValueError:
        raise SearchError("its reply is not JSON") from None
