import pytest

from crawler.model import Outcome, Page
from fixtures_site.scenarios import typesetting, walls
from fixtures_site.server import Server

WALLS = {
    Outcome.BLOCKED: walls.BLOCKED,
    Outcome.PAYWALLED: walls.PAYWALLED,
    Outcome.LOGIN_REQUIRED: walls.LOGIN_REQUIRED,
    Outcome.NOT_FOUND: walls.NOT_FOUND,
    Outcome.UNREADABLE: walls.UNREADABLE,
    Outcome.HTTP_ERROR: ("/forbidden", "/maintenance"),
}


@pytest.fixture(scope="module")
def results(read):
    routes = {**walls.ROUTES, **typesetting.ROUTES}
    with Server(routes) as server:
        return dict(zip(routes, read([server.url(path) for path in routes]), strict=True))


@pytest.mark.parametrize(("path", "outcome"), [(path, kind) for kind in WALLS for path in WALLS[kind]])
def test_a_wall_is_a_miss_of_its_own_kind(results, path, outcome):
    assert getattr(results[path], "outcome", results[path]) is outcome


def test_a_bot_check_is_named_with_its_status(results):
    assert "Cloudflare (HTTP 403" in results["/cloudflare-403"].detail


@pytest.mark.parametrize("path", walls.REAL)
def test_a_real_page_that_looks_like_a_wall_is_read(results, path):
    assert isinstance(results[path], Page), results[path]
    assert "The water board said" in results[path].text


def test_a_long_page_for_subscribers_is_read_with_a_warning(results):
    assert "for subscribers" in results["/marked-but-whole"].gaps[0]
    assert not results["/marked-free"].gaps


@pytest.mark.parametrize("place", typesetting.PLACES)
@pytest.mark.parametrize("encoding", typesetting.TEXTS)
def test_a_legacy_encoding_gives_the_right_characters(results, encoding, place):
    assert results[f"/{encoding}/{place}"].text == typesetting.TEXTS[encoding]


def test_columns_stay_in_line(results):
    rows = [line.split("|")[1:-1] for line in results["/table"].markdown.splitlines() if "--" not in line]
    assert [[cell.strip() for cell in row] for row in rows] == [
        ["Area", "Levy", ""],
        ["", "2024", "2025"],
        ["North", "", "12"],
        ["South", "9", ""],
    ]


def test_an_act_keeps_the_numbers_that_the_browser_shows(results):
    page = results["/numbered-act"]
    assert page.text == "Article 5\n\n3. These are banned:\n\na. leaks;\n\nb. waste.\n\n4. Fines apply."
    assert "\n3. These are banned:\n- a. leaks;" in page.markdown
