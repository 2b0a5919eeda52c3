"""Runs a module's step on a CUDA or ROCm GPU, under the profiler and without it."""

import gc
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from perfcalc.workloads.readers.module.moving import borrowed, moved_inputs
from perfcalc.workloads.readers.module.step import (
    Built,
    Mode,
    forward,
    last_outputs,
    loss_of,
    outputs_of,
)
from perfcalc.workloads.readers.trace import read_ranks
from perfcalc.workloads.workload import OpCall

_WARM_STEPS, _TIMED_STEPS = 3, 5


class MeasuredStep(NamedTuple):
    calls: list[OpCall]
    wall_s: float
    """It is timed without the profiler, which slows the host."""
    peak_memory_bytes: int


def _optimizer(module: nn.Module, name: str) -> torch.optim.Optimizer:
    weights = module.parameters()
    if name == "adamw":
        return torch.optim.AdamW(weights, 1e-5, fused=True)
    if name == "adafactor":
        return torch.optim.Adafactor(weights, 1e-5)
    is_dense = not any(getattr(each, "sparse", False) for each in module.modules())
    return torch.optim.SGD(weights, 1e-5, momentum=0.9 * (name == "momentum"), fused=is_dense)


def stepper(built: Built, mode: Mode) -> Callable[[], None]:
    module, inputs = built
    module.train(mode.train)
    optimizer = _optimizer(module, mode.optimizer) if mode.train else None
    runnable: Any = torch.compile(module) if mode.compile else module
    last: list[int] = []

    def step() -> None:
        with torch.set_grad_enabled(mode.train):
            output = forward(runnable, inputs, mode)
            if optimizer:
                outputs = outputs_of(output)
                last[:] = last or last_outputs(outputs)  # only the first step walks the graph
                loss_of(outputs[i] for i in last).backward()
                optimizer.step()
                optimizer.zero_grad()
        torch.cuda.synchronize()

    return step


def measure_step(
    build: Callable[[], Built], mode: Mode, *, is_lent: bool = False, with_modules: bool = False
) -> MeasuredStep:
    """A module that `is_lent` is somebody's own, so copies of its weights are trained."""
    if not is_lent:  # code that has seen other sizes would be compiled for dynamic shapes
        torch.compiler.reset()
    gc.collect()
    torch._C._cuda_clearCublasWorkspaces()
    others_bytes = torch.cuda.memory_allocated()
    with torch.device("cuda"):
        module, inputs = build()

    def move(x: torch.Tensor) -> torch.Tensor:
        return x.detach().to("cuda", copy=is_lent).requires_grad_(x.requires_grad)

    inputs = moved_inputs(inputs, move)
    with borrowed(module, move):
        step = _measured(stepper((module, inputs), mode), with_modules)
    return step._replace(peak_memory_bytes=step.peak_memory_bytes - others_bytes)


def _measured(step: Callable[[], None], with_modules: bool) -> MeasuredStep:
    walls_s = []
    for _ in range(_WARM_STEPS):
        step()
    torch.cuda.reset_peak_memory_stats()
    for _ in range(_TIMED_STEPS):
        start_s = time.perf_counter()
        step()
        walls_s.append(time.perf_counter() - start_s)
    peak_bytes = torch.cuda.max_memory_allocated()
    with torch.profiler.profile(
        record_shapes=True, with_stack=with_modules, acc_events=True
    ) as profile:
        step()
    with tempfile.TemporaryDirectory() as folder:
        profile.export_chrome_trace(path := str(Path(folder) / "step.json"))
        return MeasuredStep(next(read_ranks(path)).calls, statistics.median(walls_s), peak_bytes)
