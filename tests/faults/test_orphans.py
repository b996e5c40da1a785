"""Nothing outlives a parent that is killed outright, even when its children can't react."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from fixtures_site.scenarios.faults import page
from tests.faults.family import with_role
from tests.harness import COMMAND, alive, until


def mcp_messages(url):
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    call = {
        "name": "deep_research",
        "arguments": {"query": "harbour dredging", "seeds": [url], "search": False},
    }
    messages = (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    )
    return "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages).encode()


@pytest.mark.parametrize("program", ["command", "server"])
def test_no_process_or_profile_is_left_after_kill_9(program, serve):
    server = serve({"/": page("navigator.sendBeacon('/looping'); for (;;);")})
    command = (
        [*COMMAND, "scrape", server.url()] if program == "command" else [sys.executable, "-m", "mcp_server"]
    )
    with tempfile.TemporaryDirectory() as temp:  # A short path, since Chromium may put a socket there.
        env = {**os.environ, "TMPDIR": temp, "TEMP": temp, "TMP": temp, "CITECRAWL_TIMEOUT_MS": "60000"}
        family = []
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as parent:
            try:
                parent.stdin.write(mcp_messages(server.url()))
                parent.stdin.flush()
                until(lambda: any(request.path == "/looping" for request in server.requests), 30)
                family = psutil.Process(parent.pid).children(recursive=True)
                assert list(Path(temp).iterdir())
                # Frozen, they notice nothing, like a worker that is stuck in C code.
                for role in ("browser", "driver", *(["worker"] if sys.platform == "linux" else [])):
                    with_role(role, family)[-1].suspend()
                parent.kill()
                until(lambda: not alive(family), 20)
                assert list(Path(temp).iterdir()) == []
            finally:
                parent.kill()
                for process in alive(family):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
