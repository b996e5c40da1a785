"""Gets a Chromium onto a machine that has none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from crawler.browser.find import find_browser
from crawler.errors import BrowserError


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def ensure_browser(setting: str | None = None) -> str:
    """The path of a browser: one that is there, else Debian's package for root, else Playwright's download."""
    try:
        return find_browser(setting)
    except BrowserError:
        if setting:
            raise
    if is_root() and Path("/etc/debian_version").exists() and shutil.which("apt-get"):
        _run("apt-get", "update", "-qq")
        # Ubuntu passes for Debian here, but has no such package.
        if _run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell"):
            return find_browser()
    libraries = ["--with-deps"] if is_root() else []
    if _run(sys.executable, "-m", "playwright", "install", *libraries, "--only-shell", "chromium"):
        return find_browser()
    raise BrowserError("Chromium could not be downloaded; install Chromium, Chrome or Edge, then try again.")


def _run(*command: str) -> bool:
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, stdout=sys.stderr, env=env, check=False).returncode == 0
