"""Counts the false alarms and the catches of `perfcalc compare OLD.py NEW.py`.

Run `python -m benchmarks.turns [RUNS]`. On a GPU the planted slowdown is 2.5%. With no GPU it is
30%, and other processes keep every core busy in fits and starts.
"""

import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import perfcalc

HEAD = """import itertools, torch, perfcalc
from torch.nn.functional import linear, softmax
gelu = lambda x: torch.nn.functional.gelu(x, approximate="tanh")
def mark(name, op, function):
    globals()[name] = perfcalc.benchmark(op, name=name)(lambda *inputs: function(*inputs))
def spinning(function, period, cycles, calls):
    return lambda *inputs: (next(calls) % period or torch.cuda._sleep(cycles), function(*inputs))[1]
def repeating(function):
    return lambda x, *rest: (function(x[: len(x) * 3 // 10], *rest), function(x, *rest))[1]
"""
ON_A_GPU = {
    **{f"gelu n=2^{power}": "gelu" for power in (20, 24, 28)},
    **{f"matmul m={side} n={side} k={side}": "linear" for side in (2048, 4096)},
}
ON_A_CPU = {"gelu n=2^21": "gelu", "matmul m=640 n=512 k=512": "linear"}
SLOWDOWN, SPIN_COST_S = 0.025, 1.1e-6  # a spin's launch alone, on an H100
# Each divides the longest burst, of 200 calls, so that a burst has its share of spins at any phase.
PERIODS = (1, 2, 4, 5, 8, 10, 20, 25, 40, 50, 100)


def spin_for(row):
    """Returns how often to spin the GPU, and a first guess at how long."""
    least = 1.2 * SPIN_COST_S / (SLOWDOWN * row["time_s"])
    period = next(each for each in PERIODS if each >= least)
    return period, (period * SLOWDOWN * row["time_s"] - SPIN_COST_S) * row["clock_hz"]


def spinning(function, period, cycles):
    return f"spinning({function}, {period}, {max(0, round(cycles))}, itertools.count())"


def planted(cases, baseline):
    """Calibrates the planted slowdown, since what a spin adds depends on its neighbours.

    They use each side's plain time, with the spin on either side, and no verdict.
    """
    spins = {op: spin_for(row) for op, row in zip(cases, baseline, strict=True)}
    for _ in range(2):
        slow = {op: spinning(cases[op], *spins[op]) for op in cases}
        times_s = {
            row["impl"]: (row["old_time_s"], row["new_time_s"])
            for row in compared({"there": (cases, slow), "back": (slow, cases)}, 1)
        }
        for number, (op, row) in enumerate(zip(cases, baseline, strict=True)):
            (a_s, slow_b_s), (slow_a_s, b_s) = times_s[f"there{number}"], times_s[f"back{number}"]
            missing_s = ((1 + SLOWDOWN) * (a_s + b_s) - slow_a_s - slow_b_s) / 2
            period, cycles = spins[op]
            spins[op] = period, cycles + period * missing_s * row["clock_hz"]
    return {op: spinning(cases[op], *spins[op]) for op in cases}


def compared(pairs, runs):
    """Each named pair has the old and the new code for every op."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("old.py", "new.py")]
        for side, path in enumerate(paths):
            marks = (
                f"mark('{name}{number}', {op!r}, {code})\n"
                for name, pair in pairs.items()
                for number, (op, code) in enumerate(pair[side].items())
            )
            path.write_text(HEAD + "".join(marks))
        return [row for _ in range(runs) for row in perfcalc.compare(*paths, quiet=True).rows]


def keep_busy():
    while True:
        until_s = time.perf_counter() + random.uniform(0, 3)
        while time.perf_counter() < until_s:
            pass
        time.sleep(random.uniform(0, 1))


def main(runs=10):
    is_cpu = perfcalc.bench("relu n=1", impl="torch", quiet=True).rows[0]["timer"] != "graph"
    cases = ON_A_CPU if is_cpu else ON_A_GPU
    if is_cpu:
        slowed = {op: f"repeating({function})" for op, function in cases.items()}
        for _ in range(os.cpu_count()):
            multiprocessing.get_context("spawn").Process(target=keep_busy, daemon=True).start()
    else:
        slowed = planted(cases, perfcalc.bench(*cases, impl="torch", quiet=True).rows)
    pairs = {"same": (cases, cases), "again": (cases, cases), "slow": (cases, slowed)}
    rows = compared(pairs, int(runs))
    print("| Kernel | Time, µs | Largest change | False alarms | Planted change | Caught |")
    for number, op in enumerate(cases):
        same = [row for row in rows if row["impl"] in (f"same{number}", f"again{number}")]
        slow = [row for row in rows if row["impl"] == f"slow{number}"]
        alarms, caught = (sum(row["verdict"] == "slower" for row in own) for own in (same, slow))
        changes = [row["time_change"] for row in slow]
        print(
            f"| `{op}` | {statistics.median(row['old_time_s'] for row in same) * 1e6:.1f} | "
            f"{max(abs(row['time_change']) for row in same):.1%} | {alarms} of {len(same)} | "
            f"{min(changes):.1%} to {max(changes):.1%} | {caught} of {len(slow)} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
