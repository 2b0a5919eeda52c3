"""Fits `ServerConstants` to published runs of whole servers, and prints the errors.

Run `python -m benchmarks.served FOLDER`, with scipy. FOLDER has `served.csv`, and its models in
`configs/`. Copy the constants and ranges into `perfcalc/models/llm/steady.py`.
"""

import csv
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.held_out import fitted, left_out
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.hardware.fitted import ServerConstants
from perfcalc.models.llm.server import Server, as_served
from perfcalc.models.llm.steady import USUAL_CHUNK, Steady
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import stored_and_run
from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.weight_formats import parse_weight_format

START = ServerConstants(1, 1, 1, 1, 1e-5, 5e-4, 4, 0.1)
PULLS = np.array([3, 3, 3, 1, 0.5, 0.5, 0.5, 0.5])
"""Towards the start. The factors on kernels have few models to go by."""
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


def main(folder):
    with Path(folder, "served.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    points = [point_of(folder, row) for row in rows]
    measured_s = np.array([(float(row["tpot_s"]), float(row["ttft_s"])) for row in rows])

    def log_ratios(constants):
        own = (replace(point, constants=constants) for point in points)
        return np.log([(point.tpot_s, point.ttft_s) for point in own] / measured_s)

    # Some servers ran far fewer requests at once than they were sent.
    is_possible = measured_s[:, 0] > [sum(c.bound_s for c in point.decode) for point in points]
    fit = {"start": START, "pulls": PULLS, "weights": (1, TTFT_WEIGHT)}
    print(fitted(log_ratios, np.ones(len(rows), bool), **fit))
    models, frameworks = (np.array([row[key] for row in rows]) for key in ("config", "framework"))
    sizes = [f"{row['prompt']} {row['output']} {row['concurrency']}" for row in rows]
    folds = np.unique(sizes, return_inverse=True)[1] % 4
    print("| Left out | Runs | TPOT, mean | TPOT, median | TTFT, median |")
    for label, groups in (("sizes", folds), ("models", models)):
        ratios = left_out(log_ratios, groups, **fit)
        parts = {label: groups == groups, f"{label}, where TPOT is over its bound": is_possible}
        parts |= {x: own == x for own in (models, frameworks) for x in sorted(set(own))}
        for name, kept in parts.items():
            tpot, ttft = abs(np.expm1(ratios[kept])).T
            figures = (f"{x:.1%}" for x in (tpot.mean(), np.median(tpot), np.median(ttft)))
            print(f"| {name} | {kept.sum()} | {' | '.join(figures)} |", flush=True)
    print("ranges:", np.exp(np.quantile(-ratios, [0.05, 0.95], axis=0)).T.round(2).tolist())


if __name__ == "__main__":
    main(*sys.argv[1:])
