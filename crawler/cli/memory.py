"""Commands on memory and history."""

import sys
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.output import AsJson, show, show_json, tell
from crawler.cli.session import stored
from crawler.errors import UsageError

if TYPE_CHECKING:
    from crawler.research.memory import EntryJson
    from crawler.store.folder import Store

PREVIEW_CHARACTERS = 400
MAX_LISTED = 10**9

Key = Annotated[str, typer.Argument(metavar="KEY", help="The entry's name.")]
AnyTag = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Only entries with this tag. Repeat for any of several."),
]
Limit = Annotated[int, typer.Option(min=1, max=MAX_LISTED, metavar="N", help="How many at most.")]
Full = Annotated[bool, typer.Option("--full", help="Print long values whole.")]

commands = typer.Typer()
memory = typer.Typer(help="Keep notes and find them again.", no_args_is_help=True)
commands.add_typer(memory, name="memory")


@memory.command()
def save(
    key: Key,
    value: Annotated[
        str, typer.Argument(metavar="VALUE", help="The text to keep, or - to read it from stdin.")
    ],
    tag: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="A label. Repeatable.")
    ] = None,
    source: Annotated[str | None, typer.Option(help="Where it comes from, such as a URL.")] = None,
    as_json: AsJson = False,
) -> None:
    """Save a note. It replaces an entry with the same key."""
    from crawler.research.memory import remember, saved_sentence

    text = _stdin() if value == "-" else value
    with stored() as store:
        saved = remember(store, key, text, tag or (), source)
    _warn(saved.limitations)
    if as_json:
        show_json(saved)
    else:
        show(saved_sentence(saved))


@memory.command()
def search(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="Plain words; typing errors are allowed for.")
    ],
    tag: AnyTag = None,
    limit: Limit = 10,
    full: Full = False,
    as_json: AsJson = False,
) -> None:
    """Search memory, best match first."""
    from crawler import settings
    from crawler.research.memory import recall

    embedder = None
    if (chosen := settings.load()).semantic:
        from crawler.neural.embeddings import embedder_for

        embedder = embedder_for(chosen)
    with stored() as store:
        found = recall(store, query, tag or (), limit, embedder)
    _warn(found.limitations)
    if as_json:
        show_json(found)
    elif found.results:
        _print(found.results, full)
    else:
        tell("Nothing matches. `citecrawl memory list` shows what is stored.")


@memory.command("list")
def list_entries(tag: AnyTag = None, limit: Limit = 50, full: Full = False, as_json: AsJson = False) -> None:
    """List the entries, newest first."""
    from crawler.research.memory import entry_json

    with stored() as store:
        _import(store)
        entries = [entry_json(entry) for entry in store.memory.newest(limit, tag or ())]
        total = store.memory.count(tag or ())
    if as_json:
        show_json(entries)
    elif entries:
        _print(entries, full)
    else:
        tell("No entry has such a tag." if tag else 'Memory is empty. Try: citecrawl memory save KEY "text"')
    _say_if_more(len(entries), total)


@memory.command()
def delete(
    key: Key,
    entry_id: Annotated[int | None, typer.Option("--id", help="Which one, of several with this key.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every entry with this key.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete an entry."""
    with stored() as store:
        _import(store)
        gone = store.memory.delete(key, entry_id, every)
    if as_json:
        show_json({"key": gone[0].key, "deleted": len(gone)})
    else:
        show(f'Deleted "{gone[0].key}"' + (f" ({len(gone)} entries)." if len(gone) > 1 else "."))


@commands.command()
def history(limit: Limit = 100, as_json: AsJson = False) -> None:
    """List the latest actions, newest first."""
    with stored() as store:
        _import(store)
        actions, total = store.history.newest(limit), store.history.count()
    if as_json:
        show_json([asdict(action) for action in actions])
    elif not actions:
        tell("The history is empty.")
    else:
        width = max(len(action.type) for action in actions)
        show(f"{'TIME (UTC)':16}  {'ACTION':{width}}  QUERY AND RESULT")
        for action in actions:
            what = " ".join(" -> ".join(filter(None, (action.query, action.summary))).split())
            show(f"{action.timestamp[:16].replace('T', ' ')}  {action.type:{width}}  {what}")
    _say_if_more(len(actions), total)


def _stdin() -> str:
    content = sys.stdin.buffer.read()
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").rstrip()
    except UnicodeDecodeError:
        raise UsageError("The text on stdin is not UTF-8; save it as UTF-8 and try again.") from None


def _import(store: "Store") -> None:
    from crawler.store.node_import import import_node_files

    _warn(import_node_files(store))


def _warn(limitations: Sequence[str]) -> None:
    for limitation in limitations:
        tell(limitation)


def _say_if_more(shown: int, total: int) -> None:
    if shown < total:
        tell(f"These are the newest {shown} of {total}; --limit shows more.")


def _print(entries: Sequence["EntryJson"], full: bool) -> None:
    from crawler.research.memory import details

    blocks = []
    for entry in entries:
        value = entry.value
        if not full and len(value) > PREVIEW_CHARACTERS:
            value = f"{value[:PREVIEW_CHARACTERS]}… (--full prints the rest)"
        blocks.append(f"{entry.key}\n" + textwrap.indent(f"{value}\n({details(entry)})", "    "))
    show("\n\n".join(blocks))
