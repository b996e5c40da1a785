"""Says how to get an optional part that is not installed."""

from importlib.util import find_spec

from crawler.errors import CitecrawlError

_MODULES = {"nli": ("torch", "transformers"), "semantic": ("onnxruntime", "tokenizers", "huggingface_hub")}


def installed(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def require(extra: str, setting: str) -> None:
    """`setting` is the one that asks for the extra, such as "CITECRAWL_STANCE=nli"."""
    if not installed(extra):
        raise CitecrawlError(
            f"{setting} needs the `{extra}` extra; in a clone run `make extras`, "
            f'or install citecrawl again as ".[{extra}]".'
        )
