"""A table with spans, a numbered act, and legacy encodings declared in the header, the page or nowhere."""

from fixtures_site.server import Response, Routes

TEXTS = {
    "shift_jis": "水道局は月曜日、新しい料金をすべての世帯に課すと発表しました。農家は反対しています。",
    "gbk": "水务局星期一宣布，将向山谷中的所有家庭征收新的费用。农民们表示反对，因为他们已经自己打了井。",
    "windows-1251": "Водное управление объявило в понедельник, что новый сбор будет взиматься со всех семей.",
    "windows-1252": "L’agence a déclaré que la taxe coûtera 12 € à chaque ménage dès l’été, près de la rivière.",
}
PLACES = ("header", "page", "nowhere")


def _encoded(encoding: str, place: str) -> Response:
    tag = f'<meta charset="{encoding}">' * (place == "page")
    body = f"<!doctype html><head>{tag}</head><body><p>{TEXTS[encoding]}</p></body>".encode(encoding)
    return Response(body, content_type="text/html" + f"; charset={encoding}" * (place == "header"))


ROUTES: Routes = {
    **{f"/{encoding}/{place}": _encoded(encoding, place) for encoding in TEXTS for place in PLACES},
    "/table": (
        "<table><tr><th rowspan=2>Area<th colspan=2>Levy<tr><th>2024<th>2025"
        "<tr><th scope=row>North<td><td>12<tr><th scope=row>South<td colspan=2>9</table>"
    ),
    "/numbered-act": (
        "<h2>Article 5</h2><ol start=3><li><p>These are banned:</p>"
        "<ol type=a><li>leaks;<li>waste.</ol><li>Fines apply.</ol>"
    ),
}
