"""Fits the constants that rank our Hopper matmuls' tiles, to `benchmarks.hopper_tiles`' times."""

import csv
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.refit import files
from perfcalc.dtypes import DTYPES
from perfcalc.models.tile.hopper_choice import Config, choices_on_hopper
from perfcalc.models.tile.hopper_time import TileCosts
from perfcalc.models.tile.int4_tiles import int4_choices
from perfcalc.workloads.ops.matmul import Gemm

TIMES, SMS = Path(__file__).parents[1] / "times", 132
DRAM_BYTES_PER_US = {"h200": 4.4e6, "h100": 3.1e6}
"""This is what each card's longest one-row matmuls read."""
EVERY = {"tensor_share": 1.1, "load_bytes_per_us": 1.5e5, "step_us": 0.02, "tile_us": 0.5}
EVERY |= {"stored_per_us": 3e4, "start_us": 2.0, "sharpness": 3.0}
L2, MERGE = {"l2_bytes_per_us": 1e5}, {"merge_us": 0.8, "merged_per_us": 6e5}
WEIGHTS = {"token_share": 0.7, "repeat_share": 0.2, "crowding": 0.3}
SPLIT = {"merged_per_us": 1e4, "cluster_us": 0.1, "piled_blocks": 0.3, "handover_us": 0.6}
HIGHEST = {"tensor_share": 1.5, "token_share": 1.0, "crowding": 1.0}
STARTS = {
    **dict.fromkeys(
        ("swapped", "swapped_fp8"), EVERY | L2 | WEIGHTS | MERGE | {"rest_columns": 50.0}
    ),
    **dict.fromkeys(("strips", "helped"), EVERY | L2),
    **dict.fromkeys(
        ("clustered", "clustered_fp8"),
        EVERY | L2 | WEIGHTS | {"fewest_tokens": 48.0, "cluster_us": 0.1},
    ),
    "int4": EVERY | SPLIT | {"step_us": 0.2, "unpack_us": 0.1},
}


def card_of(kernel):
    return "h100" if kernel == "int4" else "h200"


def name_of(tile):
    fields = (tile.strips, tile.helped_steps) if isinstance(tile, Config) else map(int, tile)
    return " ".join([type(tile).__name__, *map(str, fields)])


def models_for(sms, kind, gemm):
    """Gives each tile's kernel, and its time as a function of that kernel's constants."""
    if kind == "int4":
        return {tile: ("int4", partial(tile.time_us, sms, gemm)) for tile in int4_choices(gemm)}
    read_bytes = DTYPES[kind].bytes_of(gemm.operands)
    return {
        tile: (tiling.kernel, partial(tiling.time_us, sms, read_bytes))
        for tile, tiling in choices_on_hopper(sms, gemm, DTYPES[kind]).items()
    }


@cache
def measured(card):
    """Gives the kernel, the model and the time of each tile, by type and shape."""
    times_us = defaultdict(dict)
    for row in csv.DictReader((TIMES / f"{card}-tiles.csv").read_text().splitlines()):
        gemm = Gemm(*(int(row[size]) for size in "mnk"))
        times_us[row["type"], gemm][row["tile"]] = float(row["time_us"])
    return {
        shape: [
            (*model, own[name_of(tile)])
            for tile, model in models_for(SMS, *shape).items()
            if name_of(tile) in own
        ]
        for shape, own in times_us.items()
    }


def fit(kernel):
    """Tiles near a shape's best count most, and so do errors that differ within a shape."""
    from perfcalc.models.fitting import fit_constants

    rows = [
        (place, model, time_us, min(each[2] for each in tiles) / time_us)
        for place, tiles in enumerate(measured(card_of(kernel)).values())
        for own, model, time_us in tiles
        if own == kernel
    ]
    places, models, times_us, nearness = map(np.array, zip(*rows, strict=True))

    def residuals(constants):
        costs = TileCosts(**constants, dram_bytes_per_us=DRAM_BYTES_PER_US[card_of(kernel)])
        errors = np.log([model(costs) for model in models] / times_us)
        shared = np.bincount(places, errors)[places] / np.bincount(places)[places]
        return (errors - shared / 2) * nearness**2

    return fit_constants(residuals, STARTS[kernel], pull=0.01, highest=HIGHEST)


def refit():
    groups = {
        kernel: {"fitted_to": f"The {card.upper()}'s times in {card}-tiles.csv.", **fit(kernel)}
        for kernel in STARTS
        for card in [card_of(kernel)]
    }
    return files.update(groups, "fitted", "hopper_matmul.yaml")
