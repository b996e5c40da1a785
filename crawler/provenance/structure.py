"""Signs of a primary document in the text itself: how it is set out, its set phrases and its number."""

import re
from collections.abc import Iterator, Sequence

from crawler.model import BlockKind, Form, Page
from crawler.provenance.naming import NOUNS
from crawler.provenance.reading import Sign, opening_lines, quoted, starts, words

MIN_PHRASES = 2
MIN_TABLE_ROWS = 3
MIN_REPORT_PAGES = 12
PHRASE_CHARS = 20_000
ABSTRACT_WITHIN_BLOCKS = 30

_ARTICLE = words(
    r"(?:article|art\.|artikel|artículo|articolo|artigo|artykuł|section|sec\.|§) ?(\d{1,3}|premier|primero)"
    r"(?:er|\.?[º°o])?(?:$|[.:]|\s+[-–—|(]|\s+(?-i:[A-ZÀ-Þ]))|[第제]([一二三123１２３])[条條조]"
)
_SPELT = {"premier": 1, "primero": 1, "一": 1, "二": 2, "三": 3}
_BINDING = words(
    r"\b(?:shall|this (?:act|law|regulation|directive|order)|diese[sr]? (?:gesetz(?:es)?|verordnung)|présente? "
    r"(?:loi|décret|règlement|code)|deze (?:wet|verordening)|dit besluit|(?:presente|est[ae]) (?:ley|reglamento"
    r"|real decreto|decreto|legge|lei))\b|本法|この法律|이 법"
)
# Each must open a block. In the middle of a sentence it is only being spoken of.
_FORMULAS: dict[Form, re.Pattern[str]] = {
    "act": words(
        r"be it enacted|ha(?:s|ve) adopted this|having regard to the treaty|gestützt auf den vertrag"
        r"|der bundestag hat .{0,60}beschlossen|vu le traité|le président de la république promulgue"
        r"|gezien het verdrag|wij willem-alexander|visto el tratado|a todos los que la presente vieren"
    ),
    "judgment": re.compile(
        r"IN THE [A-Z ]{0,40}COURT|Neutral Citation|(?i:im namen des volkes|au nom du peuple|par ces motifs"
        r"|in naam van de koning|en nombre del rey|on those grounds, the court|it is so ordered"
        r"|(?:entscheidungsgründe|fundamentos de derecho|approved judgment)$)"
    ),
}
_PHRASES: dict[Form, re.Pattern[str]] = {
    "judgment": words(
        r"\b(?:we hold|the (?:appellant|respondent|applicant|claimant)|appeal is (?:dismissed|allowed)|is quashed"
        r"|der kläger|die beklagte|wird zurückgewiesen|le requérant|le pourvoi|considérant que|de rechtbank"
        r"|verweerder|appellant|el recurrente|debemos (?:des)?estimar)\b"
    ),
    "record": words(
        r"\b(?:asked the minister|the minister replied|in the chair|read a second time|the commission directs"
        r"|hereby (?:orders|directs|decides)|question put|abstentions)\b"
    ),
}
_MINUTES = words(
    r"(?:\d+\.? )?(?:(?:members )?present\s?(?::|$)|apologies\b|call to order|approval of (?:the )?(?:minutes|agenda)"
    r"|resolved\b|adjournment|anwesend|tagesordnung|eröffnung der sitzung|présences|(?:étaient )?présents"
    r"|ouverture de la séance|adoption de l.ordre du jour|levée de la séance|aanwezig|vaststelling (?:van de )?agenda"
    r"|rondvraag|asistentes|orden del día|ruegos y preguntas)"
)
_REFERENCES: dict[Form, re.Pattern[str]] = {
    "bill": re.compile(r"COM\(\d{4}\) ?\d+ final|PE-CONS \d+/\d+"),
    "judgment": re.compile(r"ECLI:[A-Z]{2}:[\w:.]+|Case No[.:] ?\S*\d\S*"),
    "record": re.compile(r"\d{4}/\d{4} ?\([A-Z]{3}\)|Docket No\. ?[\w–-]+|Drucksache \d+/\d+"),
}
_ABSTRACT = words(r"(?:abstract|résumé|resumen|zusammenfassung|samenvatting|resumo)(?:$|\s?[.:—–])")
_SECTION = words(
    r"(?:[\dIVX]+\.? )?((?:materials and |data and )?method(?:s|ology)|results|findings|discussion|references"
    r"|related work|methoden?|ergebnisse|diskussion|literatur(?:verzeichnis)?|méthodes?|résultats|références"
    r"|bibliographie|resultaten|discussie|literatuur|métodos?|metodología|resultados|discusión|referencias)"
)
_UNIVERSITY = words(r"\bUniversi(?:ty|tät|té|teit|dad)\b")


