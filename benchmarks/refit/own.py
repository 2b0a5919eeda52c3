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
from perfcalc.models.predict.fit import fit_kernel, kernels_timed_by
from perfcalc.workloads.readers.source import read_workload

TIMES = Path(__file__).parents[1] / "times"
STEPS = ("step_matrix", "step_vector")
LAST = ("softmax_backward", "softmax_warp_backward")
"""These are timed together with a multiply, whose constants must be known first."""
FEWEST_FOR_A_RANGE = 10
ASSUMED_RANGE = {"short_low": 0.5, "short_high": 2.0, "long_low": 0.5, "long_high": 2.0}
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
        kernels = kernels_timed_by(call, call.dtype, chip)
        if len(call.op.parts) > 1:  # the time of several kernels says little about each
            kernels = [kernel for kernel in kernels if kernel in LAST]
        for kernel in kernels:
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


def calibration_with(sections, name="h100"):
    chip = with_sections(uncalibrated(load_chip(name)), sections)
    return Calibration(chip, chip, lambda *_: [])


def fit_one(kernel, sections):
    calls, h200 = times_by_kernel()[0][kernel], calibration_with(sections, "h200")
    # The H200's faster memory shows limits of the SMs that the H100's hides.
    rows = read_workload((), TIMES / "h200-fitted-rows.csv").calls
    rows = [call for call in rows if kernel in kernels_timed_by(call, call.dtype, h200.chip)]
    elsewhere = [(rows, h200)] * bool(rows)
    found = fit_kernel(
        kernel, calls, calibration_with(sections), start_of(kernel), elsewhere=elsewhere
    )
    print(f"| `{kernel}` | {len(calls)} | {abs(found.errors_unseen).mean():.1%} |", flush=True)
    return found.constants | (found.ranges if len(calls) >= FEWEST_FOR_A_RANGE else ASSUMED_RANGE)


def rates_of(chip):
    def probed(dtype):
        return chip.get(f"measured.matmul.{dtype}") / chip.peak(chip.dtype(dtype)).flops_per_s

    copy = chip.get("measured.dram.copy") / chip.get("memory.bandwidth")
    return {"matrix_share": probed("bf16"), "fp32_share": probed("fp32"), "copy_share": copy}


def refit():
    """Each stage rests on those before it."""
    timed, cold = times_by_kernel()
    rates = {"rates": rates_of(load_chip("h100"))}
    sections = rates | {kernel: start_of(kernel) for kernel in timed}
    rest = [kernel for kernel in timed if kernel not in (*cold, *STEPS)]
    stages = [
        [kernel for kernel in cold if not KERNELS[kernel].base],
        [kernel for kernel in cold if KERNELS[kernel].base],
        STEPS,
        [kernel for kernel in rest if kernel not in LAST and not KERNELS[kernel].base],
        [kernel for kernel in rest if kernel in LAST or KERNELS[kernel].base],
    ]
    print("| Kernel on the H100 | Times | Mean error, left out |", flush=True)
    with multiprocessing.Pool() as pool:
        for kernels in stages:
            found = pool.starmap(fit_one, [(kernel, sections) for kernel in kernels], 1)
            sections |= zip(kernels, found, strict=True)
    return update_chip("h100", sections, "calibration")
