from contextlib import chdir

import pytest

from crawler.model import Outcome
from fixtures_site.scenarios import documents
from fixtures_site.server import Server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("working")


@pytest.fixture(scope="module")
def results(read, folder):
    routes = documents.routes()
    with Server(routes) as server, chdir(folder):
        by_url = {result.url: result for result in read([server.url(path) for path in routes])}
        return {path: by_url[server.url(path)] for path in routes}


@pytest.mark.parametrize("path", ["/act.pdf", "/download", "/pdf-as-html"])
def test_a_pdf_is_read_however_it_is_sent(results, path):
    assert documents.ACROSS_PAGES in results[path].text
    assert len(results[path].page_starts) == 3


def test_an_attachment_leaves_nothing_in_the_working_folder(results, folder):
    assert results["/download"].final_url.endswith("/files/8841")
    assert list(folder.iterdir()) == []


def test_an_error_page_sent_as_a_pdf_is_known_for_what_it_is(results):
    assert results["/error-as-pdf"].outcome is Outcome.NOT_FOUND


@pytest.mark.parametrize(
    ("path", "reason"),
    [("/scanned.pdf", "scanned"), ("/encrypted.pdf", "password"), ("/cut-off.pdf", "cut off")],
)
def test_a_pdf_without_text_to_be_had_is_unreadable_with_the_reason(results, path, reason):
    assert results[path].outcome is Outcome.UNREADABLE
    assert reason in results[path].detail


@pytest.mark.parametrize("path", ["/notes.txt", "/notes.md"])
def test_text_and_markdown_are_read(results, path):
    assert documents.LAST in results[path].text
