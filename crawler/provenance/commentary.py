"""Signs that a page is news, opinion or a summary, whoever publishes it."""

import re
from urllib.parse import urlsplit

from crawler import urls
from crawler.model import Form, Page
from crawler.provenance.reading import Sign, masthead, quoted, segments, starts, title_parts, words

LABEL_LINES = 8

_LABELS: dict[Form, str] = {
    "news": r"(?:latest )?news(?: (?:story|stories|items?|articles?|and \w+|events))?|news ?(?:room|letters?)"
    r"|(?:press|news|media) ?(?:releases?|room|cent(?:re|er)|corner|office|statements?|notices?|advisory)"
    r"|press|announcements?|updates|stories|nachrichten|aktuelles|meldung(?:en)?|presse(?:mitteilung(?:en)?)?"
    r"|medienmitteilung(?:en)?|actualit[ée]s?|communiqu[ée]s?(?: de presse)?|nieuws(?:bericht(?:en)?)?"
    r"|persbericht(?:en)?|actueel|noticias?|actualidad|(?:(?:notas?|comunicados?|sala) ?de ?)?prensa|notizie"
    r"|comunicat[oi] stampa",
    "opinion": r"blogs?|blog posts?|weblogs?|posts|op eds?|editorials?|comment(?:ary|aries)?|column(?:s|ists)?"
    r"|viewpoints?|perspectives?|insights|letters? to the editor|book reviews?|speech(?:es)?|remarks|keynote"
    r"|interviews?|podcasts?|(?:our )?positions?|position (?:papers?|statements?)|meinung|kommentare?"
    r"|gastbeitrag|reden?|positionen|positionspapier|tribunes?|[ée]ditos?|éditorial|discours|chroniques?|opinie"
    r"|toespra(?:ak|ken)|standpunt(?:en)?|discursos?|columnas?|tribuna",
    "summary": r"(?:document|bill|legislative|plain language) summary(?: & status)?|summary|summaries"
    r"|(?:research |policy )?briefings?|policy briefs?|explainers?|fact ?sheets?|faqs?|q&a|at a glance|wiki"
    r"|questions and answers|think ?tank|legissum|zusammenfassung|kurz erklärt|en bref|samenvatting|resumen",
}
_LABEL = {form: words(pattern) for form, pattern in _LABELS.items()}
# These also head the first section of a report or a paper, or are part of its name.
_ONLY_IN_ADDRESS = words(
    r"summary|zusammenfassung|samenvatting|resumen|updates|positions?|perspectives?|insights|posts|press"
    r"|remarks|comment|stories|at a glance|en bref"
)
# A court's or a regulator's opinion is its ruling.
_OPINION = words(r"opinions?|opinión")
_HOST = words(r"(?:^|\.)(?:(blogs?)|news(?:room)?|presse?)\.(?=[^.]+\.)")
_FILE_LABEL = words(
    r"(?:^|[-_])((?:press|news|media)[-_]?release|document[-_]summary|speech(?=[-_]by))(?![a-z])"
)
_TYPES: dict[Form, re.Pattern[str]] = {
    "opinion": words(
        r"(?:Opinion|Analysis|Review)NewsArticle|(?:Live)?Blog(?:Posting)?|(?:SocialMedia|DiscussionForum)Posting"
        r"|Editorial|(?:Article-)?Comment(?:ary)?|Correspondence|Viewpoint|Book[- ]?Reviews?|Speech"
    ),
    "news": words(r"\w*NewsArticle|News(?:[ _-].*)?|Press[ _-]?Release"),
    "summary": words(r"FAQPage"),
}
_OPENS_TITLE: dict[Form, re.Pattern[str]] = {
    "opinion": words(
        r"(?:(?:keynote|opening) )?(?:speech|remarks|address) (?:by|at|to)\b|rede (?:von|des|der)\b|discours d"
        r"|toespraak\b|discurso de|.{0,50}['’]s (?:speech|remarks)\b"
    ),
    "summary": words(r"(?:a )?summary of the\b|bill summary\b"),
}
_FORMULAS: dict[Form, re.Pattern[str]] = {
    "news": words(r"for immediate release|notes? (?:to|for) editors|noot voor de redactie"),
    "opinion": words(
        r"\W?(?:check against delivery|es gilt das gesprochene wort|seul le prononcé fait foi"
        r"|alleen het gesproken woord)"
    ),
}
_HEADLINE = words(
    r"\b(?:welcomes|announces|launches|unveils|publishes|says?|urges|warns|calls (?:on|for)|responds|visits"
    r"|adopts|approves|passes|signs|backs|upholds|explained|what (?:I|we) learn\w*|need to know|guide to"
    r"|begrüßt|kündigt|beschließt|veröffentlicht|salue|annonce|publie|adopte|lanceert|kondigt|publiceert"
    r"|anuncia|aprueba|publica)\b|^(?:why|warum|pourquoi|waarom|por qué)\b"
)
_PERSON = re.compile(r"(?:[A-ZÀ-Þ][\w.'’-]* ){1,2}(?:(?:van|von|de|der|den) )*[A-ZÀ-Þ][\w'’-]+")
_BODY = words(r"\b(?:office|agency|commission|committee|council|ministry|department|court|authority|bank)\b")
_DATED_PATH = re.compile(r"/(?:19|20)\d\d/(?:\d\d|[a-z]{3})/(?:\d\d?/)?[^/]*[a-z]-[a-z]")


