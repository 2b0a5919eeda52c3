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


def slowed(op, function, row):
    """A spin of the GPU in every few calls; on a CPU, part of the work done twice."""
    if not row["clock_hz"]:
        return f"repeating({function})"
    least = 1.4 * SPIN_COST_S / (SLOWDOWN * row["time_s"])
    period = next(each for each in PERIODS if each >= least)
    cycles = (period * SLOWDOWN * row["time_s"] - SPIN_COST_S) * row["clock_hz"]

    def code(cycles):
        return f"spinning({function}, {period}, {round(cycles)}, itertools.count())"

    # What a spin adds depends on its neighbours, so its length is set by timing it, in another run.
    for _ in range(5):
        change = statistics.mean(change_of(op, function, code(cycles)) for _ in range(3))
        print(f"{op}: a plant of {change:.2%}", file=sys.stderr)
        if abs(change - SLOWDOWN) < 0.0005:
            break
        cycles += period * (SLOWDOWN - change) * row["time_s"] * row["clock_hz"]
    return code(cycles)


def change_of(op, old, new):
    """By `bench`, in this process: the plant is not sized by the `compare` that it tests."""
    exec(f"{HEAD}mark('old', {op!r}, {old})\nmark('new', {op!r}, {new})", scope := {})
    rows = perfcalc.bench(scope["old"], scope["new"], impl="old,new", quiet=True).rows
    times_s = {row["impl"]: row["time_s"] for row in rows}
    return times_s["new"] / times_s["old"] - 1


def keep_busy():
    while True:
        until_s = time.perf_counter() + random.uniform(0, 3)
        while time.perf_counter() < until_s:
            pass
        time.sleep(random.uniform(0, 1))


def main(runs=10):
    is_cpu = perfcalc.bench("relu n=1", impl="torch", quiet=True).rows[0]["timer"] != "graph"
    cases = ON_A_CPU if is_cpu else ON_A_GPU
    baseline = perfcalc.bench(*cases, impl="torch", quiet=True).rows
    sources = [HEAD, HEAD]
    for number, ((op, function), row) in enumerate(zip(cases.items(), baseline, strict=True)):
        for name in ("same", "again", "slow"):
            for side in (0, 1):
                code = slowed(op, function, row) if side and name == "slow" else function
                sources[side] += f"mark('{name}{number}', {op!r}, {code})\n"
    for _ in range(os.cpu_count() * is_cpu):
        multiprocessing.get_context("spawn").Process(target=keep_busy, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("old.py", "new.py")]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(source)
        rows = [row for _ in range(int(runs)) for row in perfcalc.compare(*paths, quiet=True).rows]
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
