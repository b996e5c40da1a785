"""Commands for setting up: `doctor` and `install-browser`."""

import typer

from crawler.cli.output import AsJson, show, show_json
from crawler.errors import CitecrawlError
from crawler.plain import json_text

commands = typer.Typer()


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the browser, search and the store, and print the MCP client configuration."""
    from dataclasses import asdict

    import anyio

    from crawler import health, settings

    checks = anyio.run(health.examine, settings.load())
    if as_json:
        show_json({"checks": [asdict(check) for check in checks], "mcp_config": health.mcp_config()})
    else:
        for check in checks:
            show(f"{'ok' if check.ok else 'FAILED':6}  {check.name:7}  {check.detail}")
        show(f"\nMCP client configuration:\n{json_text(health.mcp_config())}")
    if failed := [check.name for check in checks if not check.ok]:
        raise CitecrawlError(f"Failed: {', '.join(failed)}. Each check's line names its cure.")


@commands.command()
def install_browser() -> None:
    """Install a headless Chromium unless one is there, and print its path."""
    from crawler import settings
    from crawler.browser.install import ensure_browser

    show(ensure_browser(settings.load().browser))
