"""Fits the time model of `inspect`, and judges it on kinds of kernels that it was not fitted to."""

from functools import partial

import numpy as np

from benchmarks.kernel_times import read
from benchmarks.refit.files import update
from benchmarks.refit.own import TIMES
from perfcalc.dtypes import DTYPES
from perfcalc.hardware.catalogue import load_chip
from perfcalc.models.fitting import fit_constants, left_out
from perfcalc.models.gpu import Gpu
from perfcalc.models.inspection.timing import TimingConstants, kernel_time
from perfcalc.models.inspection.work import KernelWork

FITTED_TO = "The plain and fitted kernels in benchmarks/times/h100-triton.csv, on an H100."
START = TimingConstants(
    start_us=1.2,
    dispatch_clocks=150,
    program_clocks=200,
    warp_start_clocks=15,
    mma_share=0.8,
    line_clocks=1,
    read_line_clocks=1.5,
    read_sector_clocks=0.5,
    store_line_clocks=3,
    partial_sector_clocks=0.5,
    narrow_sector_clocks=0.5,
    atomic_sector_clocks=3,
    atomic_queue_clocks=4,
    store_bytes_per_clock=32,
    unwritten_l2_share=0.25,
    scatter_cost=0.3,
    latency_factor=1.1,
    miss_exponent=0.3,
    own_issue_share=0.5,
    own_tensor_share=0.5,
    own_l1_share=0.5,
    own_port_share=0.5,
    spill_line_clocks=2,
    queue_share=0.2,
    dram_queue=0.1,
    pipe_sharpness=3,
    sharpness=8,
)._asdict()
HIGHEST = {name: 1 for name in START if name.endswith("_share")} | {
    "dram_queue": 0.9,
    "sharpness": 16,
}
FOLDS = 5


def measurements():
    """Returns the measured row of each setting, with what `inspect` finds of it."""
    return list(
        zip(read(TIMES / "h100-triton.csv"), read(TIMES / "h100-triton-work.csv"), strict=True)
    )


def log_ratios(pairs, constants):
    work = KernelWork(*(np.array([float(w[key]) for _, w in pairs]) for key in KernelWork._fields))
    found = kernel_time(
        work, Gpu(load_chip("h100"), DTYPES["fp32"], "vector"), TimingConstants(**constants)
    )
    return np.log(found.estimate_s * 1e6 / [float(row["time_us"]) for row, _ in pairs])


def scores(pairs, ratios):
    """Returns the median and the mean error, and the mean speed of the picks over the best."""
    problems, picks = np.array([row["function"] + row["problem"] for row, _ in pairs]), []
    times_us, errors = np.array([float(row["time_us"]) for row, _ in pairs]), abs(np.expm1(ratios))
    for own in (problems == each for each in np.unique(problems)):
        picks.append(
            times_us[own].min() / times_us[own][np.argmin((times_us * np.exp(ratios))[own])]
        )
    return np.median(errors), errors.mean(), np.mean(picks)


def split_measurements():
    """Returns the timed settings of the kernels that are fitted to, and those of the others."""
    timed = [pair for pair in measurements() if pair[0]["time_us"]]
    fitted = [pair for pair in timed if not pair[0]["function"].startswith("unseen:")]
    return fitted, [pair for pair in timed if pair[0]["function"].startswith("unseen:")]


def fitted_constants():
    fitted, unseen = split_measurements()
    residuals = partial(log_ratios, fitted)
    fit = partial(fit_constants, residuals, START, 0.1, highest=HIGHEST, outlier=0.05)
    folds = np.unique([row["function"] for row, _ in fitted], return_inverse=True)[1] % FOLDS
    found, held_out = fit(), left_out(residuals, fit, folds)
    low, high = np.exp(np.percentile(-held_out, [5, 95])).tolist()
    judged = ("fitted", fitted, residuals(found)), ("left out in turn", fitted, held_out)
    for name, pairs, ratios in (*judged, ("unseen", unseen, log_ratios(unseen, found))):
        median, mean, pick = scores(pairs, ratios)
        inside = np.mean((low <= np.exp(-ratios)) & (np.exp(-ratios) <= high))
        print(
            f"inspect, {len(pairs)} settings {name}: median error {median:.1%}, mean {mean:.1%}, "
            f"pick {pick:.3f}, {inside:.0%} in range"
        )
    spread = {"fitted_to": "The same times, with a fifth of the kinds left out at a time."}
    return {
        "timing": {"fitted_to": FITTED_TO, **found},
        "range": spread | {"low": low, "high": high},
    }


def refit():
    pairs = measurements()
    exact = sum(
        row["fits"] == w["fits"] and row["registers"] in ("", w["registers"]) for row, w in pairs
    )
    counted = [
        (float(r["load_sectors"]), float(w["load_sectors"])) for r, w in pairs if r["load_sectors"]
    ]
    near = sum(abs(found - real) <= 0.1 * real for real, found in counted)
    print(f"inspect: fits and registers exact in {exact} of {len(pairs)}")
    print(f"inspect: load_sectors within 10% in {near} of {len(counted)}")
    return update(fitted_constants(), "fitted", "inspect.yaml")
