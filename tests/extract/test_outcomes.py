import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.page import extract
from crawler.model import BlockKind, Miss, Outcome
from tests.builders import make_capture
from tests.extract.samples import ARTICLE, MENU, attempt, read


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        (404, Outcome.NOT_FOUND),
        (410, Outcome.NOT_FOUND),
        (401, Outcome.LOGIN_REQUIRED),
        (402, Outcome.PAYWALLED),
        (403, Outcome.HTTP_ERROR),
        (599, Outcome.HTTP_ERROR),
    ],
)
def test_an_error_status_is_a_miss_that_names_it(status, outcome):
    miss = attempt(ARTICLE, status=status)
    assert miss.outcome is outcome
    assert str(status) in miss.detail


def test_a_picture_is_unsupported():
    miss = extract(make_capture(b"\x89PNG", content_type="image/png"))
    assert miss.outcome is Outcome.UNSUPPORTED
    assert "image/png" in miss.detail


@pytest.mark.parametrize("body", ["", "<div id=app></div><noscript>Turn on JavaScript.</noscript>", "<p>|"])
def test_a_page_with_no_text_and_no_links_is_unreadable(body):
    assert attempt(body).outcome is Outcome.UNREADABLE


def test_a_page_of_one_sentence_is_read():
    page = read(f"<ul>{MENU}</ul><p>The levy is due in May.</p>")
    assert (page.text, page.listing) == ("The levy is due in May.", False)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Water Board", "<h1>Page not found</h1><p>Nothing matches water levy reform.</p>"),
        ("404 - Water Board", "<p>Try the search box.</p>"),
        ("Water Board | Error 404: Not Found", "<p>Try the search box.</p>"),
        ("Water Board", "<h1>Oops!</h1><p>Sorry, the page you were looking for doesn’t exist.</p>"),
        ("Water Board", "<h2>We can't find that page</h2>"),
        ("Wasseramt", "<h1>Seite nicht gefunden</h1>"),
    ],
)
def test_an_error_page_served_as_200_is_not_found(title, body):
    assert attempt(f"<nav>{MENU}</nav>{body}", f"<title>{title}</title>").outcome is Outcome.NOT_FOUND


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("404 Not Found", ARTICLE * 2),
        ("Page not found errors double on council sites", "<p>Visitors often see “page not found”.</p>"),
        ("Section 404", "<p>Managers must assess their internal controls.</p>"),
        ("Missing walker not found", "<p>The search resumes at dawn.</p>"),
    ],
)
def test_a_page_that_talks_about_such_errors_is_read(title, body):
    assert read(f"<h1>{title}</h1>{body}", f"<title>{title}</title>").title == title


def test_a_rendered_page_is_utf_8_whatever_its_tag_says():
    assert read("<p>Café</p>", "<meta charset=shift_jis>", rendered=True).text == "Café"


def test_nesting_deeper_than_python_recurses_is_read():
    assert read("<div><font>" * 1500 + ARTICLE).text.endswith("levy back.")


_TAGS = "p div li ul table tr td th pre h1 h2 a b sup span nav main dl dt dd button svg noscript my-card"
_PIECES = [
    *(f"<{close}{tag}>" for tag in _TAGS.split() for close in ("", "/")),
    *(
        "<br>",
        "<a href=/x>",
        "<a href=#n>",
        "<a href='http://[x'>",
        "<td colspan=999 rowspan=x>",
        "<img alt=i>",
    ),
    *("(a)", "1.", "-", " ", "\n", "Article 5", "\x00\x07\x0c\ufffe", "&#x1b;", "<div hidden>", ARTICLE),
    '<script type="application/ld+json">{"@type": "Article", "author": [1, {"name": "\\ud800"}]}</script>',
]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=40).map("".join))
def test_any_tag_soup_gives_a_miss_or_clean_blocks_that_make_up_the_text(soup):
    page = attempt(soup, "<meta name=dc.language content=en>")
    if isinstance(page, Miss):
        assert page.detail
        return
    texts = [page.text[block.start : block.end] for block in page.blocks]
    assert "\n\n".join(texts) == page.text
    for block, text in zip(page.blocks, texts, strict=True):
        assert text
        assert block.kind is BlockKind.CODE or text == " ".join(text.split())
        assert not any(unicodedata.category(c) in ("Cc", "Cs") for c in text if c not in "\n\t")


def test_code_that_looks_like_a_point_number_stays_code():
    assert read("<pre>\x0c(a)</pre><p>Text.</p>").text == "(a)\n\nText."
