"""Fits the constants of the collectives to NVIDIA's published times.

The folder has `collectives.csv`, whose columns are `chip`, `op`, `library`, `gpus`, `nodes`,
`message_bytes` and `time_us`. The errors are on message sizes that each fit left out.
"""

import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.refit.files import update_chip, with_sections
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.models.predict.estimate import model_of
from perfcalc.models.predict.fit import fit_kernel
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.workload import OpCall

START = {"start_us": 5, "hop_us": 1, "quick_share": 0.6, "bulk_us": 12, "bulk_hop_us": 2}
START |= {"share_of_2": 0.65, "share_of_4": 0.7, "share_of_8": 0.75}
SERVERS = ("vllm", "trtllm")
STARTS_FROM = {"gb200": "b200"}  # it has no times of eight cards


def groups_in(folder):
    groups = defaultdict(list)
    with Path(folder, "collectives.csv").open(newline="") as file:
        for row in (row for row in csv.DictReader(file) if row["library"] in ("nccl", *SERVERS)):
            op = OPS[row["op"]](bytes=int(row["message_bytes"]), gpus=int(row["gpus"]))
            op = replace(op, is_served=True) if row["library"] in SERVERS else op
            chip = load_chip(row["chip"])
            call = OpCall(op, chip.dtype(), time_s=float(row["time_us"]) * 1e-6)
            groups[row["chip"], model_of(op, chip.dtype(), chip).name].append(call)
    return dict(sorted(groups.items()))


def refit(folder):
    fits, changes, errors = {}, {}, defaultdict(list)
    for (name, kernel), calls in groups_in(folder).items():
        start = fits[STARTS_FROM[name], kernel].constants if name in STARTS_FROM else START
        chip, reference = (with_sections(load_chip(x), {kernel: start}) for x in (name, "h100"))
        calibration = replace(calibration_of(chip), reference=reference)
        fits[name, kernel] = found = fit_kernel(kernel, calls, calibration, start)
        library = "a server's" if "server" in kernel else "NCCL"
        for group in (name, "PCIe" if "pcie" in kernel else "NVLink"):
            errors[group, library] += list(found.errors_unseen)
    for (name, kernel), found in fits.items():
        changes |= update_chip(name, {kernel: found.constants | found.ranges}, "aiconfigurator")
    print("| Cards | Library | Times | Mean error |")
    for (group, library), own in errors.items():
        print(f"| {group} | {library} | {len(own)} | {np.abs(own).mean():.1%} |")
    return changes
