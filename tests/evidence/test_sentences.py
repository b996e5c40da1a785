import random

import pytest

from crawler.text.sentences import sentence_spans


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Under Art. 5(2) the U.S. rate is 3.5%.", "It began on 4 March 2025."]),
        ("en", ["Sen. Leahy cited H.R. 3261 and Smith v. Jones.", "The answer was no.", "Then it ended."]),
        ("en", ["The task raises asyncio.CancelledError on GOV.UK.", "sum() is faster."]),
        ("en", ["The list is in Annex III.", "Providers keep it (see below. Or not) for a year."]),
        ("en", ['She said: "It is bad. Very bad."', "Nobody agreed."]),
        (
            "de",
            ["Am 4. März 2025 waren es 1.234,5 € gem. Art. 5 Abs. 2.", "Im 3. Quartal waren es 3 Mio. Euro."],
        ),
        ("de", ["Sie erlassen u. a. Regeln, die notwendig sind.", "Die Sanktionen müssen wirksam sein."]),
        ("fr", ["M. Dupont cite l’art. 5 du règlement.", "Il a dit : « Non. Jamais. »"]),
        ("nl", ["Volgens art. 5 betaalt o.a. de heer J. Jansen 3 mln. euro.", "Dat is veel."]),
        ("xx", ["One sentence here.", "Another there."]),
    ],
)
@pytest.mark.parametrize("gap", [" ", "\N{NO-BREAK SPACE}"])
def test_sentences_stay_whole(language, sentences, gap):
    text = gap.join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text, language)] == sentences


def test_japanese_is_cut_at_its_full_stops_but_not_inside_a_quotation():
    text = "😀政府は「だめだ。やめる」と述べた。3.5%増えた。"
    assert [text[a:b] for a, b in sentence_spans(text, "ja")] == [
        "😀政府は「だめだ。やめる」と述べた。",
        "3.5%増えた。",
    ]


def test_no_character_is_lost_or_repeated():
    chance = random.Random(1)
    pieces = ["Art.", " ", " ", "5", ".", "。", "(", ")", '"', "Word", "é", "😀", "?", "\u2009", "z. B.", "»"]
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=chance.randrange(25)))
        spans = sentence_spans(text, chance.choice(["en", "de", "fr", "ja", None]))
        assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
