"""What a site that is not on the list shows of its publisher. Anyone can write these, so none is proof."""

import re
from dataclasses import dataclass
from typing import Literal

from crawler import urls
from crawler.model import Page, Region
from crawler.provenance.publishers import BODIES, Body, Publishers
from crawler.provenance.reading import opening_lines, quoted, segments, words

MIN_MENU_WORDS = 3
MAX_NAME_WORDS = 9

# The first match counts: the "Association of Regulators" is no regulator, nor a "Press Agency" an agency.
_NAMES = {
    "gazette": r"official (?:journal|gazette)|government gazette|federal register|amtsblatt|\w*gesetzblatt"
    r"|journal officiel|publicatieblad|staatsblad|staatscourant|(?:boletín|diario) oficial",
    "journal": r"journal of|(?:law|economic|policy) (?:review|journal)|quarterly|annals of|proceedings of"
    r"|zeitschrift für|revue d\w*|tijdschrift voor|revista de|university press|\w*rxiv",
    "news outlet": r"news|times|post$|herald|tribune|courier|chronicle|daily|observer|telegraph|magazine"
    r"|press agency|broadcasting|\w*zeitung|\w*nachrichten|\w*anzeiger|tageblatt|quotidien|\w*krant|\w*dagblad"
    r"|\w*nieuws|diario|noticias|periódico",
    "blog": r"\w*blog",
    "encyclopedia": r"\w*p(?:a?e|é)dia|encyclop\w+|\w*lexikon|wiki",
    "interest group": r"association|(?:con)?federation of|alliance|coalition|campaign|friends of|watch"
    r"|chambers? of (?:commerce|trade)|trade union|\w*verband|fédération|syndicat|\w*vereniging|asociación",
    "think tank": r"think ?tank|denkfabrik|denktank|foundation|\w*stiftung|fondation|fundación",
    "statistics office": r"statistics|statistical|statisti(?:k\w*|sches|que|ek)|estadísticas?|census bureau",
    "central bank": r"(?:central|reserve) bank|(?:zentral|national)bank|ban(?:que|co) centrale?|centrale bank",
    "court": r"(?:supreme|high|constitutional|administrative|district|federal|appeals?) court|court of|tribunal"
    r"|\w*gericht(?:shof)?|cour (?:d\w*|suprême|constitutionnelle)|rechtbank|gerechtshof|hoge raad|corte suprema",
    "parliament": r"parliament|(?:national|legislative|general) assembly|legislature|senate|congress"
    r"|house of (?:commons|lords|representatives)|parl[ae]ment[os]?|(?:bundes|land)tag|assemblée nationale"
    r"|sénat|(?:eerste|tweede) kamer|staten-generaal|congreso|senado|asamblea (?:nacional|legislativa)",
    "intergovernmental": r"europ\w+ (?:[ck]ommissi(?:on|e)|union|unie)|(?:commission|union) européenne"
    r"|(?:comisión|unión) europea|united nations",
    "regulator": r"commission|authority|regulator|inspectorate|ombudsman|\w*behörde|\w*aufsicht|autorité"
    r"|autoriteit|inspectie|comisión|autoridad|superintendencia",
    "government": r"ministry|department (?:of|for)|government|treasury|cabinet office|(?:city|county) council"
    r"|audit office|(?:national|federal|environment|protection) agency|\w*ministerium|\w*regierung|bundesamt"
    r"|ministère|gouvernement|ministerie|rijksoverheid|gemeente|ministerio|gobierno|ayuntamiento",
}
_NAME_PATTERNS = {type_: words(rf"\b(?:{pattern})\b") for type_, pattern in _NAMES.items()}
_DECLARED = {
    "GovernmentOrganization": "government",
    "GovernmentOffice": "government",
    "Courthouse": "court",
    "NewsMediaOrganization": "news outlet",
    "NGO": "interest group",
    "PoliticalParty": "interest group",
    "WorkersUnion": "interest group",
    "Person": "blog",
}
_MENUS = {
    "news outlet": "sports?|opinion|obituaries|puzzles|crosswords?|classifieds|subscribe|entertainment|lifestyle"
    "|weather|celebrity|horoscopes|e-?paper|meinung|wetter|feuilleton|abo|météo|faits divers|s.abonner|opinie"
    "|abonneren|deportes|opinión|sucesos|suscríbete",
    "think tank": "donate|support us|fellows(?:hips)?|(?:our )?experts|our people|our funders|funding|podcasts?"
    "|briefings|spenden|faire un don|nos experts|doneer|doneren|dona|expertos",
    "interest group": "join(?: us)?|(?:our )?members|membership|become a member|(?:our )?positions|advocacy"
    "|campaigns|awards|mitglied werden|mitglieder|positionen|adhérer|adhérents|lid worden|leden|standpunten"
    "|asociados|socios|hazte socio",
    "parliament": "bills|acts|committees|debates|votes|sittings|plenary|hansard|written (?:answers|questions)"
    "|petitions|abgeordnete|ausschüsse|plenum|drucksachen|députés|commissions|séances?|scrutins|kamerleden"
    "|kamerstukken|commissies|debatten|diputados|comisiones|pleno|votaciones",
    "court": "the court|judges|justices|judgments|(?:hearing|cause) lists?|registry|court fees|das gericht"
    "|richter|entscheidungen|verhandlungstermine|la cour|arrêts|audiences|greffe|uitspraken|rechters|zittingen"
    "|griffie|el tribunal|sentencias|magistrados",
    "statistics office": "census|release calendar|classifications|surveys|methods|methodology|open data|zensus"
    "|methoden|erhebungen|recensement|enquêtes|nomenclatures|cijfers|publicatieplanning|censos?|encuestas"
    "|metodología|clasificaciones",
    "regulator": "decisions|consultations|enforcement|licen[cs]es|licensing|public register|complaints|beschlüsse"
    "|konsultationen|aufsicht|décisions|sanctions|agréments|besluiten|toezicht|vergunningen|consultaties"
    "|resoluciones|sanciones|consultas públicas",
    "government": "ministers|freedom of information|procurement|agencies|departments|ministerium|minister(?:in)?"
    "|geschäftsbereich|informationsfreiheit|le ministère|ministres?|marchés publics|ministeries|bewindspersonen"
    "|woo-verzoeken|el ministerio|sede electrónica|contratación",
    "journal": "current issue|(?:for|instructions for) authors|author guidelines|editorial board|peer review"
    "|submit(?: a)? (?:manuscript|paper)|aims (?:and|&) scope|aktuelles heft|für autoren|comité de rédaction"
    "|numéros|voor auteurs|número actual|comité editorial|envíos",
}
_MENU_PATTERNS = {type_: words(pattern) for type_, pattern in _MENUS.items()}
_ADDRESSEE = words(r"\b(?:to|on|by|an|zum|zur|sur|à|aan|over|al|sobre|response|submission|universit\w+)\b")


