"""Fact checks on the fixture site, by a real client and by the command."""

import pytest

from tests.harness import citecrawl, mcp_client

CLAIM = "Data centres in Averland consumed 4.2 billion litres of water in 2024"


@pytest.mark.anyio
async def test_a_disputed_figure_comes_back_mixed_with_both_sides_quoted(site):
    async with mcp_client({**site.env(), "CITECRAWL_RENDER": "never"}) as client:
        reply = await client.call_tool("fact_check_claim", {"claim": CLAIM})
        empty = await client.call_tool("fact_check_claim", {"claim": " "})
    check = reply.structured_content
    assert (check["verdict"], check["method"], len(check["queries"])) == ("MIXED", "rules", 2)
    stances = {quote["quote"]: quote["stance"] for quote in check["evidence"]}
    assert stances[f"{CLAIM}."] == "supports"
    assert stances[f"{CLAIM.replace('4.2', '6.8')}."] == "contradicts"
    assert "**MIXED**" in reply.content[0].text
    assert empty.is_error
    assert "one statement" in empty.content[0].text


def test_the_command_takes_no_other_year_for_a_dispute(site):
    claim = "Data centres in Averland used 5.8 TWh of electricity in 2023"
    done = citecrawl("check", claim, env={**site.env(), "CITECRAWL_RENDER": "never"})
    assert "**SUPPORTED**" in done.stdout, done.stderr
    assert "## Contradicts" not in done.stdout
