"""Fits how much longer Inductor's kernels take than those that a dry run expects of it."""

from dataclasses import replace

import numpy as np

from benchmarks.refit.files import update
from benchmarks.refit.host import FITTED_TO, fitted_runs
from perfcalc.models.fitting import fit_constants
from perfcalc.models.step.costs import total_s
from perfcalc.workloads.ops.streams import Fused


def estimate_s(run, slowdown):
    calls = [
        call._replace(op=replace(call.op, slowdown=slowdown)) if type(call.op) is Fused else call
        for call in (cost.call for cost in run.costs)
    ]
    return total_s(run.pricer.costs(calls))


def refit():
    steps = [
        (estimate_s(run, 1), estimate_s(run, 2), float(row["kernel_time_us"]) / 1e6)
        for row, run in fitted_runs()
        if run.mode.compile
    ]
    if not steps:
        return {}
    plain_s, doubled_s, measured_s = np.array(steps).T

    def log_ratios(constants):
        return np.log((plain_s + (constants["slowdown"] - 1) * (doubled_s - plain_s)) / measured_s)

    found = fit_constants(log_ratios, {"slowdown": 1.0}, 0.01, outlier=0.05)
    print(f"Compiled kernels fit {len(steps)} steps within {abs(log_ratios(found)).mean():.1%}.")
    return update({"outline": {"fitted_to": FITTED_TO, **found}}, "fitted", "compiler.yaml")
