"""Fits `ServerConstants` to published runs of whole servers.

The folder has `served.csv`, and the models that it names in `configs/`.
"""

import csv
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.refit.files import update
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.hardware.fitted import ServerConstants
from perfcalc.models.fitting import fit_constants, left_out
from perfcalc.models.llm.server import Server, as_served
from perfcalc.models.llm.steady import USUAL_CHUNK, Steady
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import stored_and_run
from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.weight_formats import parse_weight_format

FITTED_TO = "Runs of vLLM, TensorRT-LLM and SGLang in NVIDIA's aiconfigurator 0.12.0."
START = {
    **dict.fromkeys(("blackwell_factor", "block_scaled_factor", "expert_parallel_factor"), 1),
    **{"mxfp4_factor": 1, "sequence_s": 1e-5, "prefill_layer_s": 5e-4},
    **{"steps_waited": 4, "arriving_together": 0.1},
}
PULLS = np.array([3, 3, 3, 1, 0.5, 0.5, 0.5, 0.5])
"""The factors on kernels are drawn back hardest, as they have few models to go by."""
TTFT_WEIGHT = 0.15


@cache
def pricer_of(name):
    return Pricer(calibration_of(load_chip(name)))


@cache
def server_of(config, name, stored, dtype, context):
    chip, decoder = load_chip(name), read_decoder(config)
    given = parse_weight_format(stored)
    weights, types = stored_and_run(decoder, chip.dtype(), chip.dtypes, chip.dtype(dtype), given)
    types = as_served(weights, types, chip, None)
    return Server(pricer_of(name), weights, types, context, 0.9)


def point_of(folder, row):
    prompt, answer, size, tp, ep = (
        int(row[key]) for key in ("prompt", "output", "concurrency", "tp", "ep")
    )
    kinds = (row[key] for key in ("chip", "weight_dtype", "compute_dtype"))
    server = server_of(Path(folder, "configs", row["config"]), *kinds, prompt + answer)
    load = {"concurrency": 1, "generate": answer, "chunk": USUAL_CHUNK}
    return Steady(server, Split(tp, ep), 1, prompt, **load).resized(size)


def refit(folder):
    with Path(folder, "served.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    points = [point_of(folder, row) for row in rows]
    measured_s = np.array([(float(row["tpot_s"]), float(row["ttft_s"])) for row in rows])

    def log_ratios(constants):
        own = (replace(point, constants=ServerConstants(**constants)) for point in points)
        return np.log([(point.tpot_s, point.ttft_s) for point in own] / measured_s)

    # Some servers ran far fewer requests at once than they were sent.
    is_possible = measured_s[:, 0] > [sum(c.bound_s for c in point.decode) for point in points]
    weights = np.array([1, TTFT_WEIGHT])
    fit = partial(fit_constants, lambda c: weights * log_ratios(c), START, PULLS, outlier=0.03)
    models, frameworks = (np.array([row[key] for row in rows]) for key in ("config", "framework"))
    sizes = [f"{row['prompt']} {row['output']} {row['concurrency']}" for row in rows]
    folds = np.unique(sizes, return_inverse=True)[1] % 4
    print("| Left out | Runs | TPOT, mean | TPOT, median | TTFT, median |")
    for label, groups in (("sizes", folds), ("models", models)):
        ratios = left_out(log_ratios, fit, groups)
        parts = {label: groups == groups, f"{label}, where TPOT is over its bound": is_possible}
        parts |= {x: own == x for own in (models, frameworks) for x in sorted(set(own))}
        for name, kept in parts.items():
            tpot, ttft = abs(np.expm1(ratios[kept])).T
            figures = (f"{x:.1%}" for x in (tpot.mean(), np.median(tpot), np.median(ttft)))
            print(f"| {name} | {kept.sum()} | {' | '.join(figures)} |", flush=True)
    (tpot_low, ttft_low), (tpot_high, ttft_high) = np.exp(
        np.quantile(-ratios, [0.05, 0.95], 0)
    ).tolist()
    ranges = {"tpot_low": tpot_low, "tpot_high": tpot_high}
    ranges |= {"ttft_low": ttft_low, "ttft_high": ttft_high}
    return update({"serving": {"fitted_to": FITTED_TO, **fit(), **ranges}}, "fitted", "llm.yaml")
