"""The crawl with embeddings beside TF-IDF, on webs held in memory and with the real model."""

import pytest

from crawler import extras
from crawler.crawl.links import MAX_EMBEDDED_LINKS
from crawler.model import Budget, Link, Region, Request, Verdict
from crawler.neural.embeddings import embedder_for
from tests.builders import make_page
from tests.crawl.test_loop import WORDS, run, url, verdicts
from tests.crawl.test_subject import SEEDS, TEXTS, choice, page
from tests.harness import citecrawl, make_settings

pytestmark = [
    pytest.mark.anyio,
    pytest.mark.skipif(not extras.installed("semantic"), reason="needs the `semantic` extra"),
]

QUERY = "electric car sales"
ANSWERS = [
    "Electric car sales rose by a third last year, led by Norway and China.",
    "Subsidies lifted electric car sales until the grant was withdrawn.",
    "Dealers say that electric car sales depend on cheaper models.",
    "One in five new registrations: electric car sales reach a record.",
]


@pytest.fixture
def embedder(tmp_path):
    return embedder_for(make_settings(tmp_path))


def seeds(*links):
    return [
        make_page(url(name), text, title="", links=links if name == "s0" else ())
        for name, text in zip(SEEDS, ANSWERS, strict=True)
    ]


async def test_a_page_that_shares_no_word_with_the_query_or_the_seeds_is_found_by_its_meaning(embedder):
    web = [
        *seeds(Link(url("same"), "1"), Link(url("other"), "2")),
        make_page(url("same"), "Purchases of battery-powered vehicles and EVs are growing.", title=""),
        make_page(url("other"), TEXTS["en"][3], title=""),
    ]
    plain = verdicts((await run(web, SEEDS, request=Request(QUERY)))[1])
    found = verdicts((await run(web, SEEDS, request=Request(QUERY), embedder=embedder))[1])
    assert plain["same"] is Verdict.BELOW_THRESHOLD
    assert (found["same"], found["other"]) == (Verdict.FINDING, Verdict.BELOW_THRESHOLD)


async def test_a_link_is_chosen_by_its_meaning(embedder):
    web = seeds(Link(url("other"), "Orchestra rehearsals"), Link(url("same"), "Automobile purchases"))
    request = Request(QUERY, Budget(max_branching=1))
    assert list(verdicts((await run(web, SEEDS, request=request))[1]))[-1] == "other"
    assert list(verdicts((await run(web, SEEDS, request=request, embedder=embedder))[1]))[-1] == "same"


async def test_meaning_brings_in_neither_menus_nor_off_topic_seeds(embedder):
    web = seeds(Link(url("menu"), "Automobiles", region=Region.MENU), Link(url("main"), "1"))
    assert "menu" not in verdicts((await run(web, SEEDS, request=Request(QUERY), embedder=embedder))[1])
    _, visits = await run(web, SEEDS, request=Request("harbour dredging permits"), embedder=embedder)
    assert {visit.verdict for visit in visits} == {Verdict.BELOW_THRESHOLD}


async def test_a_long_page_with_two_thousand_links_gives_the_model_little_to_read(embedder):
    texts = []

    class Counted:
        def embed(self, given):
            texts.extend(given)
            return embedder.embed(given)

    links = tuple(Link(url(f"l{n}"), f"{WORDS[n % 99]} {n}") for n in range(2000))
    act = make_page(url("act"), *ANSWERS * 500, links=links)
    _, visits = await run([act], ["act"], request=Request(QUERY), embedder=Counted())
    assert visits[0].verdict is Verdict.FINDING
    assert len(texts) == MAX_EMBEDDED_LINKS + len([QUERY, act])
    assert sum(map(len, texts)) < 2000


@pytest.mark.parametrize("language", ["de", "fr", "ja"])
async def test_a_run_in_another_language_is_the_same_with_the_english_model_as_without(embedder, language):
    web, request = choice(language)
    web.append(page("english", f"A translation of {request.query}. " * 3, links=web[0].links))
    started = [*SEEDS, "english"]
    assert await run(web, started, request=request, embedder=embedder) == await run(
        web, started, request=request
    )


def test_a_model_that_cannot_be_loaded_fails_the_run_and_names_the_setting(site, tmp_path):
    model = {"CITECRAWL_SEMANTIC": "true", "CITECRAWL_SEMANTIC_MODEL": str(tmp_path)}
    done = citecrawl("research", QUERY, env={**site.env(), **model, "CITECRAWL_HOME": str(tmp_path)})
    assert done.returncode != 0
    assert "CITECRAWL_SEMANTIC_MODEL" in done.stderr
    assert "Traceback" not in done.stderr
