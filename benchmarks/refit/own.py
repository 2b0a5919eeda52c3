"""Fits the H100's kernels to perfcalc's own times, which are in `benchmarks/times/`."""

import multiprocessing
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from benchmarks.refit.files import uncalibrated, update_chip, with_sections
from perfcalc.hardware.borrowing import Calibration
from perfcalc.hardware.calibration import KERNELS
from perfcalc.hardware.catalogue import load_chip
from perfcalc.models.predict.fit import fit_kernel, fitter, kernel_log_ratios, kernels_timed_by
from perfcalc.workloads.readers.source import read_workload

TIMES = Path(__file__).parents[1] / "times"
STEPS = ("step_matrix", "step_vector")
PLENTY = 100
"""A kernel with so many times from cold caches is fitted to those alone."""


def timed_calls():
    calls = [
        call
        for path in sorted(TIMES.glob("h100-fitted-*"))
        for call in read_workload((), path).calls
    ]
    older = read_workload((), TIMES / "h100-older-kernels.csv").calls
    return calls + [c._replace(op=replace(c.op, is_older_kernel=True), in_step=True) for c in older]


@cache
def times_by_kernel():
    chip, found = load_chip("h100"), defaultdict(list)
    for call in timed_calls():
        for kernel in kernels_timed_by(call, call.dtype, chip):
            found[kernel].append(call)
    found = {
        kernel: found[kernel] for kernel in KERNELS if found[kernel] and "general" not in kernel
    }
    cold = {kernel: [call for call in own if not call.in_step] for kernel, own in found.items()}
    cold = {kernel: own for kernel, own in cold.items() if len(own) >= PLENTY}
    # What a step changes shows only on kernels whose time from cold caches is known.
    warm = {
        step: [c for c in found[step] if {*kernels_timed_by(c, c.dtype, chip)} <= {*cold, step}]
        for step in STEPS
    }
    return found | cold | warm, list(cold)


def start_of(kernel):
    groups = yaml.safe_load(Path(__file__).with_name("starts.yaml").read_text())
    named = [values for names, values in groups.items() if {kernel, "any"} & {*names.split()}]
    start = {name: value for values in named for name, value in values.items()}
    return {name: start[name] for name in KERNELS[kernel].constants}


def calibration_with(sections):
    chip = with_sections(uncalibrated(load_chip("h100")), sections)
    return Calibration(chip, chip, lambda *_: [])


def fit_one(kernel, sections, with_ranges):
    calls, calibration = times_by_kernel()[0][kernel], calibration_with(sections)
    if not with_ranges:
        return fitter(kernel_log_ratios(kernel, calls, calibration), calls, start_of(kernel))()
    found = fit_kernel(kernel, calls, calibration, start_of(kernel))
    error = abs(found.errors_unseen).mean()
    print(f"| `{kernel}` | {len(calls)} | {error:.1%} |", flush=True)
    return found.constants | found.ranges


def rates_of(chip):
    def probed(dtype):
        return chip.get(f"measured.matmul.{dtype}") / chip.peak(chip.dtype(dtype)).flops_per_s

    copy = chip.get("measured.dram.copy") / chip.get("memory.bandwidth")
    return {"matrix_share": probed("bf16"), "fp32_share": probed("fp32"), "copy_share": copy}


def refit(with_ranges=True):
    """Each stage rests on those before it."""
    timed, cold = times_by_kernel()
    rates = {"rates": rates_of(load_chip("h100"))}
    assumed = {name: start_of(name) for name in ("general", "general_matrix")}
    sections = rates | {kernel: start_of(kernel) for kernel in timed}
    rest = [kernel for kernel in timed if kernel not in (*cold, *STEPS)]
    # A convolution's two gradients are timed together, so each is fitted in turn, twice over.
    shared = [k for k in rest if any(len(call.op.parts) > 1 for call in timed[k])]
    by_weight = [kernel for kernel in shared if kernel.endswith("_dw")]
    by_input = [kernel for kernel in shared if kernel not in by_weight]
    stages = [
        ([kernel for kernel in cold if not KERNELS[kernel].base], with_ranges),
        ([kernel for kernel in cold if KERNELS[kernel].base], with_ranges),
        (STEPS, with_ranges),
        *((kernels, False) for kernels in (by_weight, by_input) * 2),
        ([k for k in rest if k not in by_input and not KERNELS[k].base], with_ranges),
        ([k for k in rest if k in by_input or KERNELS[k].base], with_ranges),
    ]
    print("| Kernel on the H100 | Times | Mean error, left out |", flush=True)
    with multiprocessing.Pool() as pool:
        for kernels, ranged in stages:
            jobs = [(kernel, assumed | sections, ranged) for kernel in kernels]
            sections |= zip(kernels, pool.starmap(fit_one, jobs, 1), strict=True)
    return update_chip("h100", sections, "calibration")
