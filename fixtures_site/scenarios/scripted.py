"""Pages whose text arrives late, by every road that a script has, and pages that move on to another."""

import time
from collections.abc import Callable, Iterator

from fixtures_site.server import Request, Response, Routes

OPENING = (
    "The harbour authority dredges the inner channel twice a year, and reports the volume of silt to the "
    "assembly. The cost is shared between the port, the ferry company and the three fishing cooperatives."
)
LATE = "The survey found that the channel had lost two metres of depth."
_HELPERS = f"""
const LATE = "{LATE}";
const main = document.querySelector("main");
const write = (text, to = main) => {{ to.appendChild(document.createElement("p")).textContent = text }};
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const get = (path) => fetch(path).then((reply) => reply.text());
"""
_MENU = "<nav>" + "".join(f'<a href="/topic/{n}">Harbour topic {n}</a> ' for n in range(60)) + "</nav>"


def page(script: str = "", main: str = f"<p>{OPENING}</p>", head: str = "", after: str = "") -> str:
    """An article. Its script may use `LATE`, `main`, `write`, `sleep` and `get`."""
    code = f"<script>{_HELPERS}{script}</script>" if script else ""
    return (
        f'<!doctype html><html lang="en"><head><title>Dredging</title>{head}</head>'
        f"<body><main><h1>Dredging</h1>{main}</main>{after}{code}</body></html>"
    )


def slow(seconds: float, body: str, content_type: str = "text/plain") -> Callable[[Request], Response]:
    def answer(_: Request) -> Response:
        time.sleep(seconds)
        return Response(body, content_type=content_type)

    return answer


def _drip(first: bytes = b" ") -> Iterator[bytes]:
    time.sleep(0.5)
    yield first
    while True:
        time.sleep(0.2)
        yield b"\n"


def _interstitial(status: int, body: str, cookie_header: bool = False) -> Callable[[Request], Response]:
    """Stands before the article until the visitor has the cookie that is named after the path."""

    def answer(request: Request) -> Response:
        cookie = f"{request.path[1:]}=1"
        if cookie in request.headers.get("cookie", ""):
            return Response(page(main=f"<p>{LATE}</p>"))
        headers = {"Set-Cookie": cookie} if cookie_header else {}
        return Response(f"<!doctype html><p>One moment.</p>{body}", status, headers=headers)

    return answer


def _reload_after(ms: int) -> str:
    code = "document.cookie = location.pathname.slice(1) + '=1'; location.reload()"
    return f"<script>setTimeout(() => {{ {code} }}, {ms})</script>"


_SCRIPT = "text/javascript"
_ARTICLE = f"<p>{LATE}</p>"
_ON_LOAD = "addEventListener('load', () => write(LATE))"

