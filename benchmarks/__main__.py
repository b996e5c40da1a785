"""Runs every benchmark."""

from benchmarks import (
    extraction,
    memory,
    pacing,
    packs,
    relevance,
    robots,
    soak,
    speed,
    stance,
    startup,
    workers,
)
from benchmarks.rig import data_folder, machine

BENCHMARKS = (relevance, speed, pacing, extraction, robots, stance, memory, packs, startup, workers, soak)
"""Each has a `run(data)` that prints its figures."""

if __name__ == "__main__":
    data = data_folder(__doc__)
    print(machine())
    for benchmark in BENCHMARKS:
        print(f"\n# {benchmark.__name__}\n")
        benchmark.run(data)
