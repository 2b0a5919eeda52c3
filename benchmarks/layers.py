"""Checks that time grows linearly with a network's layers, and that memory stays bounded.

Run `python benchmarks/layers.py`, on Linux. It exits with 1 if a limit is passed.
"""

import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_RATIO, MOST_MB = 12, 500


def time_s(layers: int, folder: Path) -> float:
    size = random.Random(0).randint
    rows = (
        f"layer{i},{size(7, 224)},{size(7, 224)},3,3,{size(1, 512)},{size(1, 512)},{size(1, 2)},\n"
        for i in range(layers)
    )
    path = folder / f"{layers}.csv"
    header = (
        "Layer,IFMAP Height,IFMAP Width,Filter Height,Filter Width,Channels,Num Filter,Strides\n"
    )
    path.write_text(header + "".join(rows))
    command = [
        sys.executable,
        "-m",
        "perfcalc",
        "systolic",
        "--array=32x32",
        f"--ops={path}",
        "--json",
    ]
    started_s = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started_s


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        small_s, large_s = (
            statistics.median(time_s(layers, Path(folder)) for _ in range(3))
            for layers in (10_000, 100_000)
        )
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(f"10,000 layers: {small_s:.2f} s; 100,000: {large_s:.2f} s")
    print(f"{large_s / small_s:.1f}x (limit {MOST_RATIO}); {peak_mb:.0f} MB (limit {MOST_MB})")
    return int(large_s > MOST_RATIO * small_s or peak_mb > MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
