"""Adding the analyst's own copy of a source, and dropping one."""

from fixtures_site.server import Response
from tests.harness import NO_BROWSER, article, citecrawl, citecrawl_json

FOUND = "The harbour authority issued 14 dredging permits in the last financial year."
SAVED = "Dredging permits now cost 900 crowns each, twice what contractors paid a decade ago."
LATER = "The court annulled two dredging permits because no survey of the seabed had been made."
NOT_FREE = (
    '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>'
)


def test_sources_can_be_added_and_dropped_and_the_others_keep_their_numbers(serve, tmp_path):
    routes = {"/": article("Permits", FOUND), "/paid": Response(status=402), "/down": Response(status=500)}
    server = serve(routes)
    seeds = [f"--seed={server.url(path)}" for path in routes]
    run_id = citecrawl_json("research", "dredging permits", "--no-search", *seeds, env=NO_BROWSER)["run_id"]
    canonical = f'<link rel="canonical" href="{server.url("/paid")}">'
    (tmp_path / "mein Artikel é.html").write_text(
        article("Fees", SAVED, head=canonical + NOT_FREE), encoding="utf-8"
    )

    run = citecrawl_json("add", run_id, "mein Artikel é.html")
    assert {f["n"]: f["url"] for f in run["findings"]} == {1: server.url(), 2: server.url("/paid")}
    assert {s["quote"]: s["sources"] for s in run["statements"]} == {FOUND: [1], SAVED: [2]}
    assert "added by the user from the file mein Artikel é.html" in run["report"]
    assert "/paid" not in run["report"].partition("Could not be read")[2].partition("## Sources")[0]

    again = citecrawl("add", run_id, "mein Artikel é.html")
    assert (again.returncode, "already source 2" in again.stderr) == (2, True)
    still_down = citecrawl("add", run_id, server.url("/down"), env=NO_BROWSER)
    assert (still_down.returncode, "http_error" in still_down.stderr) == (1, True)

    assert SAVED not in citecrawl_json("drop", run_id, 2)["report"]
    routes["/down"] = article("Ruling", LATER)
    run = citecrawl_json("add", run_id, server.url("/down"), env=NO_BROWSER)
    assert {s["quote"]: s["sources"] for s in run["statements"]} == {FOUND: [1], LATER: [3]}
    assert "Source 2 was taken out by the user." in run["limitations"]
    assert citecrawl_json("show", run_id) == run

    assert "has no source 2" in citecrawl("drop", run_id, 2).stderr
    assert "No such file" in citecrawl("add", run_id, "missing.pdf").stderr
