"""Fits `ServingConstants` to published runs of whole servers.

The folder has `served.csv`, with the models that it names in `configs/`, and `full-load.csv`, with
its models in `../model-configs/`.
"""

import csv
import shlex
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.refit.files import update
from perfcalc.dtypes import parse_dtype
from perfcalc.hardware.catalogue import calibration_of, load_chip
from perfcalc.models.fitting import fit_constants
from perfcalc.models.llm.engine import Engine
from perfcalc.models.llm.server import Server, as_served
from perfcalc.models.llm.steps import ServingConstants, StepTimes
from perfcalc.models.step.costs import Pricer
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.traffic import Request, RequestMix
from perfcalc.workloads.llm.weights import stored_and_run
from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.weight_formats import parse_weight_format

FITTED_TO = (
    "Runs of vLLM, TensorRT-LLM and SGLang in NVIDIA's aiconfigurator 0.12.0, and TensorRT-LLM's "
    "published throughputs."
)
START = {
    **dict.fromkeys(("blackwell_factor", "block_scaled_factor", "expert_parallel_factor"), 1),
    **dict.fromkeys(("mxfp4_factor", "lockstep_factor"), 1),
    **{"sequence_s": 1e-5, "prefill_layer_s": 3e-4, "request_s": 0.02, "steps_waited": 3},
}
PULLS = np.array([1.2, 1.2, 1.2, 0.4, 0.4, 0.2, 0.2, 0.2, 0.2])
"""The factors on kernels are drawn back hardest, as they have few models to go by."""
WEIGHTS = np.array([1, 0.15, 2])
"""These weigh a TPOT, a TTFT and a throughput under full load, of which there are few."""
NUDGE, STRIDES = 0.25, (7, 1)
"""A fit to every seventh run finds the constants around which that to all is linearized."""
SAME_MODELS = {"deepseek-v3.1-nvfp4": "deepseek-v3"}


class PublishedRun(NamedTuple):
    model: str
    server: Server
    split: Split
    mix: RequestMix
    clients: int | None
    """None stands for as many as the cache holds."""
    measured: tuple[float, float, float]
    """These are the TPOT, the TTFT and a card's time for a token, or NaN."""


pricer_of = cache(lambda name: Pricer(calibration_of(load_chip(name))))
decoder_of = cache(read_decoder)


@cache
def server_of(config, name, stored, dtype, kv):
    chip = load_chip(name)
    given = (dtype and chip.dtype(dtype), stored and parse_weight_format(stored))
    kv = kv and parse_dtype(kv)
    weights, types = stored_and_run(decoder_of(config), chip.dtype(), chip.dtypes, *given, kv)
    return Server(pricer_of(name), weights, as_served(types, chip), 1, 0.9)


def run_of(config, row, kinds, split, clients, measured):
    mix = RequestMix((Request(int(row["prompt"]), int(row["output"])),))
    server = replace(server_of(config, row["chip"], *kinds), context=mix.context)
    model = config.name.removesuffix(".json")
    return PublishedRun(SAME_MODELS.get(model, model), server, split, mix, clients, measured)


def read_runs(folder):
    def rows(name):
        with Path(folder, name).open(newline="") as file:
            return list(csv.DictReader(file))

    for row in rows("served.csv"):
        # The cache's type was not recorded, and fp8 is usual with narrow matmuls.
        kv = "fp8" if row["compute_dtype"] in ("fp8", "fp4") else None
        kinds = row["weight_dtype"], row["compute_dtype"], kv
        split, config = (
            Split(int(row["tp"]), int(row["ep"])),
            Path(folder, "configs", row["config"]),
        )
        measured = float(row["tpot_s"]), float(row["ttft_s"]), np.nan
        yield run_of(config, row, kinds, split, int(row["concurrency"]), measured)
    for row in rows("full-load.csv"):
        words, config = shlex.split(row["flags"]), Path(folder, "../model-configs", row["config"])
        flags = dict(zip(words[::2], words[1::2], strict=True))
        kinds = [flags.get(f"--{name}") for name in ("weight-dtype", "dtype", "kv-dtype")]
        split = Split(*(int(flags.get(f"--{name}", 1)) for name in Split._fields))
        measured = np.nan, np.nan, 1 / float(row["tokens_per_s_per_chip"])
        yield run_of(config, row, kinds, split, None, measured)


