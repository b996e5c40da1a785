"""Other crawlers, for comparison. Their scripts run in an environment of their own and import nothing of ours."""

import os
import subprocess
import sys
from pathlib import Path

_HERE = Path(__file__).parent
_HOME = _HERE.parent.parent / ".venv-peers"
_PYTHON = _HOME / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def command(script: str) -> list[str]:
    """Runs a script of this folder, after setting up the environment if need be."""
    requirements, ready = _HERE / "requirements.txt", _HOME / ".ready"
    if not ready.exists() or ready.stat().st_mtime < requirements.stat().st_mtime:
        print(f"Setting up {_HOME.name} ...", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", _HOME], check=True)
        subprocess.run([_PYTHON, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
        ready.touch()
    return [str(_PYTHON), str(_HERE / script)]


def environment(home: Path) -> dict[str, str]:
    """Keeps a peer's files in `home`, and stops it from asking the internet for a price list."""
    return os.environ | {
        "CRAWL4_AI_BASE_DIRECTORY": str(home),
        "CRAWLEE_STORAGE_DIR": str(home),
        "CRAWL4AI_NO_CLOUD_NOTICE": "1",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }
