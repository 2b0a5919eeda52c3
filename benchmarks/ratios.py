"""How wrong the ratio of two estimates on one chip is, beside how wrong each of them is.

Run `python -m benchmarks.ratios FOLDER`. The folder is the refit's, with `served.csv`, `configs/`
and `training.csv`. The last column is behind `_UNSHARED_ERROR` in `api/common/trust.py`.
"""

import csv
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.refit import served, training

SERVER = ("config", "chip", "framework", "version", "series", "weight_dtype", "compute_dtype")
SERVER += ("prompt", "output")


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def show(label, rows, errors, same):
    """Pairs the rows that agree in the keys `same`. Errors are logarithms of ratios."""
    groups = defaultdict(list)
    for row, error in zip(rows, errors, strict=True):
        groups[tuple(row[key] for key in same)].append(error)
    gaps = [abs(a - b) for own in groups.values() for a, b in combinations(own, 2)]
    width, gap = np.ptp(np.quantile(errors, [0.05, 0.95])), np.quantile(gaps, 0.9)
    print(
        f"| {label} | {len(gaps)} | {np.exp(width):.2f} | {np.exp(gap):.2f} | {gap / width:.2f} |"
    )


def main(folder):
    print("| Pairs | Count | 90% range, high over low | 90% of ratios within | Share |")
    rows = rows_of(folder / "served.csv")
    errors = [np.log(served.point_of(folder, row).tpot_s / float(row["tpot_s"])) for row in rows]
    show("TPOT, two splits", rows, errors, (*SERVER, "concurrency"))
    show("TPOT, two sizes", rows, errors, (*SERVER, "tp", "ep"))
    rows = rows_of(folder / "training.csv")
    errors = [np.log(training.run_of(r).tokens_per_s / float(r["tokens_per_s"])) for r in rows]
    show("Training, two settings", rows, errors, ("model", "chip", "precision"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