ARRIVALS: Routes = {
    "/timer": page("setTimeout(write, 1500, LATE)", main=""),
    "/slow-fetch": page("get('/data/slow').then(write)", main=""),
    "/added-paragraph": page("setTimeout(write, 300, LATE)"),
    "/chained-timers": page(
        "(async () => { for (const _ of 'abcd') await sleep(100); await sleep(200); write(LATE) })()"
    ),
    "/chained-fetches": page(
        "get('/data/quick?1').then(() => sleep(200)).then(() => get('/data/quick')).then(write)"
    ),
    "/typing": page(
        "write(''); const words = LATE.split(' '); const id = setInterval(() => "
        "words.length ? main.lastChild.append(words.shift() + ' ') : clearInterval(id), 150)"
    ),
    "/typing-before-parsed": page(
        "write(''); const parts = LATE.split(/(?= that)/); const id = setInterval(() => "
        "parts.length ? main.lastChild.append(parts.shift()) : clearInterval(id), 1000)",
    )
    + '<script src="/data/parser-blocking.js"></script>',
    "/animation-frames": page(
        "let n = 30; const tick = () => n-- ? requestAnimationFrame(tick) : write(LATE); tick()"
    ),
    "/sliced-work": page(
        "const { port1, port2 } = new MessageChannel(); let n = 20; port1.onmessage = () => { "
        "for (const end = Date.now() + 25; Date.now() < end; ); n-- ? port2.postMessage(0) : write(LATE) }; "
        "port2.postMessage(0)"
    ),
    "/xhr": page(
        "const x = new XMLHttpRequest(); x.open('GET', '/data/quick'); x.onload = () => write(x.response); x.send()"
    ),
    "/dynamic-import": page("import('/data/module.js').then((module) => write(module.default))"),
    "/late-script-tag": page(
        "sleep(200).then(() => { document.head.appendChild(document.createElement('script')).src = '/data/late.js' })"
    ),
    "/event-source": page("new EventSource('/data/events').onmessage = (event) => write(event.data)"),
    "/worker": page("new Worker('/data/worker.js').onmessage = (event) => write(event.data)"),
    "/load-held-by-image": page(_ON_LOAD, after='<img src="/data/endless">'),
    "/load-held-by-script": page(_ON_LOAD, after='<script async src="/data/endless?script"></script>'),
    "/load-held-by-frame": page(_ON_LOAD, after='<iframe hidden src="/data/endless?frame"></iframe>'),
    "/loading-shell": page(
        "sleep(4500).then(() => { main.lastChild.remove(); write(LATE) })",
        main="<p>Loading...</p>",
        after=_MENU,
    ),
    "/long-poll": page("get('/data/endless?poll')", main=f"<p>{OPENING}</p>{_ARTICLE}"),
    "/beacon": page(
        "const beat = () => get('/beat?' + Math.random()).then(() => sleep(50)).then(beat); beat()", _ARTICLE
    ),
    "/clock": page("write(''); setInterval(() => { main.lastChild.textContent = Date.now() }, 50)", _ARTICLE),
    "/scripts-forbidden": Response(
        page("setTimeout(write, 100, 'Never')", _ARTICLE),
        headers={"Content-Security-Policy": "default-src 'none'"},
    ),
    "/sandboxed": Response(
        page("write('Never')", f"<noscript>{_ARTICLE}</noscript>"),
        headers={"Content-Security-Policy": "sandbox"},
    ),
    "/redefined-built-ins": page(
        "setTimeout(write, 300, LATE); JSON.stringify = Array.from = window.eval = performance.now = () => 0;"
        "window.Map = window.getComputedStyle = window.CustomEvent = String.prototype.toWellFormed = null;"
        "Object.defineProperty(Element.prototype, 'outerHTML', { get() { throw Error() } })"
    ),
    "/document-write": page(f"sleep(100).then(() => {{ document.write('{_ARTICLE}'); document.close() }})"),
    "/xhtml": Response(
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="/none"/></head>'
        f"<body><p id='a'/><script><![CDATA[ if (1 < 2) a.append('{LATE}') ]]></script></body></html>",
        content_type="application/xhtml+xml",
    ),
    "/interstitial-202": _interstitial(202, _reload_after(300)),
    "/interstitial-403": _interstitial(403, _reload_after(0)),
    "/interstitial-503": _interstitial(503, _reload_after(4000)),
    "/interstitial-refresh": _interstitial(
        202, '<meta http-equiv="refresh" content="1">', cookie_header=True
    ),
    "/refresh-header": Response("<p>Moved.</p>", headers={"Refresh": "1; url=/clock"}),
}
"""Each of these ends up showing `LATE`."""

ROUTES: Routes = {
    **ARRIVALS,
    "/data/slow": slow(2.5, LATE),
    "/data/quick": slow(0.4, LATE),
    "/data/module.js": slow(0.8, f"export default '{LATE}'", _SCRIPT),
    "/data/late.js": slow(0.8, "write(LATE)", _SCRIPT),
    "/data/parser-blocking.js": slow(1.3, ";", _SCRIPT),
    "/data/worker.js": Response(f"setTimeout(() => postMessage('{LATE}'), 600)", content_type=_SCRIPT),
    "/data/endless": lambda _: Response(_drip(), content_type=_SCRIPT),
    "/data/events": lambda _: Response(_drip(f"data: {LATE}\n\n".encode()), content_type="text/event-stream"),
    "/legacy-script": Response(
        page(head='<meta charset="windows-1251">', after='<script src="/data/legacy.js"></script>'),
        content_type="text/html",
    ),
    "/data/legacy.js": Response(
        "document.querySelector('p').append(' Канал обмелел.')".encode("cp1251"), content_type=_SCRIPT
    ),
    "/never-parsed": page(after='<script src="/data/endless?blocking"></script>'),
    "/always-loading": page("0", main="<p>Loading...</p>", after=_MENU),
    "/too-deep": page(
        "let at = main; for (let n = 0; n < 20000; n++) at = at.appendChild(new Image()); main.hidden = true"
    ),
    "/hash-routes": page(
        "write(`This is the record at ${location.hash}.`)",
        f'<p>{OPENING} See <a href="#/doc/1">one</a>, <a href="#!/doc/2">two</a> and <a href="#notes">notes</a>.</p>',
    ),
    "/base": page(main=f'<p>{OPENING} <a href="../b/annex">Annex</a></p>', head='<base href="/new/a/">'),
    "/new/a/page": page(main=f'<p>{OPENING} <a href="../b/annex">Annex</a></p>'),
    "/moved": Response(status=302, headers={"Location": "/new/a/page"}),
    "/moved-to-host": lambda request: Response(status=302, headers={"Location": request.query["to"]}),
    "/script-to-file": page("sleep(200).then(() => { location = '/download' })", main=""),
    "/refresh-to-file": page(main="", head='<meta http-equiv="refresh" content="0; url=/download">'),
}
"""The two that lead to a file expect one at /download."""
