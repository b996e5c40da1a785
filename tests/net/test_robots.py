"""Which lines of a robots.txt bind us."""

import pytest

from crawler.net.robots import MAX_ROBOTS_BYTES, Rules


@pytest.mark.parametrize(
    ("body", "allowed"),
    [
        (b"User-agent: CiteCrawl/1.0\nDisallow: /", False),
        (b"User-agent: cite\nDisallow: /", True),
        (b"User-agent: cite\nAllow: /\nUser-agent: *\nDisallow: /", False),
        (b"User-agent: citecrawl\nDisallow:\nUser-agent: *\nDisallow: /", True),
        (b"User-agent: citecrawl\nNoindex: /x\nUser-agent: other\nDisallow: /", False),
        (b"User-agent: citecrawl\nAllow: /b\nUser-agent: citecrawl\nDisallow: /a", False),
        (b"\xef\xbb\xbfUser-agent: * # all\rDisallow: /a # caf\xe9", False),
        (b"Disallow: /", True),
    ],
)
def test_our_groups_bind_us_or_else_those_for_all(body, allowed):
    assert Rules(body).allows("https://a.test/a") is allowed


def test_a_rule_that_the_size_limit_cuts_in_half_is_dropped():
    start = b"User-agent: *\nDisallow: /a\n#".ljust(MAX_ROBOTS_BYTES - len(b"\nDisallow: /"), b"#")
    rules = Rules(start + b"\nDisallow: /private\n")
    assert [rules.allows(f"https://a.test/{path}") for path in "ab"] == [False, True]
