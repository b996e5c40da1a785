"""The scripts that run inside pages."""

from functools import cache
from importlib.resources import files

_READER_PARTS = ("dom", "settle", "consent", "lists", "visible", "snapshot", "read")


@cache
def script(name: str) -> str:
    return files(__name__).joinpath(f"{name}.js").read_text(encoding="utf-8")


@cache
def reader() -> str:
    """An expression for read.js's `step`, set up once per document. Its parts share one scope."""
    parts = "\n".join(map(script, _READER_PARTS))
    return f"(globalThis.citecrawlStep ??= (() => {{\n{parts}\nreturn step;\n}})())"
