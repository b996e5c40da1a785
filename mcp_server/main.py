"""The `citecrawl-mcp` command."""

import argparse

from crawler import __version__


def main() -> None:
    parser = argparse.ArgumentParser(prog="citecrawl-mcp", description="citecrawl's MCP server, on stdio.")
    parser.add_argument("--version", action="version", version=f"citecrawl {__version__}")
    parser.parse_args()

    from mcp_server.server import build_server

    try:
        build_server().run("stdio")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
