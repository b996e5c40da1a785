import json
import re
from dataclasses import replace
from typing import get_args

import bibtexparser
import pytest
import rispy
from bibtexparser.middlewares import SeparateCoAuthors
from citeproc import Citation, CitationItem, CitationStylesBibliography, CitationStylesStyle, formatter
from citeproc.source.json import CiteProcJSON
from hypothesis import given
from hypothesis import strategies as st

from crawler.export.bibliography import as_bibtex, as_csl, as_ris
from crawler.model import Form
from tests.exports.samples import ACT, EVIL, HOSTILE, PAPER, REPORT, make_report, make_source

ON_ONE_LINE = f"{HOSTILE} ER - TY - BOOK L1 - x"
COMMANDS = {
    "textbackslash": "\\",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
}


def read_bibtex(report):
    library = bibtexparser.parse_string(as_bibtex(report), append_middleware=[SeparateCoAuthors()])
    assert library.blocks == library.entries
    return library.entries


def typeset(tex):
    """What TeX would print. It fails at any command or special character that is not a plain escape."""
    tokens = re.findall(r"\\[a-z]+|\\?.", tex)
    assert not set(tokens) & set("#$%&_^~\\")
    printed = (COMMANDS[token[1:]] if len(token) > 2 else token[-1] for token in tokens if token not in "{}")
    return "".join(printed)


def test_ris_reads_back():
    act, paper, evil, japanese, own = rispy.loads(as_ris(REPORT))
    assert paper == {
        "type_of_reference": "JOUR",
        "id": paper["id"],
        "title": "Silt & the EU",
        "authors": ["Reed, Ann", "van der Berg, Zoë"],
        "secondary_title": "Journal of Ports",
        "year": "2025",
        "date": "2025/03//",
        "access_date": "2026/01/15/",
        "doi": "10.1234/silt_2",
        "urls": [PAPER.url],
        "notes": ["Kind unknown. Not assessed. Source 2 in the report."],
    }
    assert (act["type_of_reference"], act["date"], act["language"]) == ("STAT", "2024///", "en")
    assert act["authors"] == ["Department for Environment Food and Rural Affairs,"]
    assert act["notes"] == ["Primary source. An act, from the official gazette. Source 1 in the report."]
    assert (japanese["title"], japanese["authors"]) == ("港の浚渫", ["山田 太郎,"])
    assert not {"urls", "year", "date"} & set(own)
    assert evil["title"] == ON_ONE_LINE
    assert len(evil["urls"]) == len(evil["authors"]) == 1
    assert "<" not in evil["notes"][0]


def test_bibtex_reads_back():
    act, paper, evil, japanese, own = read_bibtex(REPORT)
    assert (act.entry_type, act["author"], act["date"]) == ("legislation", [f"{{{ACT.author}}}"], "2024")
    assert "month" not in act
    assert {field.key: field.value for field in paper.fields} == {
        "title": r"{Silt \& the EU}",
        "author": ["Reed, Ann", "van der Berg, Zoë"],
        "journal": "Journal of Ports",
        "year": "2025",
        "month": "mar",
        "date": "2025-03",
        "doi": "10.1234/silt_2",
        "url": PAPER.url,
        "urldate": "2026-01-15",
        "annote": "Kind unknown. Not assessed. Source 2 in the report.",
    }
    assert (typeset(japanese["title"]), japanese["date"]) == ("港の浚渫", "2025-03-04")
    assert "url" not in own and "year" not in own
    assert typeset(evil["title"]) == typeset(evil["organization"]) == ON_ONE_LINE
    assert [typeset(name) for name in evil["author"]] == [ON_ONE_LINE.replace(";", "")]
    assert not re.search(r"[\\{}^\s]", evil["url"] + evil["doi"])


def test_csl_is_cited_by_a_citation_processor():
    items = json.loads(as_csl(REPORT))
    style = CitationStylesStyle("harvard-cite-them-right", validate=False)
    bibliography = CitationStylesBibliography(style, CiteProcJSON(items), formatter.plain)
    for item in items:
        bibliography.register(Citation([CitationItem(item["id"])]))
    _, paper, evil, japanese, _ = map(str, bibliography.bibliography())
    assert paper.startswith("Reed, A. and van der Berg, Z. (2025)") and "10.1234/silt_2" in paper
    assert ON_ONE_LINE in evil
    assert "山田 太郎 (2025)" in japanese
    assert items[0]["author"] == [{"literal": ACT.author}]
    assert [item.get("issued", {}).get("date-parts") for item in items] == [
        *([[2024]], [[2025, 3]], None, [[2025, 3, 4]], None)
    ]
    assert "{:" not in items[2]["note"]


