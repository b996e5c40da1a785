"""Whether a sentence can be quoted alone: whole, in prose, not site furniture, and not leaning on another.

The word lists cover English, German, French, Dutch and Japanese. Other languages get the checks of form only.
"""

import regex

from crawler.text.tokens import language_code, words

MIN_WORDS = 6
MIN_UNSPACED_CHARS = 15

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_START = regex.compile(r"[\"'“‘„«「¿¡]?\s?(?:[\p{Lu}\p{Lo}\d€$£]|\p{Ll}[\w.]*(?:\(\)|\p{Lu}))")
_END = regex.compile(r"(?<![.…] ?)[.!。！।۔]\s?[\"'”’“»」)]?$")
_CODE = regex.compile(r">>>|[{}]|\w=\S| [=!]= | = |->|::|</?\w+>|https?://|\w@\w+\.\w| \| |¶")
_PAIRS = {"(": ")", "（": "）", "[": "]", "「": "」", "«": "»"}
_FURNITURE = regex.compile(
    r"\b(?:we use cookies|(?:site|website) uses cookies|accept (?:all )?cookies|all rights reserved"
    r"|click here|(?:our|the|this) newsletter|sign up (?:for|to)|subscribe (?:to our|now|today)|follow us"
    r"|contact us|enable javascript|javascript (?:is|must be) (?:required|disabled|enabled)|your browser"
    r"|read more|our privacy policy|for (?:more|further) (?:information|details)|for enquiries"
    r"|last (?:updated|modified)|share this|this (?:article|story) (?:was|first|has been)"
    r"|available (?:in full )?here|getty images|alle rechte vorbehalten|verwende[nt] cookies"
    r"|weitere informationen|klicken sie|unseren newsletter|tous droits réservés|utilis\w+ des cookies"
    r"|en savoir plus|cliquez|abonnez-vous|alle rechten voorbehouden|gebruik\w* cookies|lees (?:meer|ook)"
    r"|klik hier|meer informatie)\b|binding in its entirety|verbindend in al haar"
    r"|in allen ihren Teilen verbindlich|obligatoire dans tous ses|©|無断転載"
    r"|クリック|詳しくは|お問い合わせ|^(?:see|please"
    r"|read|find out|learn|download|visit|let['’]s|siehe|voir|zie|having regard|gezien|gestützt auf|vu"
    r"|done at|gedaan te|geschehen zu|fait à|(?:new|changed|deprecated) (?:in|since) version)\b"
    r"|^\W?(?:figure|fig\.|table|chart|photo|image|picture|source|credit|abbildung|tabelle|foto|bild|quelle"
    r"|tableau|figuur|tabel|bron|図|表|写真|出典)"
    r"\s?[\d.]*\s?[:：.–—]\s?\D|\b(?:the following|as follows|(?:shown"
    r"|described|listed|see|table|example|chart|figure) (?:above|below))\b|\(contributed by|\bOJ [LC] \d"
    r"|\bPB [LC] \d|\bABl\. [LC] \d|\bJO [LC] \d",
    regex.IGNORECASE,
)

