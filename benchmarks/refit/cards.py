"""Fits each card's matmul constants to times that other people published.

The folder has a `matmul-CHIP.csv` for each card: a list of ops with `time_us`.
`python -m benchmarks.refit.cards FOLDER` predicts each NVIDIA card from the others.
"""

import multiprocessing
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.refit.files import uncalibrated, update_chip, with_sections
from benchmarks.refit.own import TIMES
from perfcalc.files import data_path
from perfcalc.hardware.catalogue import calibration_of, load_chip, measured_chips
from perfcalc.hardware.yaml_tree import read_tree
from perfcalc.models.predict.estimate import estimate, model_of
from perfcalc.models.predict.fit import fewest_times, fit_kernel
from perfcalc.workloads.readers.source import read_workload

SOURCES = {
    "aiconfigurator": "a100 h100 h200 b200 b300 gb200 gb300 l40s rtx-pro-6000",
    "vidur": "a40",
    "neusight": "a100-pcie l4",
    "deepbench": "v100 t4",
    "aiter": "mi300x mi355x",
}
SOURCE_OF = {chip: source for source, chips in SOURCES.items() for chip in chips.split()}
CREDITS = SOURCE_OF | {"h200": "h200-calibration", "mi300x": "aiter-block-scaled"}
ONLY_CHECKED = ("h100",)  # its constants are from our own times
LARGE_BYTES = 24e6
BEST = 0.98  # the quantile that stands for a card's best rate
# These start away from the H100's, where they are nil, or are its own way of slowing with heat.
STARTS = {"reread_share": 0.3, "evened_odds": 0.3, "heat_share": 0.8}
# Eager calls on large operands say nothing about a small kernel's floor, which stays the H100's.
EAGER, EAGER_STARTS = ("neusight", "deepbench"), {"crowd_kib": 8192, "crowd_latencies": 30}
PULL = 0.05


def timed_on(folder, name):
    return read_workload((), Path(folder, f"matmul-{name}.csv")).calls


def is_cold(call, chip):
    """Small operands stayed in the L2, unless the source went round enough copies of them."""
    copies = {"aiconfigurator": 6, "aiter": 50}.get(SOURCE_OF[chip.name], 1)
    return call.bytes > min(LARGE_BYTES, 1.5 * chip.need("l2.size") / copies)


def rates_of(calls, chip):
    rates = {}
    for key, bits in (("matrix_share", 16), ("fp32_share", 32)):
        # Block-scaled fp8 kernels, the only others, say nothing about a card's best.
        if own := [call for call in calls if call.dtype.bits == bits]:
            shares = [c.op.flops / c.time_s / chip.peak(c.dtype).flops_per_s for c in own]
            rates[key] = np.quantile(shares, BEST)
    past_bytes = 2 * chip.need("l2.size")
    streamed = [c.bytes / c.time_s for c in calls if c.dtype.bits == 16 and c.bytes > past_bytes]
    if streamed:
        rates["copy_share"] = np.quantile(streamed, BEST) / chip.need("memory.bandwidth")
    return rates


def fitted(name, calls):
    """The sections of its calibration, and each call's log error when its weights were left out."""
    bare, reference = uncalibrated(load_chip(name)), calibration_of(load_chip("h100"))
    sections = {"rates": rates_of([call for call in calls if call.bytes > LARGE_BYTES], bare)}
    chip, unseen = with_sections(bare, sections), np.full(len(calls), np.nan)
    kernels = np.array([model_of(call.op, call.dtype).name for call in calls])
    for kernel in dict.fromkeys(kernels.tolist()):
        own = [call for call, each in zip(calls, kernels, strict=True) if each == kernel]
        if len(own) >= fewest_times(kernel):
            start = reference.constants(kernel)
            start |= STARTS if "heat_share" in start else {}
            if SOURCE_OF[name] in EAGER:
                start = {k: v for k, v in (start | EAGER_STARTS).items() if k != "fill_latencies"}
                chip = with_sections(chip, {kernel: reference.constants(kernel)})
            found = fit_kernel(kernel, own, calibration_of(chip), start, PULL)
            sections[kernel] = found.constants | found.ranges
            unseen[kernels == kernel] = np.log1p(found.errors_unseen)
    chip = with_sections(bare, sections)
    borrowed = np.log(estimates_s(calls, chip) / [call.time_s for call in calls])
    return sections, np.where(np.isnan(unseen), borrowed, unseen)


