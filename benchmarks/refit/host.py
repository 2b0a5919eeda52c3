"""Fits what PyTorch's launches cost the host, to dry runs of steps that were timed on the clock."""

from importlib.metadata import version

import numpy as np

from benchmarks.recorded_steps import recorded_runs
from benchmarks.refit.files import update
from perfcalc.hardware.fitted import HostCost
from perfcalc.models.fitting import fit_constants

FITTED_TO = "The steps in benchmarks/times/h100-whole-steps.csv, but for those of unseen models."
TIMED_WITH = "5.17"
START = HostCost(3, 5, 8, 10, 6, 30, 12, 40)._asdict()


def fitted_runs():
    if version("transformers").startswith(f"{TIMED_WITH}."):  # others run other ops, as in T5
        return recorded_runs(unseen=False)
    print(f"These constants are kept, as their steps need transformers {TIMED_WITH}.")
    return ()


def refit():
    steps = []
    for row, run in fitted_runs():
        if not row["wall_time_us"]:
            continue
        # The kernels take what they were measured to, so that their error is not the host's.
        scale = float(row["kernel_time_us"]) / 1e6 / run.estimate_s
        kernels_s = [scale * cost.estimate_s for cost in run.costs]
        steps.append((run.host, kernels_s, float(row["wall_time_us"]) / 1e6))
    if not steps:
        return {}

    def log_ratios(constants):
        cost = HostCost(**constants)
        return np.log([host.step_s(cost, kernels_s) / wall_s for host, kernels_s, wall_s in steps])

    found = fit_constants(log_ratios, START, 0.1, outlier=0.05)
    print(f"The host's costs fit {len(steps)} steps within {abs(log_ratios(found)).mean():.1%}.")
    return update({"host_cost": {"fitted_to": FITTED_TO, **found}}, "fitted", "host.yaml")
