from urllib.parse import parse_qs, quote

import pytest

from crawler.errors import SearchError
from crawler.net.addresses import AddressRules
from crawler.search.client import SearchClient
from crawler.search.duckduckgo import DuckDuckGo
from crawler.search.provider import Hit, Query
from fixtures_site.server import Response

pytestmark = pytest.mark.anyio

NEXT = '<form><input type="submit" value="Next"><input type="hidden" name="vqd" value="4-77"></form>'


def result(href, kind="web-result"):
    return (
        f'<div class="result {kind}"><h2><a class="result__a" href="{href}">A <b>title</b></a></h2>'
        '<a class="result__snippet">Some\n words</a></div>'
    )


def results(*parts):
    return f'<div id="links">{"".join(parts)}</div>'


async def test_wrapped_links_are_decoded_once_and_adverts_dropped(serve, client):
    target = "https://a.test/x?q=100%25&b=2"
    page = results(
        result("https://shop.test/", "web-result result--ad"),
        result("//duckduckgo.com/l/?uddg=" + quote("https://duckduckgo.com/y.js?ad=1", safe="")),
        result(f"//duckduckgo.com/l/?uddg={quote(target, safe='')}&amp;rut=9"),
        result("javascript:void(0)"),
        result("https://b.test/"),
    )
    found = await DuckDuckGo(serve({"/": page}).url()).search(client, Query("q"))
    assert found == [Hit(target, "A title", "Some words"), Hit("https://b.test/", "A title", "Some words")]


async def test_it_posts_the_query_without_bangs_and_pages_with_the_forms_own_fields(serve, client):
    server = serve(lambda request: Response(results(result(f"https://a.test/{len(request.body)}"), NEXT)))
    await DuckDuckGo(server.url()).search(client, Query("!w café", count=2, period="month"))
    first, second = (parse_qs(request.body.decode()) for request in server.requests)
    assert (first["q"], first["df"], second) == (["w café"], ["m"], {"vqd": ["4-77"]})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response("", status=202), "bot check"),
        (Response('<form id="challenge-form"></form>'), "bot check"),
        (Response("", status=429), "too many requests"),
        (Response("<p>Welcome to the hotel network</p>"), "not a page of results"),
    ],
)
async def test_a_refusal_is_never_taken_for_no_results(serve, client, reply, cause):
    with pytest.raises(SearchError, match=cause):
        await DuckDuckGo(serve({"/": reply}).url()).search(client, Query("q"))


async def test_an_empty_search_is_no_error(serve, client):
    server = serve({"/": '<div class="no-results">No results.</div>'})
    assert await DuckDuckGo(server.url()).search(client, Query("q")) == []


async def test_only_allowed_hosts_keeps_search_from_a_service_not_listed(serve):
    server = serve({"/": results()})
    client = SearchClient(AddressRules([], only_allowed=True), timeout_seconds=30)
    with pytest.raises(SearchError, match="not in CITECRAWL_ALLOW_HOSTS"):
        await DuckDuckGo(server.url()).search(client, Query("q"))
    await client.aclose()
    assert not server.requests