def estimates_s(calls, chip, calibration=None, key="estimate_s"):
    found = estimate(calls, chip, calibration or calibration_of(chip))
    return np.array([getattr(each, key) for each in found])


def in_range(calls, chip, log_errors):
    """Of the times, the share within the chip's range around the estimate that left them out."""
    lows, highs = (
        estimates_s(calls, chip, None, key) / estimates_s(calls, chip)
        for key in ("low_s", "high_s")
    )
    return ((lows <= np.exp(-log_errors)) & (np.exp(-log_errors) <= highs)).mean()


def scored(calls, chip, calibration):
    times_s = np.array([call.time_s for call in calls])
    found_s, low_s, high_s = (
        estimates_s(calls, chip, calibration, key) for key in ("estimate_s", "low_s", "high_s")
    )
    return np.abs(found_s / times_s - 1).mean(), ((low_s <= times_s) & (times_s <= high_s)).mean()


def fit_one(folder, name):
    chip = load_chip(name)
    calls = [call for call in timed_on(folder, name) if is_cold(call, chip)]
    is_large = np.array([call.bytes > LARGE_BYTES for call in calls])
    large = [call for call in calls if call.bytes > LARGE_BYTES]
    if name in ONLY_CHECKED:
        sections, (error, inside) = None, scored(large, chip, None)
    else:
        ours = TIMES / f"{name}-fitted.csv"
        ours = read_workload((), ours).calls if ours.exists() else []
        sections, log_errors = fitted(name, calls + ours)
        log_errors = log_errors[: len(calls)]
        error = np.abs(np.expm1(log_errors[is_large])).mean()
        inside = in_range(large, with_sections(uncalibrated(chip), sections), log_errors[is_large])
    print(f"| `{name}` | {len(large)} | {error:.1%} | {inside:.0%} |", flush=True)
    return sections


def refit(folder):
    print("| Card | Times | Mean error | In range |", flush=True)
    with multiprocessing.Pool() as pool:
        found = pool.starmap(fit_one, [(folder, name) for name in SOURCE_OF], 1)
    changes = {}
    for name, sections in zip(SOURCE_OF, found, strict=True):
        changes |= update_chip(name, sections, CREDITS[name]) if sections else {}
    return changes


def relatives(folder):
    print("| Card | Borrows from | Mean error | In range |")
    scores = []
    for name in (name for name, source in SOURCE_OF.items() if source != "aiter"):
        chip, calls = uncalibrated(load_chip(name)), timed_on(folder, name)
        kept = {key: f for key, f in chip.figures.items() if not key.startswith("measured.")}
        chip, others = replace(chip, figures=kept), [without(c, name) for c in measured_chips()]
        calibration = replace(calibration_of(chip), measured_chips=lambda *_, own=others: own)
        large = [call for call in calls if call.bytes > LARGE_BYTES]
        scores.append(scored(large, chip, calibration))
        lender = calibration.basis(model_of(large[0].op, large[0].dtype).name).card
        print(f"| `{name}` | `{lender}` | {scores[-1][0]:.1%} | {scores[-1][1]:.0%} |")
    print("| Mean | | {:.1%} | {:.0%} |".format(*np.mean(scores, 0)))


def without(chip, name):
    """With none of that card's constants, whether its own or inherited from it."""
    gone, parent = load_chip(name), read_tree(data_path(f"{name}.yaml")).get("extends")
    inherited = load_chip(parent.value).figures if parent else {}
    kept = {
        key: figure
        for key, figure in chip.figures.items()
        if not key.startswith("calibration.")
        or figure is not gone.figures.get(key)
        or (chip is not gone and figure is inherited.get(key))
    }
    return replace(chip, figures=kept)


if __name__ == "__main__":
    relatives(*sys.argv[1:])
