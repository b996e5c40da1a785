from dataclasses import replace

import pytest

from crawler.evidence.statements import paragraphs
from crawler.model import BlockKind
from tests.builders import make_page

RULE = "Operators shall report their water use every quarter."


def found(*texts, kind=None, **fields):
    page = make_page("http://a.test/", *texts, **fields)
    if kind:
        page = replace(page, blocks=tuple(replace(block, kind=kind) for block in page.blocks))
    statements = [evidence for paragraph in paragraphs(page) for evidence in paragraph.statements]
    assert all(page.text[e.start : e.end] == e.quote for e in statements)
    return statements


def quotes(*texts, **fields):
    return [evidence.quote for evidence in found(*texts, **fields)]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Operators shall report on each of these matters:"),
        ("en", "the volume of water that each site has used."),
        ("en", "Water use at large data centres in 2024"),
        ("en", "How much water do the data centres use?"),
        ("en", "Figure 2: Water use at data centres in the valley."),
        ("en", "We use cookies to improve the service that we offer."),
        ("en", "Sign up for alerts about the water use of data centres."),
        ("en", "Set limit = compute(site) before the water is drawn."),
        (
            "en",
            "This Regulation shall be binding in its entirety and directly applicable in all Member States.",
        ),
        ("en", "It requires operators to report their water use."),
        ("en", "However, operators must report their water use."),
        ("en", "In that case operators must report their water use."),
        ("en", "Three years ago they used a third of the water."),
        ("en", '"Operators must report all their water use," she said.'),
        ("de", "Dabei müssen die Betreiber ihren Verbrauch jedes Jahr melden."),
        ("fr", "Elle oblige les exploitants à déclarer leur consommation."),
        ("nl", "Zij moeten hun waterverbruik elk kwartaal aan de toezichthouder melden."),
        ("ja", "しかし、事業者は水の使用量を毎年報告しなければならない。"),
    ],
)
def test_what_cannot_stand_alone_is_no_statement(language, text):
    assert quotes(text, language=language) == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "This Regulation shall apply from 2 August 2026 in every region."),
        ("en", "IT firms must report their water use every quarter."),
        ("en", "There are 41 regulated sites in the northern counties."),
        ("de", "Die Betreiber müssen ihren Wasserverbrauch jedes Jahr melden."),
        ("fr", "Les exploitants déclarent leur consommation d’eau chaque année."),
        ("nl", "Het bedrijf moet zijn waterverbruik elk kwartaal melden."),
        ("ja", "事業者は水の使用量を毎年報告しなければならない。"),
        ("pl", "Operatorzy muszą co roku zgłaszać zużycie wody."),
    ],
)
def test_a_whole_sentence_is_a_statement(language, text):
    assert quotes(text, language=language) == [text]


def test_a_dangling_sentence_takes_in_the_one_before():
    both = f"{RULE} They must also fit a meter to each well."
    assert quotes(both) == [RULE, both]


@pytest.mark.parametrize("text", [f"1. {RULE}", f"(12) {RULE}", f"SELWIN (APA) — {RULE}", f"{RULE}[3]"])
def test_markers_datelines_and_footnote_marks_stay_outside_the_quote(text):
    assert quotes(text) == [RULE]


def test_code_and_the_last_item_of_a_run_on_list_are_not_quoted():
    assert quotes(RULE, kind=BlockKind.CODE) == []
    assert (
        quotes(
            "a) Stand der Mittel;",
            "b) Stand der Sanktionen, die von ihnen verhängt wurden.",
            kind=BlockKind.ITEM,
            language="de",
        )
        == []
    )


def test_the_locator_is_the_article_or_else_the_nearest_heading_but_never_the_title():
    statements = found(
        "# Water Act", RULE, "# Scope", RULE, "# Article 5", "# Returns", RULE, title="Water Act"
    )
    assert [evidence.locator for evidence in statements] == [None, "Scope", "Article 5"]
