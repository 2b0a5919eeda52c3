"""Fills the compilers' caches in parallel, so that a benchmark's time goes to measuring."""

import multiprocessing
import os
from contextlib import suppress
from pathlib import Path

from perfcalc.measure.bench.records import Job
from perfcalc.measure.bench.targets import parse_selections

COMPILED = ("triton", "portable", "compile", "liger", "deepgemm")


def _compile_share(runs, share, shares):
    import torch

    from perfcalc.measure.bench.plan import Planner
    from perfcalc.measure.device import find_device

    work = []
    for ops, dtypes, names in runs:
        job = Job(parse_selections([ops]), [], dtypes.split(","), names.split(","), None, Path())
        cases = Planner(job._replace(free_bytes=2**36), find_device(None), print, {}).cases()
        work += [(case, c) for case in cases for c in case.contenders if c.name in COMPILED]
    for case, contender in sorted(work, key=lambda pair: pair[1].name)[share::shares]:
        with suppress(Exception):  # the benchmark itself will say why
            contender.build()(*case.inputs())
        torch.cuda.empty_cache()


def precompile(runs):
    """Each run is the ops, data types and contenders of one call of `bench`."""
    shares = min(14, os.cpu_count())
    with multiprocessing.get_context("spawn").Pool(shares) as pool:
        pool.starmap(_compile_share, [(list(runs), share, shares) for share in range(shares)], 1)
