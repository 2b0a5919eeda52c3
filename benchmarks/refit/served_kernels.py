"""Fits the constants of `quantized_linear` and `moe` to NVIDIA's published times.

The folder has `quantized-linear.csv` and `moe.csv`, whose columns are `chip`, `compute_dtype`,
`time_us` and the op's sizes. The errors are on weight shapes that each fit left out.
"""

import csv
import multiprocessing
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.refit.files import update_chip, with_sections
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


def fit_one(name, kernel, calls, start, pull):
    chip, reference = (with_sections(load_chip(each), {kernel: start}) for each in (name, "h100"))
    calibration = replace(calibration_of(chip), reference=reference)
    found = fit_kernel(kernel, calls, calibration, start, pull)
    error = abs(found.errors_unseen).mean()
    print(f"| `{name}` | `{kernel}` | {len(calls)} | {error:.1%} |", flush=True)
    return found


def refit(folder):
    print("| Card | Kernel | Times | Mean error |", flush=True)
    changes = {}
    for op, start in STARTS.items():
        groups = groups_in(folder, op)
        many = {
            key: (calls, start, PULL) for key, calls in groups.items() if len(calls) >= FEW_TIMES
        }
        with multiprocessing.Pool() as pool:
            fits = dict(
                zip(many, pool.starmap(fit_one, [k + x for k, x in many.items()], 1), strict=True)
            )
        # Too few times cannot stand alone, so they adjust the card's 16-bit experts.
        for name, kernel in (key for key in groups if key not in many):
            near = fits[name, "moe"].constants
            fits[name, kernel] = fit_one(name, kernel, groups[name, kernel], near, FEW_PULL)
        for (name, kernel), found in fits.items():
            changes |= update_chip(name, {kernel: found.constants | found.ranges}, "aiconfigurator")
        errors = np.concatenate([found.errors_unseen for found in fits.values()])
        print(f"| All | `{op}` | {len(errors)} | {abs(errors).mean():.1%} |", flush=True)
    return changes