@given(
    st.lists(st.sampled_from([*'\\{}@,="%#^ \r\n;', "misc", " and ", "ER  - ", "\u2028", "é"])).map("".join)
)
def test_no_text_adds_a_field_or_a_record(text):
    fields = dict.fromkeys(("title", "publisher", "kind_reason", "doi", "language", "author"), f"x{text}x")
    report, plain = (make_report(replace(EVIL, **one)) for one in ({**fields, "url": EVIL.url + text}, {}))
    ((entry,), (expected,)) = read_bibtex(report), read_bibtex(plain)
    assert list(entry.fields_dict) == list(expected.fields_dict)
    assert typeset(entry["title"]) == " ".join(f"x{text}x".split())
    tags = [line[:2] for line in as_ris(report).splitlines() if not line.startswith("AU  - ")]
    assert tags == ["TY", "ID", "TI", "T2", "Y2", "DO", "UR", "LA", "N1", "ER"]


def test_each_form_has_its_item_type():
    report = make_report(*(make_source(n, form=form) for n, form in enumerate((*get_args(Form), None))))
    types = zip(rispy.loads(as_ris(report)), read_bibtex(report), json.loads(as_csl(report)), strict=True)
    found = [f"{ris['type_of_reference']} {bib.entry_type} {csl['type']}" for ris, bib, csl in types]
    assert dict(zip((*get_args(Form), None), found, strict=True)) == {
        "act": "STAT legislation legislation",
        "bill": "BILL legislation bill",
        "judgment": "CASE jurisdiction legal_case",
        "record": "GOVDOC misc document",
        "report": "RPRT techreport report",
        "data": "DATA misc dataset",
        "paper": "JOUR article article-journal",
        "news": "NEWS online article-newspaper",
        **dict.fromkeys(("opinion", "summary", None), "ELEC online webpage"),
    }


@pytest.mark.parametrize(
    ("author", "fields", "expected"),
    [
        ("Tobias Renn", {}, ["Renn|Tobias"]),
        ("Ann B. O’Neill; J.-P. McCabe", {}, ["O’Neill|Ann B.", "McCabe|J.-P."]),
        ("Ann Reed, Bo Marsh and Cy Li", {}, ["Reed|Ann", "Marsh|Bo", "Li|Cy"]),
        ("García Márquez, Gabriel", {"form": "paper"}, ["García Márquez|Gabriel"]),
        ("Ann Reed; Harbour Institute", {}, ["Reed|Ann", "Harbour Institute"]),
        ("Gabriel García Márquez", {}, None),
        ("Ann Reed, Analyst", {}, None),
        ("Food and Drug Administration", {}, None),
        ("Statistics Canada", {}, None),
        ("Deutscher Bundestag", {}, None),
        ("Staff Writer", {}, None),
        ("Marks & Spencer", {}, None),
        ("Carbon Brief", {"url": "https://www.carbonbrief.org/a"}, None),
        ("Open Rivers", {"publisher": "Open Rivers"}, None),
        ("Companies House", {"form": "record"}, None),
        ("Nagy Anna", {"language": "hu"}, None),
        ("Иванова Анна", {}, None),
    ],
)
def test_a_name_is_split_only_when_it_reads_as_a_persons(author, fields, expected):
    (item,) = json.loads(as_csl(make_report(make_source(author=author, **fields))))
    assert ["|".join(name.values()) for name in item["author"]] == (expected or [author])


def test_a_key_is_unique_and_does_not_depend_on_the_other_sources():
    def keys(*sources):
        return [entry.key for entry in read_bibtex(make_report(*sources))]

    twins = keys(PAPER, replace(PAPER, n=5, url="https://journal.test/other"), replace(PAPER, n=6))
    assert len(set(twins)) == 3
    assert keys(replace(PAPER, n=9)) == twins[:1]
    assert re.fullmatch(r"reed2025-[0-9a-f]{6}", twins[0])
