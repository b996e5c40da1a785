"""`search_web` and `scrape_page` through a real client, and the `search` command."""

import json
from itertools import count

import pytest
from mcp import Client

from fixtures_site import DEMO_QUERY
from fixtures_site.server import Response
from mcp_server.server import build_server
from tests.harness import NO_BROWSER, article, citecrawl

pytestmark = pytest.mark.anyio

SENTENCE = "The harbour authority issued 14 dredging permits in the last financial year."
MENU = '<nav><a href="/about">About the port</a></nav><footer>Open on weekdays</footer><p hidden>Unseen words</p>'


async def test_a_page_comes_in_each_format_and_in_parts_that_add_up_with_the_cache_off(serve, monkeypatch):
    visits = count()

    def changing(request):
        visit = next(visits)
        return article("T" * 40_000, *(f"Entry {n} of visit {visit}: {SENTENCE}" for n in range(500)))

    hit = {"url": "https://a.test/", "title": "[Ports](x)", "content": "Permits"}
    routes = {"/": article("Dredging", SENTENCE, after=MENU), "/long": changing}
    server = serve({**routes, "/search": Response(json.dumps({"results": [hit]}))})
    settings = {"RENDER": "never", "CACHE_TTL_SECONDS": "0", "SEARCH": "searxng", "SEARXNG_URL": server.url()}
    for name, value in settings.items():
        monkeypatch.setenv(f"CITECRAWL_{name}", value)
    async with Client(build_server()) as client:

        async def scrape(path, **arguments):
            reply = await client.call_tool("scrape_page", {"url": server.url(path), **arguments})
            assert not reply.is_error, reply.content
            assert len(json.dumps(reply.structured_content) + reply.content[0].text) < 36_000
            return reply.structured_content, reply.content[0].text

        page, text = await scrape("/")
        assert (page["markdown"], page["text"], page["links"]) == (f"# Dredging\n\n{SENTENCE}", "", [])
        assert SENTENCE in text
        page, _ = await scrape("/", format="text", extractMainOnly=False)
        assert page["text"] == f"Dredging\n\n{SENTENCE}\n\nAbout the port\n\nOpen on weekdays"
        page, text = await scrape("/", format="full")
        assert (page["headings"], page["links"][0]["url"]) == (["Dredging"], server.url("/about"))
        assert server.url("/about") in text
        page, text = await scrape("/missing")
        assert (page["outcome"], "Not read (not_found)" in text) == ("not_found", True)

        parts = [(await scrape("/long"))[0]]
        while cursor := parts[-1]["cursor"]:
            parts.append((await scrape("/long", cursor=cursor))[0])
        assert len(parts) > 1
        assert "".join(part["markdown"] for part in parts).count(f"of visit 0: {SENTENCE}") == 500

        found = await client.call_tool("search_web", {"query": "ports", "count": 1, "timeFilter": "week"})
        assert found.structured_content["results"] == [
            {"title": "[Ports](x)", "url": hit["url"], "snippet": "Permits"}
        ]
        assert "1. \\[Ports\\](x)" in found.content[0].text
        assert server.requests[-1].query["time_range"] == "week"


def test_the_search_command_prints_numbered_results_and_its_notes(site):
    env = {
        **site.env(),
        **NO_BROWSER,
        "SEARCH_API_URL": f"{site.search_url}/search?format=json&key=s3cret-4711",
    }
    done = citecrawl(
        "search", DEMO_QUERY, "--count", 3, "--time", "year", "--search", "json,searxng", env=env
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(".localhost:") == 3
    assert "Searched with json, searxng. Search with json has no time filter" in done.stdout
    assert "s3cret" not in done.stdout + done.stderr


async def test_a_key_in_the_search_address_reaches_no_page_report_or_stored_run(serve, home, monkeypatch):
    pages = serve({"/": article("Dredging", SENTENCE)})
    api = serve({"/": Response(json.dumps([{"url": pages.url()}]))})
    monkeypatch.setenv("CITECRAWL_RENDER", "never")
    monkeypatch.setenv("SEARCH_API_URL", api.url("/?key=s3cret-4711"))
    async with Client(build_server()) as client:
        arguments = {"query": "dredging permits", "providers": ["json"], "since": "2020"}
        run = await client.call_tool("deep_research", arguments)
    assert SENTENCE in run.content[0].text
    assert "Search with json has no time filter" in run.content[0].text
    assert api.requests[0].query["key"] == "s3cret-4711"
    assert (
        "s3cret" not in f"{run} {pages.requests} {[f.read_bytes() for f in home.rglob('*') if f.is_file()]}"
    )
