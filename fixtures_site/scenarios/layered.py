"""Pages whose markup is not what a person sees: shadow roots, frames, hidden text and folded text."""

from fixtures_site.scenarios.scripted import LATE, OPENING, page
from fixtures_site.server import Request, Response, Routes

CLOSING = "The next survey is due before the spring tides."


def _around(middle: str, script: str = "", head: str = "", after: str = "") -> str:
    return page(script, f"<p>{OPENING}</p>{middle}<p>{CLOSING}</p>", head, after)


def _framing(request: Request) -> str:
    return _around(f'<iframe src="{request.query["src"]}" width="600" height="300"></iframe>')


def _line(name: str) -> str:
    return f"The pilots were told about the {name} buoy in the outer channel."


HIDDEN = {
    "undisplayed": "display: none",
    "invisible": "visibility: hidden",
    "transparent": "opacity: 0",
    "flattened": "height: 0; overflow: hidden",
    "minute": "font-size: 0",
    "distant": "position: absolute; left: -9999px",
    "indented": "text-indent: -9999px",
    "clipped": "position: absolute; clip: rect(0, 0, 0, 0)",
    "white": "color: #fff",
    "camouflaged": "color: #246; background: #246",
    "inkless": "color: transparent",
}
"""A class name, and the style that hides a paragraph which holds that name."""

FOLDED = {
    "detailed": "<details><summary>Notices</summary><p>{}</p></details>",
    "findable": '<div hidden="until-found"><p>{}</p></div>',
    "controlled": '<button aria-controls="c">Notices</button><div id="c" hidden><p>{}</p></div>',
    "tabbed": '<div role="tabpanel" style="display: none"><p>{}</p></div>',
    "pleated": '<div class="accordion-body" style="max-height: 0; overflow: hidden"><p>{}</p></div>',
    "fading": '<p style="opacity: 0; transition: opacity 1s">{}</p>',
    "responsive": '<p class="hidden" style="display: block">{}</p>',
    "reversed": '<div style="background: #000"><p style="color: #fff">{}</p></div>',
    "pictured": '<div style="position: relative"><div style="position: absolute; inset: 0; background: #000"></div>'
    '<p style="color: #fff">{}</p></div>',
    "exempted": '<div style="visibility: hidden"><p style="visibility: visible">{}</p></div>',
}
"""A name, and markup in which a person can see or open a paragraph that holds that name."""

_SHADOWS = """
const outer = document.querySelector("x-outer").attachShadow({ mode: "open" });
outer.innerHTML = "<x-inner><slot name='b'></slot></x-inner><slot name='a'>Unused fallback.</slot>";
outer.firstChild.attachShadow({ mode: "open" }).innerHTML = "<p>The first buoy is red.</p><slot></slot>";
"""
_SLOTTED = '<p slot="a">The third buoy is blue.</p><p slot="b">The second buoy is green.</p><p>Unslotted.</p>'
_PITCH = "<p>Buy a yacht today, at a price that will never be offered again.</p>"

ROUTES: Routes = {
    "/robots.txt": Response("User-agent: *\nDisallow: /private", content_type="text/plain"),
    "/shadow-roots": _around(f"<x-outer>{_SLOTTED}</x-outer>", _SHADOWS),
    "/framing": _framing,
    "/inner/page": page(
        "sleep(300).then(() => write(LATE))", '<p>It has <a href="annex">an annex</a> of charts.</p>'
    ),
    "/private": page(main=f"<p>{LATE}</p>"),
    "/to-private": Response(status=302, headers={"Location": "/private"}),
    "/srcdoc": _around(f'<iframe srcdoc="<p>{LATE}</p>"></iframe>'),
    "/frameset": '<title>Port</title><frameset cols="20%,80%">'
    '<frame src="/contents"><frame src="/inner/page"></frameset>',
    "/contents": '<a href="/charts">Charts</a>',
    "/advertising": _around(
        '<iframe src="/pitch" width="300" height="250"></iframe>'
        '<div class="ad-slot"><iframe src="/pitch"></iframe></div>'
        '<iframe title="Advertisement" src="/pitch"></iframe><iframe src="/pitch" width="1" height="1"></iframe>'
    ),
    "/pitch": _PITCH,
    "/hidden": _around(
        "".join(f'<p class="{name}">{_line(name)}</p>' for name in HIDDEN)
        + '<a class="distant" href="/trap">Trap</a>',
        head='<link rel="stylesheet" href="/hidden.css">',
    ),
    "/hidden.css": Response(
        "".join(f".{name} {{ {style} }}" for name, style in HIDDEN.items()), content_type="text/css"
    ),
    "/folded": _around(
        "".join(markup.format(_line(name)) for name, markup in FOLDED.items()),
        after='<nav><ul><li>Port<ul style="display: none"><li><a href="/tariffs">Tariffs</a></ul></ul></nav>',
    ),
}
