"""Fits `TrainingConstants` to MosaicML's published runs, in the folder's `training.csv`."""

import csv
import json
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.refit.files import update
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.hardware.fitted import TrainingConstants
from perfcalc.models.fitting import fit_constants, left_out
from perfcalc.models.llm.training import OLDER_ATTENTION, TrainingRun
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.llm.parts.base import ForwardPass, Sequences, Types
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.training import MicroBatch
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.readers.model_config import read_decoder

FITTED_TO = "Runs of MPT models in MosaicML's llm-foundry."
START = {"attention_factor": 1, "hopper_attention_factor": 1.5, "small_ops_factor": 1.5}
START |= {"contention_share": 0.5, "between_steps_s": 0.02}
KEYS = {"n_layer": "layers", "n_embd": "width", "n_head": "heads", "n_inner": "ffn_width"}
KEYS |= {"vocab_size": "vocab", "n_positions": "seq_len"}


@cache
def pricer_of(name):
    return Pricer(calibration_of(load_chip(name)))


def run_of(row):
    """These MPT models have GPT-2's shape."""
    with tempfile.TemporaryDirectory() as folder:
        config = {"model_type": "gpt2"} | {key: int(row[name]) for key, name in KEYS.items()}
        Path(folder, "config.json").write_text(json.dumps(config))
        decoder = read_decoder(folder)
    chip, length = load_chip(row["chip"]), int(row["seq_len"])
    sequences = (Sequences(int(row["micro_batch"]), length, length),)
    step = ForwardPass(Types(*[chip.dtype()] * 3), Split(), sequences, is_training=True)
    weights, matmul = Weights(decoder, chip.dtype()), chip.dtype(row["precision"])
    micro = MicroBatch(weights, step, matmul, 0, OLDER_ATTENTION)
    gpus, batches, recompute = (
        int(row[k]) for k in ("gpus", "grad_accum", "activation_checkpointing")
    )
    zero = 3 if row["sharding"] == "full_shard" else 2
    return TrainingRun(pricer_of(chip.name), micro, gpus, batches, bool(recompute), zero, 0.98)


def refit(folder):
    with Path(folder, "training.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    runs, measured = list(map(run_of, rows)), np.array([float(row["tokens_per_s"]) for row in rows])

    def log_ratios(constants):
        own = (replace(run, constants=TrainingConstants(**constants)) for run in runs)
        return np.log([run.tokens_per_s for run in own] / measured)

    highest = {"contention_share": 1}
    fit = partial(fit_constants, log_ratios, START, 0.1, highest=highest, outlier=0.03)
    models, chips = (np.array([row[key] for row in rows]) for key in ("model", "chip"))
    ratios, nodes = left_out(log_ratios, fit, models), np.array([run.gpus > 8 for run in runs])
    parts = {"all": measured > 0, "several nodes": nodes}
    parts |= {x: own == x for own in (models, chips) for x in sorted(set(own))}
    print("| Runs | Count | Mean error, with each model left out | Bias |")
    for name, kept in parts.items():
        errors = np.expm1(ratios[kept])
        print(f"| {name} | {kept.sum()} | {abs(errors).mean():.1%} | {errors.mean():+.1%} |")
    fullest = max(sum(run.memory) / run.room_bytes for run in runs)
    print(f"{sum(run.fits for run in runs)} of {len(runs)} fit; the fullest takes {fullest:.0%}")
    low, high = np.exp(np.quantile(ratios, [0.05, 0.95])).tolist()
    constants = {"fitted_to": FITTED_TO, **fit(), "step_low": low, "step_high": high}
    return update({"training": constants}, "fitted", "llm.yaml")
