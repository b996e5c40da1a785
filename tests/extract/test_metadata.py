import json

import pytest

from crawler.extract.dates import date_at_start
from crawler.extract.language import language_of
from tests.extract.samples import ARTICLE, PROSE, read

GERMAN = (
    "Die Behörde hat am Montag mitgeteilt, dass die neue Abgabe von allen Haushalten im Tal erhoben wird. "
    "Die Landwirte wenden ein, dass ihre eigenen Brunnen dabei überhaupt nicht berücksichtigt werden."
)


@pytest.mark.parametrize(
    ("head", "heading", "title"),
    [
        ("<title>Levy rises - Valley Post</title>", "Levy rises", "Levy rises"),
        ("<title>Levy rises - Post</title><meta property=og:site_name content=Post>", "Post", "Levy rises"),
        ("<title>Water - a history</title>", "Welcome", "Water - a history"),
        ("<title>L_2024.fmx.xml</title>", "Water Act", "Water Act"),
        ("", "Water Act", "Water Act"),
    ],
)
def test_the_title_loses_the_site_name_only_where_that_is_clear(head, heading, title):
    assert read(f"<h1>{heading}</h1>{ARTICLE}", head).title == title


def test_json_ld_gives_author_publisher_and_date():
    graph = [
        {"@type": "Organization", "@id": "#org", "name": "Post &amp; Echo"},
        {
            "@type": "NewsArticle",
            "author": [{"name": "A. Reed"}, {"name": "B. Marsh"}],
            "publisher": {"@id": "#org"},
            "datePublished": "2025-03-04T23:00:00-05:00",
        },
    ]
    script = '<script type="application/ld+json">{}</script>'
    page = read(ARTICLE, script.format("{broken") + script.format(json.dumps({"@graph": graph})))
    assert (page.author, page.publisher, page.published) == ("A. Reed; B. Marsh", "Post & Echo", "2025-03-04")


def test_meta_tags_give_description_author_publisher_and_date():
    tags = {
        "description": "On levies",
        "DC.creator": "A. Reed",
        "DC.publisher": "Board",
        "DC.date": "2025-03",
    }
    page = read(ARTICLE, "".join(f'<meta name="{name}" content="{value}">' for name, value in tags.items()))
    assert [page.description, page.author, page.publisher, page.published] == list(tags.values())


@pytest.mark.parametrize(
    "dateline",
    [
        "<div>Ann Reed · 4 March 2025</div>",
        "<p>Published 4 March 2025</p>",
        "<dl><dt>Published:<dd>March 4, 2025</dl>",
        "<p>By Ann Reed · <time datetime=2025-03-04>Tuesday</time></p>",
    ],
)
def test_a_dateline_gives_the_date(dateline):
    assert read(f"<h1>Levy</h1>{dateline}{ARTICLE}").published == "2025-03-04"


def test_a_date_that_is_not_of_publication_is_never_taken():
    page = read(
        "<h1>Levy</h1><p>Closes on <time datetime=2025-06-01>1 June</time></p><p>Updated 2 May 2024</p>"
        f"{ARTICLE}<footer>© 2019</footer>",
        url="http://example.test/2021/05/06/levy",
    )
    assert (page.published, page.author, page.publisher) == (None, None, None)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2025", "2025"),
        ("March 2025", "2025-03"),
        ("Tue, 04 Mar 2025 10:00:00 GMT", "2025-03-04"),
        ("4. März 2025", "2025-03-04"),
        ("19/10/2022", "2022-10-19"),
        ("03/04/2025", None),
        ("2025-02-30", None),
        ("0001-01-01T00:00:00", None),
        ("yesterday", None),
    ],
)
def test_a_date_is_as_exact_as_stated_and_never_guessed(text, date):
    assert date_at_start(text) == date


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        (" ".join(PROSE), "en-GB", "en"),
        (GERMAN, "en", "de"),
        (GERMAN, None, "de"),
        ("Oui.", "fr", "fr"),
        ("OK", None, None),
    ],
)
def test_the_declared_language_is_checked_against_the_words(text, declared, language):
    assert language_of(text, declared) == language


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_a_page_says_which_work_it_is_and_of_what_kind():
    page = read(
        ARTICLE,
        "<link rel=canonical href=/levy><meta name=citation_doi content=doi:10.1234/levy.5>"
        "<meta property=og:type content=article><meta name=DC.type content=text/html>"
        + json_ld({"@type": "Report", "publisher": {"@type": ["Organization", "GovernmentOrganization"]}}),
    )
    assert (page.canonical_url, page.doi) == ("http://example.test/levy", "10.1234/levy.5")
    assert (page.declared_types, page.publisher_type) == (("Report", "article"), "GovernmentOrganization")


@pytest.mark.parametrize("href", ["/", "javascript:void(0)"])
def test_a_canonical_address_that_cannot_be_the_page_is_ignored(href):
    assert read(ARTICLE, f"<link rel=canonical href='{href}'>").canonical_url is None


def test_the_doi_is_the_pages_own_and_never_one_that_it_cites():
    line = "<p>DOI: https://doi.org/10.1234/abc</p>"
    assert read(f"<h1>Levy</h1>{line}{ARTICLE}").doi == "10.1234/abc"
    cites = json_ld({"@type": "Article", "citation": {"@id": "https://doi.org/10.1234/abc"}})
    assert read(f"<h1>Levy</h1>{ARTICLE}{line}", cites).doi is None


@pytest.mark.parametrize(
    ("stated", "author"),
    [
        ("Ann Reed, Bo Marsh and Cy van Dam", "Ann Reed; Bo Marsh; Cy van Dam"),
        ("Reed, Ann", "Reed, Ann"),
        ("Ann Reed, Water Correspondent", "Ann Reed, Water Correspondent"),
        ("Federal Food and Drug Administration", "Federal Food and Drug Administration"),
    ],
)
def test_several_authors_are_parted_and_one_name_is_not(stated, author):
    assert read(ARTICLE, f'<meta name=author content="{stated}">').author == author


@pytest.mark.parametrize(
    ("body", "head"),
    [
        ("<p>4 March 2025</p>", json_ld({"@type": "Event", "startDate": "2025-03-04"})),
        ("<p>4 March 2025</p><p>Venue: Town hall</p>", ""),
        ("<p>Last updated</p><p>4 March 2025</p>", ""),
        ("<p>4 March 2025</p>", json_ld({"@type": "Article", "dateModified": "2025-03-04"})),
        ("<aside><time itemprop=datePublished datetime=2025-03-04>Tuesday</time></aside>", ""),
        (
            "",
            json_ld([{"@type": "Article", "headline": h, "datePublished": "2025"} for h in ("Dam", "Well")]),
        ),
    ],
)
def test_the_date_of_an_event_a_change_or_another_story_is_not_the_date_of_publication(body, head):
    assert read(f"<h1>Levy</h1>{body}{ARTICLE}", head).published is None


@pytest.mark.parametrize(("masthead", "publisher"), [("Harbour Board", "Harbour Board"), ("Home", None)])
def test_the_end_of_the_title_names_the_publisher_if_the_masthead_does_too(masthead, publisher):
    body = f"<header><a href=/>{masthead}</a></header><main><h1>The new levy</h1>{ARTICLE}</main>"
    assert read(body, head="<title>The new levy | Harbour Board</title>").publisher == publisher


def test_an_act_is_titled_by_its_name_and_not_by_its_catalogue_number():
    name = "Council Regulation (EC) No 9/2003 of 4 March 2003 on harbour dues"
    assert read(f"<p>{name}</p>{ARTICLE}", head="<title>Laws - 32003R0009 - EN</title>").title == name
