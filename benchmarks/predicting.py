"""Times `predict` on long lists, with torch out of reach: `python benchmarks/predicting.py`."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = "import sys; sys.modules['torch'] = None; from perfcalc.cli.main import main; main()"


def seconds(path):
    command = [sys.executable, "-c", PROGRAM, "predict", "--chip", "h100", "--ops", path, "--json"]
    started_s = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started_s


def main():
    with tempfile.TemporaryDirectory() as folder:
        drawn = [sys.executable, Path(__file__).with_name("op_list.py"), "10000", "1"]
        header, *rows = subprocess.run(drawn, capture_output=True, check=True).stdout.splitlines()
        for count in (10_000, 100_000):
            (path := Path(folder, "ops.csv")).write_bytes(
                b"\n".join([header, *(rows * 11)[:count]])
            )
            print(f"{count:,} ops: {statistics.median(seconds(path) for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
