"""Rates of the arithmetic units, and the cost of a launch."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import torch

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.common.toolchain import CannotRunError, GpuLimits, gpu_of
from perfcalc.kernels.probes import arithmetic
from perfcalc.kernels.probes.micro import Micro
from perfcalc.measure.probes.runner import ProbeRunner, Reading, Trial
from perfcalc.measure.probes.sustain import sustain
from perfcalc.measure.timing.bursts import BURST_S

_TRIAL_ROUNDS = 64
_EAGER_CALLS = 2000


def _sized(
    runner: ProbeRunner, build: Callable[[Target, GpuLimits, int], Micro], dtype: str
) -> Micro:
    """Runs as many rounds as fill one burst: rates differ a hundredfold between GPUs and types."""
    gpu, rounds = runner.gpu, _TRIAL_ROUNDS
    for _ in range(2):
        micro = build(runner.target(dtype), gpu, rounds)
        time_s = min(runner.stopwatch.stream_times_s(runner.stopwatch.evict, micro.run, 2))
        rounds = max(1, round(rounds * BURST_S / time_s))
    return build(runner.target(dtype), gpu, rounds)


def _micro(runner: ProbeRunner, unit: str, dtype: str) -> Micro:
    if dtype not in (arithmetic.MATRIX_OPCODES if unit == "matrix" else arithmetic.VECTOR_STEPS):
        raise CannotRunError(f"there is no probe of the {unit} unit in this type")
    return _sized(runner, arithmetic.dots if unit == "matrix" else arithmetic.multiply_adds, dtype)


def burst_rate(runner: ProbeRunner, unit: str, dtype: str) -> Reading:
    return runner.burst(_micro(runner, unit, dtype))


def sustained_rate(runner: ProbeRunner, unit: str, dtype: str) -> Reading:
    return runner.once(_sustained, unit, dtype)


def _sustained(runner: ProbeRunner, unit: str, dtype: str) -> Reading:
    return sustain(runner, _micro(runner, unit, dtype))


def matrix(runner: ProbeRunner) -> Iterator[Trial]:
    for dtype in arithmetic.MATRIX_OPCODES:
        yield Trial(dtype, "flops_per_s", partial(burst_rate, runner, "matrix", dtype), dtype)


def sustained(runner: ProbeRunner) -> Iterator[Trial]:
    for dtype in arithmetic.MATRIX_OPCODES:
        yield Trial(dtype, "flops_per_s", partial(sustained_rate, runner, "matrix", dtype), dtype)


def vector(runner: ProbeRunner) -> Iterator[Trial]:
    for dtype in arithmetic.VECTOR_STEPS:
        yield Trial(dtype, "flops_per_s", partial(burst_rate, runner, "vector", dtype), dtype)
    yield Trial(
        "exp", "exp_per_s", lambda: runner.burst(_sized(runner, arithmetic.exponentials, "fp32"))
    )


def matmul(runner: ProbeRunner) -> Iterator[Trial]:
    on_gpus = (*arithmetic.MATRIX_OPCODES, "fp32")
    for dtype in ("fp32", "fp64", "bf16") if runner.device.kind == "cpu" else on_gpus:
        yield Trial(dtype, "flops_per_s", partial(_library_rate, runner, dtype), dtype)


def _library_rate(runner: ProbeRunner, dtype: str) -> Reading:
    if dtype == "tf32" and not gpu_of(runner.device.handle).has_tf32:
        raise CannotRunError("this GPU has no tf32")  # torch would quietly use fp32
    runner.ceilings.measure_matmul(DTYPES[dtype])
    if (ceiling := runner.ceilings.matmuls[DTYPES[dtype]]) is None:
        raise CannotRunError(f"torch has no {dtype} matmul on this device")
    return Reading(*ceiling)


def launch(runner: ProbeRunner) -> Iterator[Trial]:
    yield Trial("in a graph", "time_s", partial(_in_graph, runner))
    yield Trial("from Python", "time_s", partial(_eager, runner))


def _in_graph(runner: ProbeRunner) -> Reading:
    if not runner.device.is_nvidia:
        raise CannotRunError("it needs an NVIDIA GPU")
    return Reading(runner.ceilings.launch_s, "torch neg")


def _eager(runner: ProbeRunner) -> Reading:
    x, times_s = torch.ones(1, device=runner.device.handle), []
    for _ in range(3):
        started_s = time.perf_counter()
        for _ in range(_EAGER_CALLS):
            x.neg_()
        runner.device.synchronize()
        times_s.append((time.perf_counter() - started_s) / _EAGER_CALLS)
    return Reading(min(times_s), "torch neg_")
