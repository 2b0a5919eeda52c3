"""Checks the probes and the `little`, `pipeline` and `tile` models on the GPU that is present.

Run `python -m benchmarks.silicon FOLDER [probe little pipeline tile]`. Reports go into FOLDER.
"""

import json
import math
import random
import statistics
import subprocess
import sys
import time
from itertools import product
from pathlib import Path

import perfcalc
from perfcalc.dtypes import DTYPES
from perfcalc.models.tile.search import candidates
from perfcalc.workloads.ops.matmul import Gemm

REPEATABLE = ("dram", "l2", "smem", "caches", "matrix", "matmul", "vector")
PIPELINES = [
    f"{m}x{n}x{k}" for m, n, k in product((64, 128, 256), (64, 128, 256), (32, 64)) if m * n < 2**16
]
PIPELINED = ("matmul m=4096 n=4096 k=4096", "matmul m=3000 n=10240 k=2560")
GEMMS, SEED, MOST_FLOPS = 20, 2027, 1e12
FINALISTS = 12


def probe(folder):
    runs = []
    for number in (1, 2):
        started_s = time.perf_counter()
        command = [sys.executable, "-m", "perfcalc", "probe", "--quiet", "--json", "--force"]
        command += ["--save", folder / f"probe{number}.yaml"]
        runs.append(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))
        print(f"probe {number}: {time.perf_counter() - started_s:.0f} s")
    changes = {
        f"{old['probe']} {old['name']}": abs(new[old["key"]] / old[old["key"]] - 1)
        for old, new in zip(runs[0]["rows"], runs[1]["rows"], strict=True)
        if old["probe"] in REPEATABLE
    }
    worst = sorted(changes, key=changes.get, reverse=True)[:4]
    print(f"  of {len(changes)}, most changed:", *(f"{n} {changes[n]:.1%};" for n in worst))
    return runs


def little(_):
    reports = [perfcalc.little(measure=True), perfcalc.little(measure=True, loads_per_thread=4)]
    for summary in (report.summary for report in reports):
        print(
            f"little, {summary['loads_per_thread']} a thread: mean error "
            f"{summary['mean_error']:.1%}, worst {summary['worst_error']:.1%}"
        )
    return [report.rows for report in reports]


def pipeline(_):
    found = {}
    for op in PIPELINED:
        errors, shares = [], []
        for block in PIPELINES:
            report = perfcalc.pipeline(op, block=block, stages="1-7", measure=True)
            summary, found[f"{op} {block}"] = report.summary, report.rows
            errors.append(summary["mean_error"])
            shares.append(summary["fraction_of_best"])
            timed = [row for row in report.rows if row.get("time_s")]
            print(
                f"  {block}: {errors[-1]:.1%}, {summary['picked_stages']} at {shares[-1]:.3f};",
                *(f"{row['estimate_s'] * 1e6:.0f}/{row['time_s'] * 1e6:.0f}" for row in timed),
            )
        print(
            f"pipeline, {op}: mean error {statistics.mean(errors):.1%}; picks average "
            f"{statistics.mean(shares):.3f} of the best, and "
            f"{sum(share * 1.05 >= 1 for share in shares)} of {len(shares)} are within 5%"
        )
    return found


def varied_gemms():
    """A fifth have few rows, as in decoding. Sizes are spread evenly in their logarithm."""
    generator, gemms = random.Random(SEED), []

    def size(low, high, multiple=1):
        return (
            round(math.exp(generator.uniform(math.log(low), math.log(high))) / multiple) * multiple
        )

    while len(gemms) < GEMMS:
        m = size(1, 128) if len(gemms) % 5 == 0 else size(128, 16384)
        if (gemm := Gemm(m, size(512, 32768, 16), size(256, 16384, 32))).flops <= MOST_FLOPS:
            gemms.append(gemm)
    return gemms


def tile(_):
    from perfcalc.api.common.device_checks import nvidia_runner
    from perfcalc.kernels.matmul.tiles import config_of
    from perfcalc.measure.tiles import TileTimer
    from perfcalc.models.tile.chip import TileChip

    runner, setting, found = (
        nvidia_runner(),
        TileChip(perfcalc.load_chip("auto"), DTYPES["bf16"]),
        [],
    )
    for gemm in varied_gemms():
        plans = [
            setting.plan(gemm, block)
            for blocks in candidates(setting, None, None)
            for block in blocks
            if block.blocks_per_sm
        ]
        configs = [config_of(plan) for plan in sorted(plans, key=lambda plan: plan.estimate_s)]
        timer, screened = TileTimer(runner.stopwatch, gemm, runner.target("bf16")), {}
        timer.compile(configs)
        for config in configs:
            give_up_s = 1.3 * min(screened.values(), default=1) + 5e-6
            screened[config] = timer.run(config, 3, give_up_s).time_s or 1
        time.sleep(0.3)  # the finalists get a rested card
        finalists = {configs[0], *sorted(screened, key=screened.get)[:FINALISTS]}
        times_s = {config: timer.run(config, 7).time_s for config in finalists}
        best = min(times_s, key=times_s.get)
        share, estimate_s = times_s[best] / times_s[configs[0]], min(p.estimate_s for p in plans)
        error = estimate_s / times_s[configs[0]] - 1
        found.append({"gemm": gemm, "share": share, "error": error, "all": list(screened.items())})
        names = (f"{tuple(each.tile)} s{each.stages} w{each.warps}" for each in (configs[0], best))
        print(f"  {tuple(gemm)}: {share:.3f}, error {error:+.0%}, picked", ", best ".join(names))
    shares = [each["share"] for each in found]
    print(
        f"tile: of {len(configs)} configurations, the first pick averages "
        f"{statistics.mean(shares):.3f} of the best, and {min(shares):.3f} at worst; its estimate "
        f"is off by {statistics.mean(abs(each['error']) for each in found):.1%}"
    )
    return found


def main(folder, *names):
    checks = {check.__name__: check for check in (probe, little, pipeline, tile)}
    results = {}
    for name in names or checks:
        results[name] = checks[name](Path(folder))
        Path(folder, "silicon.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
