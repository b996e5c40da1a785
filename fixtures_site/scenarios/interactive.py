"""Pages that want something of their reader: an answer about cookies, a scroll, a click."""

from html import escape

from fixtures_site.scenarios.scripted import LATE, OPENING, page, slow
from fixtures_site.server import Routes

NOTICE = "Our 214 partners store cookies on your device."
_OVERLAY = "position: fixed; inset: 20%; background: #eee"
# The article notes each button that was pressed. Only some answers let the text through.
_ANSWER = """
function answer(label) {
  write(`Pressed: ${label}.`);
  if (label === window.refused) return;
  document.querySelector("#box")?.remove();
  get("/data/article").then(write);
}
onmessage = (event) => answer(event.data);
"""
_ROW = "const row = (n) => `Vessel ${n} entered the harbour and paid its dues in full.`;"
_TALL = "<style>main p { height: 120px }</style>"
_BATCHES = f"""{_ROW}
let count = 0, busy = false;
const batch = () => {{ for (const _ of Array(10)) write(row(count++), rows) }};
const more = async (limit, path) => {{
  if (busy || count >= limit) return;
  busy = true; await get(path + "?" + count); batch(); busy = false;
  history.replaceState(null, "", "?from=" + count);
}};
const atEnd = (box) => box.scrollTop + box.clientHeight > box.scrollHeight - 50;
batch();
"""
_ROWS = '<div id="rows"></div>'
_VIRTUAL = f"""{_ROW}
const draw = () => {{
  const first = Math.floor(box.scrollTop / 40);
  rows.replaceChildren();
  for (let n = first; n < Math.min(first + 12, 80); n++) {{
    write(row(n), rows);
    rows.lastChild.style = `position: absolute; margin: 0; top: ${{n * 40}}px`;
  }}
}};
box.onscroll = draw; draw();
"""


def _buttons(*labels: str, call: str = "answer") -> str:
    return "".join(f"<button onclick=\"{call}(this.textContent, '*')\">{label}</button>" for label in labels)


def _dialog(*labels: str) -> str:
    return f'<div id="box" style="{_OVERLAY}"><p>{NOTICE}</p>{_buttons(*labels)}</div>'


def _asking(dialog: str, main: str = "", script: str = "") -> str:
    return page(_ANSWER + script, main, after=dialog)


_FRAMED = escape(f"<p>{NOTICE}</p>{_buttons('Accept all', 'Reject all', call='parent.postMessage')}")
_SHADOWED = f'<template shadowrootmode="open">{_dialog("Accept all", "Reject all")}</template>'

ROUTES: Routes = {
    "/data/article": slow(0.2, LATE),
    "/data/slow-batch": slow(0.7, ""),
    "/data/batch": "",
    "/consent": _asking(_dialog("Accept all", "Settings", "Reject all")),
    "/consent-german": _asking(_dialog("Alle akzeptieren", "Nur notwendige Cookies")),
    "/consent-french": _asking(_dialog("Tout accepter", "Continuer sans accepter →")),
    "/consent-japanese": _asking(_dialog("同意する", "拒否する")),
    "/consent-late": _asking(
        "",
        script=f"sleep(400).then(() => main.insertAdjacentHTML('afterend', `{_dialog('Decline')}`))",
    ),
    "/consent-in-shadow": _asking(f'<div id="box">{_SHADOWED}</div>'),
    "/consent-in-frame": _asking(f'<iframe id="box" style="{_OVERLAY}" srcdoc="{_FRAMED}"></iframe>'),
    "/consent-closable": _asking(_dialog("Accept", "×")),
    "/consent-or-nothing": _asking(_dialog("Accept", "Reject and subscribe")),
    "/consent-insisted": _asking(_dialog("Accept", "Reject"), script="window.refused = 'Reject'"),
    "/consent-needless": _asking(_dialog("Accept"), f"<p>{OPENING}</p>"),
    "/real-buttons": _asking(
        f'<div role="dialog" style="{_OVERLAY}">Get our letter on cookie law. <input type="email">'
        f"{_buttons('Subscribe', 'No thanks')}</div>",
        f"<form onsubmit='return false'><p>These terms cover cookies.</p>"
        f"{_buttons('I agree', 'Decline', 'Show more')}</form>",
    ),
    "/about-cookies": _asking(
        "",
        f'<section id="cookie-rules"><p>{OPENING}</p><p>A site must ask before it sets cookies.</p></section>',
    ),
    "/infinite-scroll": page(
        _BATCHES + "onscroll = () => atEnd(document.documentElement) && more(40, '/data/slow-batch')",
        _ROWS,
        _TALL,
    ),
    "/endless-scroll": page(
        _BATCHES + "onscroll = () => atEnd(document.documentElement) && more(1e9, '/data/batch')",
        _ROWS,
        _TALL,
    ),
    "/sentinel": page(
        _BATCHES
        + "new IntersectionObserver(([e]) => e.isIntersecting && more(40, '/data/batch')).observe(end)",
        f'{_ROWS}<div id="end"></div>',
        _TALL,
        '<footer style="height: 2000px"></footer>',
    ),
    "/inner-scroll": page(
        _BATCHES + "rows.addEventListener('scroll', () => atEnd(rows) && more(40, '/data/batch'))",
        '<div id="rows" style="height: 400px; overflow: auto"></div>',
        _TALL,
    ),
    "/load-more": page(
        _BATCHES, f"{_ROWS}<button onclick=\"more(40, '/data/batch')\">Load more results</button>"
    ),
    "/lazy-sections": page(
        _ROW + "document.querySelectorAll('section').forEach((part, n) => new IntersectionObserver(([e]) => "
        "e.isIntersecting && !part.firstChild && write(row(n), part)).observe(part))",
        '<section style="height: 1500px"></section>' * 6,
    ),
    "/virtual-list": page(
        _VIRTUAL,
        '<div id="box" style="height: 400px; overflow: auto">'
        '<div id="rows" style="height: 3200px; position: relative"></div></div>',
    ),
}