def played(runs, constants, known=None):
    """Gives the estimates of `measured`. Runs that `known` has a row for are not played again."""
    times, found = {}, []
    for index, run in enumerate(runs):
        if known and index in known:
            found.append(known[index])
            continue
        key = run.server.pricer, run.server.weights, run.server.types, run.split
        if key not in times:
            times[key] = StepTimes(run.server, run.split, ServingConstants(**constants))
        engine = Engine(run.server, times[key], run.mix)
        clients = run.clients or engine.largest_batch
        outcome = engine.with_clients(clients)
        token_s = run.split.gpus * outcome.stay_s / (clients * run.mix.generate)
        found.append(
            (outcome.tpots_s @ outcome.weights, outcome.ttfts_s @ outcome.weights, token_s)
        )
    return np.array(found)


def step_s(run, constants):
    times = StepTimes(run.server, run.split, ServingConstants(**constants))
    return sum(cost.estimate_s for cost in times.costs(times.decoding(1, 512)))


def linearized(runs, around):
    """Playing every run takes seconds, so the fit works on their slopes in each constant."""
    base, slopes = played(runs, around), []
    for name, value in around.items():
        nudged = around | {name: value * (1 + NUDGE)}
        is_factor = name.endswith("_factor")
        same = {
            i: base[i]
            for i, run in enumerate(runs)
            if is_factor and step_s(run, nudged) == step_s(run, around)
        }
        slopes.append((played(runs, nudged, same) / base - 1) / NUDGE)
    measured, slopes = np.array([run.measured for run in runs]), np.array(slopes)
    is_factor = np.array([name.endswith("_factor") for name in around])

    def log_ratios(constants):
        moves = np.array([constants[name] / value - 1 for name, value in around.items()])
        changes = moves[:, None, None] * slopes
        factors = np.maximum(0.1, 1 + changes[is_factor]).prod(0) + changes[~is_factor].sum(0)
        return np.nan_to_num(np.log(base * np.maximum(0.05, factors) / measured))

    return log_ratios


def print_errors(label, runs, ratios):
    models = np.array([run.model for run in runs])
    errors = abs(np.expm1(ratios * [1, 1, -1]))  # a throughput is one over a token's time
    is_full = np.array([run.clients is None for run in runs])
    for name, kept in {
        label: models == models,
        **{x: models == x for x in sorted(set(models))},
    }.items():
        (tpot, ttft, _), full = errors[kept & ~is_full].T, errors[kept & is_full, 2]
        figures = (tpot.mean(), np.median(tpot), np.median(ttft)) if len(tpot) else (np.nan,) * 3
        cells = [len(tpot), *(f"{x:.1%}" for x in figures), len(full)]
        cells.append(f"{full.mean() if len(full) else np.nan:.1%}")
        print(f"| {name} | {' | '.join(map(str, cells))} |".replace("nan%", "-"), flush=True)


def refit(folder):
    runs, constants = list(read_runs(folder)), START
    for stride in STRIDES:
        log_ratios = linearized(runs[::stride], constants)
        fit = partial(
            fit_constants,
            lambda c, of=log_ratios: WEIGHTS * of(c),
            START,
            PULLS / stride,
            outlier=0.03,
        )
        constants = fit()
    sizes = [f"{run.mix.prompt} {run.mix.generate} {run.clients}" for run in runs]
    folds, models = np.unique(sizes, return_inverse=True)[1] % 4, [run.model for run in runs]
    print("| Left out | Runs | TPOT, mean | TPOT, median | TTFT, median | Full load | Mean |")
    for label, groups in (("sizes", folds), ("models", np.array(models))):
        # Each run is played again, with the constants of the fit that did not see it.
        ratios = np.zeros((len(runs), 3))
        for group in np.unique(groups):
            own = [run for run, each in zip(runs, groups, strict=True) if each == group]
            estimates = played(own, fit(seen=groups != group))
            ratios[groups == group] = np.log(estimates / [run.measured for run in own])
        print_errors(label, runs, ratios)
    (tpot_low, ttft_low), (tpot_high, ttft_high) = np.exp(
        np.nanquantile(-ratios[:, :2], [0.05, 0.95], 0)
    ).tolist()
    ranges = {"tpot_low": tpot_low, "tpot_high": tpot_high}
    ranges |= {"ttft_low": ttft_low, "ttft_high": ttft_high}
    return update(
        {"serving": {"fitted_to": FITTED_TO, **constants, **ranges}}, "fitted", "llm.yaml"
    )
