"""Refits the shipped constants of `quantized_linear` and `moe` to NVIDIA's published times.

Run `python -m benchmarks.served_kernels FOLDER`, with scipy. FOLDER has `quantized-linear.csv` and
`moe.csv`, whose columns are `chip`, `compute_dtype`, `time_us` and the op's sizes. It rewrites
those sections of the specs, and prints the errors on weight shapes that each fit left out.
"""

import csv
import multiprocessing
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.field import with_sections, write
from perfcalc.dtypes import parse_dtype
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.models.predict.estimate import model_of
from perfcalc.models.predict.fit import fit_kernel
from perfcalc.workloads.ops.base import sizes_of
from perfcalc.workloads.readers.words import parse_ops
from perfcalc.workloads.workload import OpCall

STARTS = {
    "quantized_linear": {
        **calibration_of(load_chip("h100")).constants("matmul_long"),
        **{"serial_clocks": 1, "serial_power": 2, "narrowing_passes": 1.5, "row_clocks": 0.1},
    },
    "moe": {
        **{"compute_share": 0.9, "dram_share": 0.95, "dram_sharpness": 2, "ends_depth": 100},
        **{"padding_rows": 16, "padding_power": 0.2, "serial_clocks": 3, "serial_power": 1},
        **{"busiest_deviations": 0.7, "width_passes": 2, "inner_passes": 3, "own_launches": 8},
        **{"every_width_passes": 1, "every_inner_passes": 1, "expert_clocks": 10},
    },
}
PULL, FEW_TIMES, FEW_PULL = 0.05, 100, 0.1


def groups_in(folder, op):
    """The timed calls of each chip and kernel."""
    groups = defaultdict(list)
    with Path(folder, f"{op.replace('_', '-')}.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            sizes = " ".join(f"{key}={row[key]}" for key in sizes_of(op) if key in row)
            (parsed,), dtype = parse_ops(f"{op} {sizes}"), parse_dtype(row["compute_dtype"])
            call = OpCall(parsed, dtype, time_s=float(row["time_us"]) * 1e-6)
            groups[row["chip"], model_of(parsed, dtype).name].append(call)
    return groups


def fit_one(name, kernel, calls):
    start, pull = STARTS[calls[0].op.name], PULL
    if len(calls) < FEW_TIMES:  # too few to stand alone, so they adjust the card's 16-bit experts
        start, pull = calibration_of(load_chip(name)).constants("moe"), FEW_PULL
    chip, reference = (with_sections(load_chip(each), {kernel: start}) for each in (name, "h100"))
    found = fit_kernel(
        kernel, calls, chip, replace(calibration_of(chip), reference=reference), start, pull
    )
    print(
        f"| `{name}` | `{kernel}` | {len(calls)} | {abs(found.errors_unseen).mean():.1%} |",
        flush=True,
    )
    return found


def main(folder, *ops):
    print("| Card | Kernel | Times | Mean error |", flush=True)
    for op in ops or STARTS:
        groups = groups_in(folder, op)
        with multiprocessing.Pool() as pool:
            fits = pool.starmap(fit_one, [(*key, calls) for key, calls in groups.items()], 1)
        for (name, kernel), found in zip(groups, fits, strict=True):
            write(name, {kernel: found.constants | found.ranges}, "aiconfigurator")
        errors = np.concatenate([found.errors_unseen for found in fits])
        print(f"| All | `{op}` | {len(errors)} | {abs(errors).mean():.1%} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