@dataclass(frozen=True, slots=True)
class Claim:
    type: str
    place: Literal["name", "menu"]
    says: str

    @property
    def body(self) -> Body:
        return BODIES[self.type]


def claims_of(page: Page, publishers: Publishers) -> list[Claim]:
    """At most one from what it calls its publisher, and one from its menu."""
    return [claim for claim in (_stated(page, publishers), _menu(page)) if claim]


def _stated(page: Page, publishers: Publishers) -> Claim | None:
    claims = []
    if page.canonical_url and (home := publishers.find(page.canonical_url)):
        host = urls.host(page.canonical_url).removeprefix("www.")
        says = f"it gives its own address as {host}, the site of {home.body.one}"
        claims.append(Claim(home.type, "name", says))
    name, how = _name(page)
    if name and (type_ := _type_of(name)):
        claims.append(Claim(type_, "name", f"{how} {quoted(name)}, which reads as {BODIES[type_].one}"))
    if type_ := _DECLARED.get(page.publisher_type or ""):
        claims.append(Claim(type_, "name", f"its markup gives its publisher's type as {page.publisher_type}"))
    return min(claims, key=lambda claim: claim.body.role != "commentary", default=None)


def _name(page: Page) -> tuple[str | None, str]:
    if page.publisher:
        return page.publisher, "it names its publisher as"
    origin = urls.origin(page.final_url)
    home = (link.text for link in page.links if urls.origin(link.url) == origin and not segments(link.url))
    if name := next(filter(_type_of, home), None):
        return name, "the link to its home page says"
    lines = opening_lines(page)
    # A letterhead is in capitals, or is the first thing in a file. Further down, a body is only spoken of.
    heads = (
        cell
        for i, line in enumerate(lines)
        for cell in line.split(" | ")
        if (cell.isupper() or (i < 2 and (page.page_starts or " | " in line)))
        and cell != page.title
        and len(cell.split()) <= MAX_NAME_WORDS
        and not _ADDRESSEE.search(cell)
    )
    academic = any(re.search("(?i)universit", line) for line in lines)
    return None if academic else next(filter(_type_of, heads), None), "it is headed"


def _type_of(name: str) -> str | None:
    return next((type_ for type_, pattern in _NAME_PATTERNS.items() if pattern.search(name)), None)


def _menu(page: Page) -> Claim | None:
    host = urls.host(page.final_url)
    around = (link for link in page.links if link.region is not Region.MAIN and urls.host(link.url) == host)
    items = list(dict.fromkeys(link.text for link in around))
    found = {type_: list(filter(pattern.fullmatch, items)) for type_, pattern in _MENU_PATTERNS.items()}
    type_ = max(found, key=lambda type_: len(found[type_]))
    if len(found[type_]) < MIN_MENU_WORDS:
        return None
    shown = ", ".join(found[type_][:MIN_MENU_WORDS])
    return Claim(type_, "menu", f"its menu ({shown}) is that of {BODIES[type_].one}")
