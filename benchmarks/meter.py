"""What a command costs, with every process that it starts. `measure` needs Linux."""

import ctypes
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.5
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True, slots=True)
class Cost:
    output: str
    seconds: float
    cpu_seconds: float
    samples_mb: tuple[float, ...]


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Their proportional set size, which counts shared memory once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)  # Only Linux has PSS.
    return total / 1e6


def measure(command: Sequence[str], env: Mapping[str, str]) -> Cost:
    # Orphans come to this process, so that the time of a browser that outlives its parent is counted.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    others, samples = set(psutil.Process().children(recursive=True)), []
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        cpu, began = _children_cpu_seconds(), time.perf_counter()
        process = psutil.Popen(command, env=env, stdout=output, stdin=subprocess.DEVNULL)
        while process.poll() is None:
            samples.append(megabytes(set(psutil.Process().children(recursive=True)) - others))
            with suppress(psutil.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - began
        psutil.wait_procs(set(psutil.Process().children()) - others, timeout=5)
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 0)
        output.seek(0)
        return Cost(output.read(), seconds, _children_cpu_seconds() - cpu, tuple(samples))


def _children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
