"""The site of the speed benchmarks: static articles, articles that React draws, and ones that a timer fills."""

import json
import random
import subprocess
import tarfile
from pathlib import Path

from wordfreq import top_n_list

from fixtures_site.server import Request, Response

HOSTS = tuple(f"site{n}.localhost" for n in range(8))
KINDS = ("static", "react", "static", "timer", "static", "react")
PARAGRAPHS = 12
TIMER_MS = 1500
REACT_VERSION = "18.3.1"

_TOOLS = Path(__file__).parent.parent / ".tools"
_MENU = "".join(f'<li><a href="/topic/{n}">Topic number {n}</a></li>' for n in range(40))
_STYLE = "body { font: 16px/1.5 serif; margin: 0 } main { max-width: 40em; margin: auto } nav li { display: inline }"
_COUNTER = "navigator.sendBeacon('/count', location.pathname)"
_APP = """
const { createElement: h, useEffect, useState } = React;
function Article() {
  const [paragraphs, show] = useState(null);
  useEffect(() => { fetch("/api" + location.pathname).then((reply) => reply.json()).then(show) }, []);
  return paragraphs ? paragraphs.map((text, key) => h("p", { key }, text)) : h("p", null, "Loading...");
}
ReactDOM.createRoot(document.getElementById("text")).render(h(Article));
"""


def paragraphs(path: str) -> list[str]:
    """About 900 words that no other page has in this order."""
    words, vocabulary = random.Random(path), top_n_list("en", 3000)
    pool = [word for word in vocabulary[200:] if word.isalpha()]

    def sentence() -> str:
        joints = ("The", "of the", "was", "in a", "and the", "for")
        return " ".join(f"{joint} {words.choice(pool)}" for joint in joints) + "."

    return [" ".join(sentence() for _ in range(5)) for _ in range(PARAGRAPHS)]


def paths(pages: int) -> list[tuple[str, str]]:
    """Hosts and paths. Every host has pages of every kind."""
    return [
        (HOSTS[n % len(HOSTS)], f"/{KINDS[sum(divmod(n, len(HOSTS))) % len(KINDS)]}/{n}")
        for n in range(pages)
    ]


class SpeedSite:
    def __init__(self, pages: int) -> None:
        scripts = {name: _library(name) for name in ("react", "react-dom")} | {
            "app": _APP,
            "counter": _COUNTER,
        }
        lasting = {"Cache-Control": "max-age=3600"}
        self._replies = {
            f"/{name}.js": Response(code, content_type="text/javascript", headers=lasting)
            for name, code in scripts.items()
        }
        self._replies["/site.css"] = Response(_STYLE, content_type="text/css", headers=lasting)
        self._replies["/count"] = Response(status=204)
        for _, path in paths(pages):
            text = paragraphs(path)
            self._replies[path] = Response(_page(path, text))
            self._replies[f"/api{path}"] = Response(json.dumps(text), content_type="application/json")

    def __call__(self, request: Request) -> Response:
        return self._replies.get(request.path, Response("Not found", status=404))


def _page(path: str, text: list[str]) -> str:
    html, scripts = "".join(f"<p>{paragraph}</p>" for paragraph in text), ""
    if path.startswith("/react"):
        html, scripts = "", "".join(f'<script src="/{n}.js"></script>' for n in ("react", "react-dom", "app"))
    elif path.startswith("/timer"):
        fill = f"document.getElementById('text').innerHTML = {json.dumps(html)}"
        html, scripts = "", f"<script>setTimeout(() => {{ {fill} }}, {TIMER_MS})</script>"
    title = f"Report {path.rpartition('/')[2]}"
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title><link rel="stylesheet" href="/site.css">'
        f'<script async src="/counter.js"></script></head><body><nav><ul>{_MENU}</ul></nav>'
        f'<main><h1>{title}</h1><div id="text">{html}</div></main><footer>About this site</footer>{scripts}'
    )


def _library(name: str) -> str:
    """React's production build, fetched once with npm."""
    archive = _TOOLS / f"{name}-{REACT_VERSION}.tgz"
    if not archive.exists():
        _TOOLS.mkdir(exist_ok=True)
        subprocess.run(
            ["npm", "pack", f"{name}@{REACT_VERSION}"], cwd=_TOOLS, check=True, capture_output=True
        )
    with tarfile.open(archive) as files:
        file = files.extractfile(f"package/umd/{name}.production.min.js")
        assert file
        return file.read().decode()
