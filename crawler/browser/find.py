"""Finds a Chromium on this machine. A headless shell comes first: it is faster and smaller."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from crawler.errors import BrowserError

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell", "headless_shell")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome")
_EDGES = ("microsoft-edge-stable", "microsoft-edge", "msedge")
_MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
_WINDOWS_APPS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_CURE = "run `citecrawl install-browser`, or set CITECRAWL_BROWSER to the path of Chromium, Chrome or Edge"


def find_browser(setting: str | None = None) -> str:
    if setting:
        if found := shutil.which(str(Path(setting).expanduser())):
            return found
        raise BrowserError(
            f"CITECRAWL_BROWSER is {setting!r}, but no browser is there; "
            "give the path of Chromium, Chrome or Edge, or unset it and run `citecrawl install-browser`."
        )
    for candidate in _candidates():
        if found := shutil.which(str(candidate)):
            return found
    raise BrowserError(f"No Chromium was found; {_CURE}.")


def _candidates() -> Iterator[str | Path]:
    yield from _playwrights("chromium_headless_shell-*", ("chrome-headless-shell", "headless_shell"))
    yield from _SHELLS
    yield from _playwrights("chromium-*", ("chrome",))
    yield from _BROWSERS
    yield from _EDGES
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        yield from (folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS)
    roots = [os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
    yield from (Path(root, app) for app in _WINDOWS_APPS for root in roots if root)


def _playwrights(build: str, programs: tuple[str, ...]) -> Iterator[Path]:
    """Playwright's downloads, newest first. Asking Playwright itself would mean starting its driver."""
    caches = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~/AppData/Local")}
    cache = caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or Path(cache, "ms-playwright")).expanduser()
    suffix = ".exe" if sys.platform == "win32" else ""
    for program in programs:
        yield from sorted(folder.glob(f"{build}/*/{program}{suffix}"), reverse=True)
