import pytest

from crawler.net.addresses import AddressRules
from crawler.search import (
    arxiv,
    brave,
    crossref,
    duckduckgo,
    europarl,
    federal_register,
    govuk,
    tavily,
    wikipedia,
)
from crawler.search.client import SearchClient


@pytest.fixture
async def client():
    client = SearchClient(AddressRules(["127.0.0.1"], only_allowed=True), timeout_seconds=30)
    yield client
    await client.aclose()


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for module in (arxiv, brave, crossref, duckduckgo, europarl, federal_register, govuk, tavily, wikipedia):
        monkeypatch.setattr(module, "INTERVAL_SECONDS", 0)
