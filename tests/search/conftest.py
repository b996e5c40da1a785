import pytest

from crawler.net.addresses import AddressRules
from crawler.search.client import SearchClient


@pytest.fixture
async def client():
    client = SearchClient(AddressRules(["127.0.0.1"], only_allowed=True), timeout_seconds=30)
    yield client
    await client.aclose()