_OPENERS = {
    "en": r"it|its|this|that|these|those|they|their|them|he|his|she|her|such|here|there(?! (?:is|are|w|ha))"
    r"|however|but|and|or|nor|yet|so|also|thus|hence|therefore|then|instead|moreover|furthermore|further,"
    r"|additionally|besides|nevertheless|nonetheless|meanwhile|otherwise|consequently|accordingly|similarly"
    r"|likewise|conversely|alternatively|finally|lastly|still|again|indeed|rather|both(?! \w+ and)|neither|none(?! of)"
    r"|either|another|others?|(?:first|second|third|next)(?:ly)?,|in (?:addition|contrast|particular|turn"
    r"|fact|short),|in other words|by (?:contrast|comparison)|for (?:example|instance)|as a result,|as such"
    r"|even so|if (?:so|not)|on the other hand|at the same time|since then|the (?:latter|former|same|rest"
    r"|others?|remainder)|yes|no,|to do so|doing so|(?:one|two|three|four|five|six|some|most|many|all|none"
    r"|each) (?:of (?:them|these|those)|\w+ed)|the (?:difference|change|gap|rise|fall|increase|decline|move|effect"
    r"|result|figure|sum|total|reason|answer|problem|idea|penalty|fine|decision|ruling|measure)s? (?:is|was|are"
    r"|were|has|had|have|will|would|may|came|comes|matters|dates|equals|means|follows|reflects|applies)",
    "de": r"er|sie|es(?! gibt)|ihre?[mnrs]?|seine?[mnrs]?|dies|diese[mnrs]?|jene[mnrs]?|solche[mnrs]?|deren"
    r"|dessen|das (?:ist|sind|war|wäre|hat|heißt|bedeutet|gilt|entspricht|zeigt|geht|liegt|teilte)|aber"
    r"|doch|und|oder|auch|da(?:bei|für|mit|her|zu|von|durch|nach|gegen|rüber|rum|rauf|ran|runter|raus|mals"
    r"|nn)|hier\w*|dort|jedoch|allerdings|außerdem|zudem|deshalb|deswegen|dennoch|trotzdem|somit|ferner"
    r"|denn|so|zugleich|demnach|ebenso",
    "fr": r"il(?! (?:y a|faut|convient|existe))|ils|elles?|ce|cet|cette|ces|cela|ceci|ça|c['’]\w+|celui"
    r"|celles?|ceux|son|sa|ses|leurs?|mais|et|ou|or|donc|ainsi|cependant|toutefois|néanmoins|pourtant"
    r"|en (?:outre|effet|revanche)|de (?:plus|même)|par (?:ailleurs|conséquent|exemple)|enfin|ensuite|puis"
    r"|aussi|une? telle?|de tel(?:le)?s",
    "nl": r"hij|zij|ze|hun|haar|zijn|dit|dat|deze|die|het (?:is|was|gaat|kan|moet|heeft|betreft)"
    r"|dergelijke?|zulke|daar\w*|hier\w*|maar|en|of|ook|toch|dus|echter|bovendien|verder|voorts|tevens"
    r"|derhalve|evenwel|niettemin|zo|bijvoorbeeld|anderzijds|tegelijkertijd|ten slotte|met name"
    r"|een dergelijke?",
}
# "This Regulation" is the source speaking of itself, which the citation resolves.
_ITSELF = (
    r"(?! (?:regulation|directive|act|bill|decision|order|verordnung|richtlinie|gesetz(?:es)?|verordening"
    r"|richtlijn|wet|year|month|week|jahr|année|jaar)\b)"
)
_POINTERS = {
    "en": r"this|these|such(?! as)|(?<=^(?:in|for|at|by|to|of|on|after|under|with) )(?:that|those)"
    r"|(?<=^(?:if|when|because|since|as|although|while|once|but|note that) )(?:it|they|he|she)|however"
    r"|therefore|(?<=\b(?:ago|today|now|year|\d{4}),? )(?:it|they|he|she)|(?<=^\w+ing |\bof )(?:it|them)",
    "de": r"diese[mnrs]?|dies|solche[mnrs]?|jedoch|daher|zudem|außerdem",
    "fr": r"ces?|cet|cette|toutefois|cependant|donc",
    "nl": r"deze|dit|dergelijke?|(?<=^(?:in|voor|bij|op|om|met|na) )(?:dat|die)|echter|daarom|derhalve",
}
_LEANS = {
    code: regex.compile(
        rf"^(?:{openers})(?:(?<=,)|(?![\w-])){_ITSELF}"
        rf"|^(?:[\w'’-]+,? ){{1,4}}(?:{_POINTERS[code]})\b{_ITSELF}",
        regex.IGNORECASE,
    )
    for code, openers in _OPENERS.items()
}
_LEANS["ja"] = regex.compile(
    r"^(?:こ(?:れ|の(?!法律)|う|ちら|こ)|そ[れのうこし]|あの|彼|しかし|だが|また|さらに|一方|ただ|なお|でも|つまり"
    r"|したがって|ところが|例えば|同(?:社|氏|省|庁|法|年|日|様|時)|前[項条]|当該)"
)
_NAMELESS_SPEAKER = regex.compile(
    r"\b(?:(?:he|she|they|it) (?:said|says|added|told|wrote)|sagte (?:er|sie)|a-t-(?:il|elle)|(?:zei"
    r"|zegt) (?:hij|zij|ze))\b"
)
_QUOTE_MARKS = "\"'“‘„«「 \u00a0"


def is_prose(sentence: str, language: str | None) -> bool:
    """Whether it is a whole statement, as against a fragment, question, caption, code or site furniture."""
    if not (_START.match(sentence) and _END.search(sentence)) or _CODE.search(sentence):
        return False
    if any(sentence.count(opener) != sentence.count(closer) for opener, closer in _PAIRS.items()):
        return False
    if sum(map(sentence.count, '"“”„')) % 2 or _FURNITURE.search(sentence):
        return False
    if len(_UNSPACED.findall(sentence)) * 3 > len(sentence):
        return len(sentence) >= MIN_UNSPACED_CHARS
    written = [word for word in words(sentence) if word[0].isalpha()]
    # Titles, names and bibliographies are mostly capitals. German prose has many too.
    most = 0.85 if language_code(language) == "de" else 0.65
    return len(written) >= MIN_WORDS and sum(word[0].isupper() for word in written) < most * len(written)


def leans_back(sentence: str, language: str | None) -> bool:
    """Whether it needs the sentence before it, as one that opens with "It" or "However" does."""
    opening = sentence.lstrip(_QUOTE_MARKS)
    if opening != sentence and _NAMELESS_SPEAKER.search(sentence):
        return True
    pattern = _LEANS.get(language_code(language))
    match = pattern.match(opening) if pattern else None
    # In capitals it is a name: IT, OR.
    return match is not None and not (len(match[0]) > 1 and match[0].isupper())
