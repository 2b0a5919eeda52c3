"""Reads a PyTorch module into ops, by a dry run on tensors that have shapes and no memory."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch import nn

from perfcalc import display
from perfcalc.errors import InputError
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.readers.module.errors import depends_on_data, users_errors
from perfcalc.workloads.readers.module.gpu_paths import as_on_a_gpu, seeing_inner_calls
from perfcalc.workloads.readers.module.memory import rounded
from perfcalc.workloads.readers.module.recorder import Recorder
from perfcalc.workloads.readers.module.step import (
    Built,
    Mode,
    forward,
    leading_size,
    loss_of,
    moved_inputs,
)
from perfcalc.workloads.readers.module.values import Values
from perfcalc.workloads.workload import OpCall

_WORKSPACE_BYTES = 33 * 2**20
"""What cuBLAS and cuBLASLt hold on Hopper for each thread that multiplies. Backward has its own."""


class DryRun(NamedTuple):
    calls: list[OpCall]
    held_bytes: list[int]
    """Allocated as each op ends."""
    weight_bytes: int
    """With the optimizer's state."""
    parameters: int
    leading_size: int | None
    warnings: list[str]


def dry_run(build: Callable[[], Built], mode: Mode) -> DryRun:
    """A number that the module reads from a tensor with no data is guessed, and must not matter."""
    values = Values(guess=1)
    try:
        found = _run(build, mode, values)
        if not values.guessed_at or _run(build, mode, Values(guess=2)).calls == found.calls:
            return found
    except InputError:
        if not values.guessed_at:
            raise
    raise depends_on_data(values.guessed_at)


def _run(build: Callable[[], Built], mode: Mode, values: Values) -> DryRun:
    recorder = Recorder(values)
    with torch.random.fork_rng([]), as_on_a_gpu(), users_errors():
        torch.default_generator.manual_seed(0)
        with recorder, torch.device("meta"):
            built = build()
        module, inputs = _without_data(built, values)
        values.branches.clear()  # what sets up the weights may look at them
        values.guessed_at = None
        weights = [weight for weight in module.parameters() if weight.requires_grad]
        _name_modules(module, recorder)
        with recorder, seeing_inner_calls(), torch.set_grad_enabled(mode.train):
            recorder.start([*module.parameters(), *module.buffers(), inputs])
            output = forward(module.train(mode.train), inputs, mode)
            if mode.train:
                loss = loss_of(output)
                recorder.phase = "backward"
                torch.autograd.backward(loss)
        updated = [weight for weight in weights if weight.grad is not None]
        recorder.update(updated)
    # AdamW keeps two moments and a count of steps for each weight.
    fixed_bytes = sum(2 * rounded(weight.nbytes) + rounded(4) for weight in updated)
    weight_bytes = fixed_bytes + sum(weight.nbytes for weight in module.parameters())
    if any(isinstance(call.op, Matmul) for call in recorder.calls):
        fixed_bytes += _WORKSPACE_BYTES * (1 + mode.train)
    return DryRun(
        recorder.calls,
        [held + fixed_bytes for held in recorder.held_bytes],
        weight_bytes,
        sum(weight.numel() for weight in module.parameters()),
        leading_size(inputs),
        [*_warnings(module, values, recorder.calls)],
    )


def _without_data(built: Built, values: Values) -> Built:
    """A copy, so that a caller's own module keeps its weights, its mode and its gradients."""
    module, inputs = built
    twins: dict[int, Any] = {id(x): values.twin(x) for x in module.buffers()}
    for weight in module.parameters():
        if nn.parameter.is_lazy(weight):
            raise InputError("the module has lazy parameters; run it once, to give them shapes")
        twins[id(weight)] = nn.Parameter(weight.detach().to("meta"), weight.requires_grad)
    return copy.deepcopy(module, twins), moved_inputs(inputs, values.twin)


def _name_modules(root: nn.Module, recorder: Recorder) -> None:
    for module in root.modules():
        if not isinstance(module, torch.jit.ScriptModule):
            module.register_forward_pre_hook(recorder.enter, prepend=True)
            module.register_forward_hook(recorder.leave, always_call=True)


def _warnings(module: nn.Module, values: Values, calls: list[OpCall]) -> Iterator[str]:
    for place, taken in values.branches.items():
        yield f"{place} tests a value that depends on the weights; it is taken to be {taken}."
    if unknown := Counter(call.label for call in calls if not call.is_counted):
        named = (f"{name} ({display.counted(n, 'call')})" for name, n in unknown.items())
        yield f"This leaves out {display.listing(named)}, whose FLOPs and bytes are not known."
    if any(isinstance(each, nn.RNNBase) for each in module.modules()):
        yield "Recurrent layers are counted a time step at a time; cuDNN's own kernels are faster."
