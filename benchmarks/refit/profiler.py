"""Fits what PyTorch's profiler costs the host, to steps that were also timed with no profiler."""

import csv

import numpy as np

from benchmarks.refit.files import update
from benchmarks.refit.own import TIMES
from perfcalc.hardware.fitted import ProfilerCost
from perfcalc.models.fitting import fit_constants
from perfcalc.models.step.idle import IdleAnalysis
from perfcalc.models.step.replay import Replay
from perfcalc.workloads.readers.trace import read_ranks

FITTED_TO = (
    "Ten steps that wait for the host, with and without stacks, in benchmarks/times/h100-hosts."
)
START = {"share": 0.7, "op_us": 3, "runtime_us": 3, "function_us": 1}


def refit():
    with (TIMES / "h100-hosts" / "steps.csv").open(newline="") as file:
        walls_us = {row["trace"]: float(row["wall_time_us"]) for row in csv.DictReader(file)}
    ranks = [next(read_ranks(TIMES / "h100-hosts" / f"{name}.json.gz")) for name in walls_us]

    def log_ratios(constants):
        replays = (Replay(IdleAnalysis(rank, ProfilerCost(**constants))) for rank in ranks)
        return np.log([replay.uncured_s * 1e6 for replay in replays]) - np.log([*walls_us.values()])

    found = fit_constants(log_ratios, START, 0.1, highest={"share": 1}, outlier=0.05)
    print(
        f"The profiler's cost fits {len(ranks)} steps within {abs(log_ratios(found)).mean():.1%}."
    )
    return update({"profiler_cost": {"fitted_to": FITTED_TO, **found}}, "fitted", "host.yaml")
