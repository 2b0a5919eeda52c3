"""Rates of the arithmetic units, and the cost of a launch."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import torch

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.kernel import Target
from perfcalc.kernels.probes import arithmetic
from perfcalc.kernels.probes.micro import Micro
from perfcalc.kernels.toolchain import CannotRunError, Gpu
from perfcalc.measure.probes.lab import Lab, Reading, Trial
from perfcalc.measure.probes.sustain import sustain
from perfcalc.measure.timers import BURST_S

_TRIAL_ROUNDS = 64
_EAGER_CALLS = 2000


def _sized(lab: Lab, build: Callable[[Target, Gpu, int], Micro], dtype: str) -> Micro:
    """With as many rounds as last one burst: rates differ a hundredfold between GPUs and types."""
    gpu, rounds = lab.gpu, _TRIAL_ROUNDS
    for _ in range(2):
        micro = build(lab.target(dtype), gpu, rounds)
        time_s = min(lab.stopwatch.stream_times_s(lab.stopwatch.evict, micro.run, 2))
        rounds = max(1, round(rounds * BURST_S / time_s))
    return build(lab.target(dtype), gpu, rounds)


def _micro(lab: Lab, unit: str, dtype: str) -> Micro:
    if dtype not in (arithmetic.MATRIX_OPCODES if unit == "matrix" else arithmetic.VECTOR_STEPS):
        raise CannotRunError(f"there is no probe of the {unit} unit in this type")
    return _sized(lab, arithmetic.dots if unit == "matrix" else arithmetic.multiply_adds, dtype)


def burst_rate(lab: Lab, unit: str, dtype: str) -> Reading:
    return lab.burst(_micro(lab, unit, dtype))


def sustained_rate(lab: Lab, unit: str, dtype: str) -> Reading:
    return lab.once(_sustained, unit, dtype)


def _sustained(lab: Lab, unit: str, dtype: str) -> Reading:
    return sustain(lab, _micro(lab, unit, dtype))


def matrix(lab: Lab) -> Iterator[Trial]:
    for dtype in arithmetic.MATRIX_OPCODES:
        yield Trial(dtype, "flops_per_s", partial(burst_rate, lab, "matrix", dtype), dtype)


def sustained(lab: Lab) -> Iterator[Trial]:
    for dtype in arithmetic.MATRIX_OPCODES:
        yield Trial(dtype, "flops_per_s", partial(sustained_rate, lab, "matrix", dtype), dtype)


def vector(lab: Lab) -> Iterator[Trial]:
    for dtype in arithmetic.VECTOR_STEPS:
        yield Trial(dtype, "flops_per_s", partial(burst_rate, lab, "vector", dtype), dtype)
    yield Trial("exp", "exp_per_s", lambda: lab.burst(_sized(lab, arithmetic.exponentials, "fp32")))


def matmul(lab: Lab) -> Iterator[Trial]:
    on_gpus = (*arithmetic.MATRIX_OPCODES, "fp32")
    for dtype in ("fp32", "fp64", "bf16") if lab.device.kind == "cpu" else on_gpus:
        yield Trial(dtype, "flops_per_s", partial(_library_rate, lab, dtype), dtype)


def _library_rate(lab: Lab, dtype: str) -> Reading:
    if dtype == "tf32" and lab.device.is_nvidia and torch.cuda.get_device_capability() < (8, 0):
        raise CannotRunError("this GPU has no tf32")  # torch would quietly use fp32
    lab.ceilings.measure_matmul(DTYPES[dtype])
    if (ceiling := lab.ceilings.matmuls[DTYPES[dtype]]) is None:
        raise CannotRunError(f"torch has no {dtype} matmul on this device")
    return Reading(*ceiling)


def launch(lab: Lab) -> Iterator[Trial]:
    yield Trial("in a graph", "time_s", partial(_in_graph, lab))
    yield Trial("from Python", "time_s", partial(_eager, lab))


def _in_graph(lab: Lab) -> Reading:
    if not lab.device.is_nvidia:
        raise CannotRunError("it needs an NVIDIA GPU")
    return Reading(lab.ceilings.launch_s, "torch neg")


def _eager(lab: Lab) -> Reading:
    x, times_s = torch.ones(1, device=lab.device.handle), []
    for _ in range(3):
        started_s = time.perf_counter()
        for _ in range(_EAGER_CALLS):
            x.neg_()
        lab.device.synchronize()
        times_s.append((time.perf_counter() - started_s) / _EAGER_CALLS)
    return Reading(min(times_s), "torch neg_")
