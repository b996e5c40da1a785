"""How soon the MCP server lists its tools, and the command prints its help, from the start of the process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import anyio
import psutil
from mcp import Client, StdioServerParameters

from benchmarks.rig import machine

REPEATS = 5


async def _tools_list(home: str) -> tuple[float, int]:
    """The seconds that it took, and the processes that the server had started by then."""
    env = {**os.environ, "CITECRAWL_HOME": home, "CITECRAWL_ONLY_ALLOWED_HOSTS": "true"}
    start = time.perf_counter()
    async with Client(
        StdioServerParameters(command=sys.executable, args=["-m", "mcp_server"], env=env)
    ) as client:
        await client.list_tools()
        seconds = time.perf_counter() - start
        return seconds, sum(len(server.children(recursive=True)) for server in psutil.Process().children())


def _help() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "crawler", "--help"], check=True, capture_output=True)
    return time.perf_counter() - start


def run(data: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as home:
        seconds, processes = zip(*(anyio.run(_tools_list, home) for _ in range(REPEATS)), strict=True)
    print(
        f"tools/list: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s; processes: {max(processes)}"
    )
    print(f"--help: median {median(_help() for _ in range(REPEATS)):.2f} s")


if __name__ == "__main__":
    print(machine())
    run()