def commentary_sign(page: Page, gives_opinions: bool) -> Sign | None:
    """The page's own word that it is commentary. `gives_opinions` is for a body that rules by them."""
    for form, pattern in _TYPES.items():
        if name := next(filter(pattern.fullmatch, page.declared_types), None):
            return Sign(form, "markup", f"its markup gives its type as {name}")
    if sign := in_address(page.final_url, gives_opinions):
        return sign
    if page.canonical_url and (sign := in_address(page.canonical_url, gives_opinions)):
        return Sign(sign.form, "markup", sign.says.replace("its address", "its canonical address"))
    for label in (*title_parts(page), *masthead(page)[:LABEL_LINES]):
        if not _ONLY_IN_ADDRESS.fullmatch(label) and (labelled := _form_of(label, gives_opinions)):
            return Sign(labelled, "title", f"it is headed {quoted(label)}")
    for form, pattern in _OPENS_TITLE.items():
        if pattern.match(page.title):
            return Sign(form, "title", f"its title is {quoted(page.title)}")
    lines = starts(page)
    for form, pattern in _FORMULAS.items():
        if match := next(filter(None, map(pattern.match, lines[:LABEL_LINES] + lines[-30:])), None):
            return Sign(form, "wording", f"it has the line {quoted(match[0])}")
    return None


def in_address(url: str, gives_opinions: bool) -> Sign | None:
    if match := _HOST.search(urls.host(url)):
        return Sign(
            "opinion" if match[1] else "news", "address", f"its address has {quoted(match[0].strip('.'))}"
        )
    # From the end, since in /news/speeches/ the later step is the more exact.
    for step in reversed(segments(url)):
        label = re.sub(r"[-_]+", " ", re.sub(r"\.(?:html?|php|aspx?|pdf)$", "", step))
        named = _FILE_LABEL.search(step)
        if form := _form_of(re.sub(r"[-_]", " ", named[1]) if named else label, gives_opinions):
            return Sign(form, "address", f"its address has {quoted(named[1] if named else step)}")
    return None


def headline_sign(page: Page) -> Sign | None:
    """A title that tells of an event or explains, where a document's title names it."""
    match = _HEADLINE.search(page.title)
    return Sign("news", "title", f"its title reads as a headline ({quoted(match[0])})") if match else None


def article_sign(page: Page) -> Sign | None:
    """The look of a piece on a news site or a blog. A paper or an official's report can have it too."""
    author = (page.author or "").partition(";")[0]
    if not page.page_starts and _PERSON.fullmatch(author) and not _BODY.search(author):
        return Sign("news", "markup", f"it is a web article under a person's byline ({quoted(author)})")
    if not page.page_starts and _DATED_PATH.search(urlsplit(page.final_url).path):
        return Sign(
            "news", "address", "its address is a date and a headline, as a news item's or a post's is"
        )
    return None


def _form_of(label: str, gives_opinions: bool) -> Form | None:
    if _OPINION.fullmatch(label):
        return None if gives_opinions else "opinion"
    return next((form for form, pattern in _LABEL.items() if pattern.fullmatch(label)), None)
