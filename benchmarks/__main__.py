"""Runs every benchmark."""

from benchmarks import extraction, memory, packs, relevance, robots, soak, stance, startup
from benchmarks.rig import data_folder, machine

BENCHMARKS = (relevance, extraction, robots, stance, memory, packs, startup, soak)
"""Each has a `run(data)` that prints its figures."""

if __name__ == "__main__":
    data = data_folder(__doc__)
    print(machine())
    for benchmark in BENCHMARKS:
        print(f"\n# {benchmark.__name__}\n")
        benchmark.run(data)
