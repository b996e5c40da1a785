import pytest

from crawler import urls
from crawler.errors import UsageError


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("http://www.example.org/a/", "https://example.org/a"),
        ("https://example.org/a?utm_source=x&b=2&a=1&fbclid=9", "https://example.org/a?a=1&b=2"),
        ("https://example.org/a;jsessionid=AB12?PHPSESSID=9", "https://example.org/a"),
        ("https://example.org/a#section", "https://example.org/a"),
        ("https://example.org/docs/index.html", "https://example.org/docs/"),
        ("https://example.org/#/guide?id=install", "https://example.org/#/guide"),
        ("https://example.org/?uri=CELEX%3A32024R1689", "https://example.org/?uri=CELEX:32024R1689"),
    ],
)
def test_addresses_of_one_page_share_a_key(first, second):
    assert urls.key(first) == urls.key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("https://example.org/p?reference=2021/0106(COD)", "https://example.org/p?reference=2022/0047(COD)"),
        ("https://example.org/#/doc/1", "https://example.org/#/doc/2"),
        ("https://example.org/#!/doc/1", "https://example.org/"),
        ("https://example.org/#/record?id=1", "https://example.org/#/record?id=2"),
        ("https://example.org/story?sid=12", "https://example.org/story?sid=13"),
        ("https://example.org/debates?session=2023", "https://example.org/debates?session=2024"),
        ("https://example.org/debates?sessionId=14", "https://example.org/debates?sessionId=15"),
        ("http://127.0.0.1:1/a", "http://127.0.0.1:2/a"),
    ],
)
def test_different_pages_have_different_keys(first, second):
    assert urls.key(first) != urls.key(second)


@pytest.mark.parametrize(
    ("url", "publisher"),
    [
        ("https://news.example.co.uk/a", "example.co.uk"),
        ("https://www.europarl.europa.eu/", "europarl.europa.eu"),
        ("https://digital-strategy.ec.europa.eu/", "ec.europa.eu"),
        ("https://www.gov.uk/guidance", "gov.uk"),
        ("https://www.ons.gov.uk/", "ons.gov.uk"),
        ("https://someone.substack.com/p/x", "someone.substack.com"),
        ("http://127.0.0.2:8000/", "127.0.0.2"),
        ("http://assembly.localhost:8000/", "assembly.localhost"),
    ],
)
def test_a_publisher_is_a_registered_domain_or_a_body_under_a_shared_one(url, publisher):
    assert urls.publisher(url) == publisher


def test_an_address_typed_without_its_scheme_is_https():
    assert urls.require(" example.org/a b ") == "https://example.org/a%20b"


@pytest.mark.parametrize(
    "text", ["", "not a url", "http://", "file:///etc/hosts", "ftp://a.org", "http://a.org:99999"]
)
def test_a_malformed_address_is_bad_usage(text):
    with pytest.raises(UsageError, match="not a valid http or https URL"):
        urls.require(text)
