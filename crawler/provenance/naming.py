"""Signs of a primary document in what a page is called: its title, its address and its declared type."""

import re

from crawler.model import Form, Page
from crawler.provenance.reading import MAX_NAME_CHARS, Sign, masthead, quoted, segments, title_parts, words

NOUNS: dict[Form, str] = {
    "act": "an act",
    "bill": "a bill",
    "judgment": "a judgment",
    "record": "an official record",
    "report": "a report or guidance",
    "data": "a data release",
    "paper": "a research paper",
}

# Capitalised words only, so that "Farmers fear the Water Act" is not the name of an act.
_PROPER = r"(?-i:(?:\(?[A-Z][\w'’.-]*[,)]* |and |of |for |etc\.? ){1,14})"
_TITLES: dict[Form, str] = {
    "bill": rf"{_PROPER}(?-i:Bill)(?: \d{{4}}(?:-\d+)?| \[\w+\])?$|a bill (?:to|for)\b|(?:H\. ?R|S)\. ?\d+\b"
    r"|proposal for a\b|proposed rules?$|notice of proposed rulemaking|vorschlag für eine?\b|entwurf eines"
    r"|gesetzentwurf|(?:projet|proposition) de (?:loi|règlement|directive)|voorstel (?:van wet|voor een)"
    r"|wetsvoorstel|(?:proyecto|proposición|propuesta) de (?:ley|reglamento|directiva)",
    "act": rf"{_PROPER}(?-i:Act|Regulations|Ordinance|Order(?= \d))(?:,? (?:of )?\d{{4}})?$|an act (?:to|respecting)\b"
    r"|(?:(?:council|commission|implementing|delegated) ){0,2}(?:regulation|directive|verordnung|richtlinie"
    r"|règlement|verordening|richtlijn|reglamento|directiva|regolamento) (?:\((?:E[UCG]|EEC|[UC]E)|\d+/\d+)"
    r"|(?:public law|executive order|law no\.?|act no\.?) \d|final rule$|treaty (?:on|of|establishing)\b"
    r"|convention on\b|constitution of\b|(?:gesetz|verordnung) (?:über|zu[rm]?|gegen)\b|\S+(?:gesetz|verordnung)"
    r"(?: \(\S+\))?$|(?:loi|décret|arrêté|ordonnance) (?:organique |n°|no |du \d|sur |relati\w+ )"
    r"|(?:wet|besluit) (?:van \d|op de |houdende )|\S+wet(?: \d{4})?$|(?:ley|real decreto|decreto)(?:[- ]ley"
    r"| orgánica)? (?:n\S* )?\d|ley (?:general |federal )?de |(?:lei|legge) (?:n\S* )?\d",
    "judgment": r".{2,120} v\.? .{2,120}(?:\[\d{4}\] [A-Z]+|\d+ U\.S\. \d+)|.*\bECLI:[A-Z]{2}:|case [CT]-\d+/\d+"
    r"|judge?ment(?: of | in |$)|opinion of (?:the court|advocate general)|(?:urteil|beschluss) (?:vom|des) "
    r"|arrêt (?:n°|du |de la cour)|(?:uitspraak|arrest|vonnis) (?:van )?\d|sentencia (?:n\S* )?(?:\d|del )",
    "record": r"(?:decision|resolution|order|determination|notice|beschluss|entscheidung|décision|délibération"
    r"|besluit|resolución) (?:n\S* |\(\w+\) )?[\w/-]*\d|(?:penalty|enforcement|final|decision) notice\b"
    r"|written (?:answer|question|evidence)\b|(?:oral evidence|transcript|minutes|hansard)(?:$| of | from )"
    r"|(?:first|second|third) reading(?: debate)?$|(?:divisions?|roll.call votes?) (?:on|of) |record of proceedings"
    r"|procedure file$|texts adopted|form (?:10-[KQ]|8-K|20-F)\b|\w*protokoll\b|(?:kleine|große) anfrage"
    r"|drucksache \d|procès-verbal|compte rendu|question écrite|notulen|handelingen|kamervragen"
    r"|acta de la sesión|diario de sesiones",
    "data": r".*\bstatistical (?:release|bulletin)\b|(?:data ?set|datensatz|jeu de données)$",
    "report": r"(?:(?:the|final|interim|annual|statutory|independent|regulatory) )*(?:report|review|evaluation"
    r"|audit|impact assessment|consultation|guidance|guidelines|white paper|green paper)(?:$| (?:on|of|for|to) )"
    r"|(?:[\w'’,-]+ ){1,6}(?:report|survey|strategy)(?:,? (?:for )?\d{4}(?:[-/]\d+)?)?$|\w*bericht (?:über|zu[rm]?"
    r"|de[rs]|\d{4})|folgenabschätzung|leitlinien|rapport (?:annuel|sur|d)|étude d.impact|lignes directrices"
    r"|\w*verslag (?:over|van|\d{4})|evaluatie\b|informe (?:anual|sobre|del?)\b|memoria anual",
}
_TITLE = {form: words(pattern) for form, pattern in _TITLES.items()}
_STEPS: dict[Form, str] = {
    "bill": "bills?|gesetzentwuerfe|projets-de-loi|wetsvoorstellen|proyectos-de-ley",
    "act": r"acts?|legislation|laws?|statutes?|regulations|eli|legal-content|ukpga|uksi|cfr|uscode|treaties"
    r"|gesetze?|verordnungen|lois?|loda|jorf|wetten|wetgeving|bwbr\d+|leye?s?|legislacion|normativa",
    "judgment": "judge?ments?|rulings?|case-?law|urteile?|rechtsprechung|arrets?|jurisprudence|uitspra(?:ak|ken)"
    "|sentencias?|jurisprudencia",
    "record": "decisions?|enforcement|orders|filings?|edgar|dockets?|case-files?|registers?|records?|minutes"
    "|hansard|debates?|votes|divisions|hearings?(?:-[0-9-]+)?|transcripts?|written-(?:answers|questions)|doceo|procedure-file"
    "|entscheidungen|beschluesse|protokolle|drucksachen?|deliberations|comptes-rendus|besluiten|kamerstukken"
    "|handelingen|resoluciones|actas",
    "data": "data-?sets?|statistics|releases|bulletins|tables|methods|methodology|statistik(?:en)?|tabellen"
    "|statistiques|cijfers|estadisticas?",
    "report": "reports?(?:-\\d+)?|publications?|consultations?|guidance|guidelines|evaluations?|berichte"
    "|publikationen|rapports?|publicaties|rapporten|informes?|publicaciones",
    "paper": "abs|doi|preprints?|(?:working-)?papers",
}
_STEP = {form: re.compile(pattern) for form, pattern in _STEPS.items()}
_TYPES: dict[Form, re.Pattern[str]] = {
    "act": words(r"Legislation(?:Object)?"),
    "data": words(r"Dataset"),
    "report": words(r"Report"),
    "paper": words(
        r"(?:Medical)?ScholarlyArticle|research[ -]article|Original ?(?:Paper|Article)|Thesis|Preprint"
    ),
}


def title_sign(page: Page) -> Sign | None:
    """From the title, or else from the lines above the text, since a file's title is often a mere number."""
    for name in (page.title[:MAX_NAME_CHARS], *title_parts(page)[:2], *masthead(page)):
        for form, pattern in _TITLE.items():
            if pattern.match(name):
                return Sign(form, "title", f"it is titled like {NOUNS[form]} ({quoted(name)})")
    return None


def address_sign(url: str) -> Sign | None:
    """The last step names the page itself, and a page called "reports" is no report."""
    steps = segments(url)
    for step in steps if "?" in url else steps[:-1] + [s for s in steps[-1:] if s[-1].isdigit()]:
        for form, pattern in _STEP.items():
            if pattern.fullmatch(step):
                return Sign(form, "address", f"its address has {quoted(step)}")
    return None


def markup_sign(page: Page) -> Sign | None:
    for form, pattern in _TYPES.items():
        if name := next(filter(pattern.fullmatch, page.declared_types), None):
            return Sign(form, "markup", f"its markup gives its type as {name}")
    if page.canonical_url and not address_sign(page.final_url) and (sign := address_sign(page.canonical_url)):
        return Sign(sign.form, "markup", sign.says.replace("its address", "its canonical address"))
    return None
