"""Counts the false alarms and the catches of `perfcalc compare`, over separate processes.

Run `python -m benchmarks.gate FOLDER [TRIALS]` on an NVIDIA GPU; the result files go to FOLDER.
"""

import json
import math
import multiprocessing
import statistics
import sys
from functools import partial
from pathlib import Path

import torch
from torch.nn.functional import linear

import perfcalc
import perfcalc.measure.bench.runner  # imported once, before the forks
from perfcalc.kernels.gelu import gelu

SLOWDOWN = 0.05
CASES = {
    **{f"gelu n=2^{power}": gelu for power in (12, 20, 24, 28)},
    **{f"matmul m={side} n={side} k={side}": linear for side in (2048, 8192)},
}
SPIN_COST_S = 1.1e-6  # of the launch alone, on an H100


def slowed(function, row):
    """Adds a spin of the GPU to every few calls, so that they take 5% longer on average."""
    period = math.ceil(1.5 * SPIN_COST_S / (SLOWDOWN * row["time_s"]))
    cycles = round((period * SLOWDOWN * row["time_s"] - SPIN_COST_S) * row["clock_hz"])
    calls = iter(range(1, 10**9))

    def wrapper(*inputs):
        if next(calls) % period == 0:
            torch.cuda._sleep(cycles)
        return function(*inputs)

    return wrapper


def measure(path, baseline):
    rows = json.loads(baseline.read_text())["rows"] if baseline else [None] * len(CASES)
    marked = [
        perfcalc.benchmark(op, name="mine")(partial(slowed(f, row) if row else f))
        for (op, f), row in zip(CASES.items(), rows, strict=True)
    ]
    perfcalc.bench(*marked, impl="mine", quiet=True).save(path)


def in_a_new_process(path, baseline=None):
    process = multiprocessing.get_context("fork").Process(target=measure, args=(path, baseline))
    path.unlink(missing_ok=True)
    process.start()
    process.join()
    return path


def main(folder, trials=20):
    Path(folder).mkdir(parents=True, exist_ok=True)
    old = in_a_new_process(Path(folder, "same0.json"))
    same, planted = [], []
    for trial in range(1, int(trials) + 1):
        slow = in_a_new_process(Path(folder, f"slow{trial}.json"), baseline=old)
        new = in_a_new_process(Path(folder, f"same{trial}.json"))
        planted.append(perfcalc.compare(old, slow).rows)
        same.append(perfcalc.compare(old, new).rows)
        old = new
    print(f"of {trials}: time, largest rerun change, false alarms, planted change, caught")
    for op, reruns, slow in zip(
        CASES, zip(*same, strict=True), zip(*planted, strict=True), strict=True
    ):
        alarms, caught = (
            sum(row["verdict"] == "slower" for row in rows) for rows in (reruns, slow)
        )
        print(
            f"{op}: {reruns[0]['old_time_s'] * 1e6:.2f} us, "
            f"{max(abs(row['time_change']) for row in reruns):.1%}, {alarms}, "
            f"{statistics.median(row['time_change'] for row in slow):.1%}, {caught}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