def text_signs(page: Page) -> list[Sign]:
    lines = starts(page)
    return [*_legal(page, lines), *_scholarly(page, lines), *_numbers(page), *_table(page)]


def length_sign(page: Page) -> Sign | None:
    pages = len(page.page_starts)
    return Sign("report", "markup", f"it is a file of {pages} pages") if pages >= MIN_REPORT_PAGES else None


def _legal(page: Page, lines: Sequence[str]) -> Iterator[Sign]:
    if _has_articles(page, lines):
        yield Sign("act", "structure", "it is set out in numbered articles, as an act is")
    action = next((line for line in lines[:60] if line.startswith("ACTION:")), None)
    if action and any(line.startswith("AGENCY:") for line in lines[:60]):
        rule: Form = "bill" if "propos" in action.lower() else "act" if "rule" in action.lower() else "record"
        yield Sign(rule, "structure", f"it opens as an agency's notice does ({quoted(action)})")
    items = list(dict.fromkeys(match[0] for line in lines if (match := _MINUTES.match(line))))
    if len(items) >= 3:
        yield Sign(
            "record", "structure", f"it is set out as minutes are ({', '.join(map(quoted, items[:2]))})"
        )
    for form, pattern in _FORMULAS.items():
        if match := next(filter(None, map(pattern.match, lines)), None):
            yield Sign(form, "wording", f"it has a set phrase of {NOUNS[form]} ({quoted(match[0])})")
    for form, pattern in _PHRASES.items():
        found = list(dict.fromkeys(phrase.lower() for phrase in pattern.findall(page.text[:PHRASE_CHARS])))
        if len(found) >= MIN_PHRASES:
            yield Sign(
                form, "wording", f"it is worded like {NOUNS[form]} ({', '.join(map(quoted, found[:2]))})"
            )


def _has_articles(page: Page, lines: Sequence[str]) -> bool:
    """Articles 1, 2 and 3 in a row, that speak as a law does. Who quotes an act picks articles out."""
    # Sections that group articles are numbered apart from them.
    series: dict[str, list[tuple[int, int]]] = {}
    for line, block in zip(lines, page.blocks, strict=True):
        if match := _ARTICLE.match(line):
            written = (match[1] or match[2]).lower()
            series.setdefault(line[0].lower(), []).append((_SPELT.get(written) or int(written), block.start))
    return any(
        [number for number, _ in numbered[i : i + 3]] == [1, 2, 3]
        and len(_BINDING.findall(page.text[start : start + PHRASE_CHARS])) >= MIN_PHRASES
        for numbered in series.values()
        for i, (_, start) in enumerate(numbered)
    )


def _scholarly(page: Page, lines: Sequence[str]) -> Iterator[Sign]:
    abstract = any(map(_ABSTRACT.match, lines[:ABSTRACT_WITHIN_BLOCKS]))
    sections = list(dict.fromkeys(match[1] for line in lines if (match := _SECTION.fullmatch(line))))
    if abstract and sections:
        yield Sign(
            "paper", "structure", f"it has an abstract and a section {quoted(sections[0])}, as a paper has"
        )
    elif len(sections) >= 3:
        yield Sign("paper", "structure", f"it has a paper's sections ({', '.join(sections[:3])})")
    elif abstract:
        yield Sign("paper", "wording", "it has an abstract")
    else:
        return  # Editorials and news have DOIs and professors too.
    if page.doi:
        yield Sign("paper", "reference", f"it has a DOI ({page.doi})")
    elif page.page_starts and any(map(_UNIVERSITY.search, opening_lines(page)[:12])):
        yield Sign("paper", "reference", "a university is named under its title")


def _numbers(page: Page) -> Iterator[Sign]:
    lines = opening_lines(page)
    for form, pattern in _REFERENCES.items():
        if match := next(
            (m for line in lines if not line.endswith(".") and (m := pattern.search(line))), None
        ):
            yield Sign(form, "reference", f"it bears the number {match[0]}")


def _table(page: Page) -> Iterator[Sign]:
    rows = (page.text[block.start : block.end] for block in page.blocks if block.kind is BlockKind.ROW)
    if sum(bool(re.search(r"\| [-−+]?\d[\d.,% ]*(?:\||$)", row)) for row in rows) >= MIN_TABLE_ROWS:
        yield Sign("data", "wording", "it has a table of figures")
