"""`model` against steps that were timed on an H100: `python -m benchmarks.recorded_steps`.

It needs transformers, and no GPU. The steps were run with PyTorch 2.11 and transformers 5.17.
"""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

import torch

from benchmarks import models
from benchmarks.steps import builder
from benchmarks.trained.unseen import UNSEEN
from perfcalc import load_chip
from perfcalc.api.model.runs import predicted_runs
from perfcalc.workloads.readers.module.builder import builders
from perfcalc.workloads.readers.module.step import Mode

STEPS = Path(__file__).parent / "times" / "h100-whole-steps.csv"
COLUMNS = ("kernel_time_us", "wall_time_us", "peak_memory_bytes")


def recorded_runs(*, unseen):
    """Yields each timed step with its dry run, for the models that were in no fit or the rest."""
    for row in csv.DictReader(STEPS.read_text().splitlines()):
        build = builder(row["model"])
        if (build in models.UNSEEN + UNSEEN) == unseen:
            train, autocast, compiled = (
                row[key] == "1" for key in ("train", "autocast", "compile")
            )
            mode = Mode(train, torch.bfloat16 if autocast else None, compiled)
            yield row, *predicted_runs(builders(build, ()), [load_chip("h100")], mode)


def main():
    errors = defaultdict(list)
    print("| Model | Step | Kernels | On the clock | Peak memory |")
    for unseen in (True, False):
        for row, run in recorded_runs(unseen=unseen):
            way = "compiled" if run.mode.compile else "eager"
            estimates = (run.estimate_s * 1e6, run.step_s * 1e6, run.peak_bytes)
            pairs = zip(COLUMNS, estimates, strict=True)
            own = {key: x / float(row[key]) - 1 for key, x in pairs if row[key]}
            step = f"{way} {'training' if run.mode.train else 'forward'}"
            print(
                f"| {row['model']} | {step} |",
                *(f"{own[key]:+.1%} |" if key in own else "|" for key in COLUMNS),
                flush=True,
            )
            for key, error in own.items():
                errors[
                    row["model"].split(".")[0], "unseen" if unseen else "fitted", way, key
                ].append(abs(error))
    for key, own in errors.items():
        print(f"{' '.join(key)}: mean {mean(own):.1%}, worst {max(own):.1%}, of {len(own)} steps")


if __name__ == "__main__":
    main()
