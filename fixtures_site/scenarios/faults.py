"""Pages that hang, swell or crash the tab that shows them, and healthy ones to read beside them."""

import gzip
import time
import zlib
from collections.abc import Iterator
from functools import cache

from fixtures_site.server import Request, Response, Routes

SENTENCE = "The harbour is dredged twice a year, and the silt is taken out to sea."


def page(script: str = "", markup: str = "") -> str:
    return (
        '<!doctype html><html lang="en"><title>Dredging</title>'
        f"<main><h1>Dredging</h1><p>{SENTENCE}</p>{markup}</main><script>{script}</script></html>"
    )


@cache
def _packed_spaces() -> bytes:
    return gzip.compress(b" " * 100_000_000)


def _swelling_script(_: Request) -> Response:
    """It never ends, and unpacks to a thousand times what is sent."""

    def parts() -> Iterator[bytes]:
        packer = zlib.compressobj(wbits=31)
        yield packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
        more = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
        while True:
            yield more
            time.sleep(0.01)

    return Response(parts(), content_type="text/javascript", headers={"Content-Encoding": "gzip"})


def _dripping(_: Request) -> Response:
    def parts() -> Iterator[bytes]:
        while True:
            yield b"<p>More is to come.</p>"
            time.sleep(0.2)

    return Response(parts())


def _broken_off(_: Request) -> Response:
    return Response(iter([b"<p>The harb"]), headers={"Content-Length": "5000", "Connection": "close"})


FAULTS: Routes = {
    "/loop-before-load": page("for (;;);"),
    "/loop-after-load": page("onload = () => setTimeout(() => { for (;;); })"),
    "/loop-in-frame": page(markup='<iframe src="/loop-before-load" width="600" height="400"></iframe>'),
    "/loop-on-leaving": page("onpagehide = () => { for (;;); }"),
    "/loop-before-leaving": page("onbeforeunload = () => { for (;;); }"),
    "/loop-in-worker": page("new Worker(URL.createObjectURL(new Blob(['for (;;);'])))"),
    "/endless-arrays": page("const kept = []; for (;;) kept.push(new Array(1e6).fill(0.5))"),
    "/endless-buffers": page("const kept = []; for (;;) kept.push(new Uint8Array(1e7).fill(1))"),
    "/many-elements": page(markup=f"<div hidden>{'<i></i>' * 310_000}</div>"),
    "/long-text": page(
        "document.head.append(Object.assign(document.createElement('meta'), {content: 'a'.repeat(3e7)}))"
    ),
    "/swelling-resource": page(markup='<script src="/swelling.js"></script>'),
    "/swelling-body": lambda _: Response(_packed_spaces(), headers={"Content-Encoding": "gzip"}),
    "/dripping": _dripping,
    "/broken-off": _broken_off,
    "/redirect-loop": Response(status=302, headers={"Location": "/redirect-loop"}),
    "/server-error": Response("<h1>Internal error</h1>", status=500),
    "/gone": Response("<h1>Gone</h1>", status=410),
    "/damaged.pdf": Response(b"%PDF-1.7\n" + bytes(range(256)) * 40, content_type="application/pdf"),
}
ROUTES: Routes = {**FAULTS, "/swelling.js": _swelling_script, "/healthy": page()}
