"""An optimizer's update in a dry run, and the state that it keeps."""

from collections import defaultdict
from dataclasses import replace

import torch
from torch import Tensor, nn

from perfcalc.errors import InputError
from perfcalc.workloads.dry_run import Holder
from perfcalc.workloads.ops.custom import list_update
from perfcalc.workloads.readers.aten.operands import rated
from perfcalc.workloads.readers.module.gpu_paths import sparse_gradients
from perfcalc.workloads.readers.module.recorder import Recorder
from perfcalc.workloads.readers.module.tensors import dtype_of

_STATES = {"adamw": 2, "sgd": 0, "momentum": 1}
"""The tensors of a weight's size that each fused optimizer keeps."""


def update(name: str, weights: list[nn.Parameter], recorder: Recorder) -> int:
    """Records the update, and returns the bytes of the gradients that it takes."""
    flow, dense = recorder.flow, [weight for weight in weights if weight.grad is not None]
    gradients: list[Tensor] = [weight.grad for weight in dense if weight.grad is not None]
    recorder.phase = "optimizer"
    for weight in weights:
        for ids, rows in sparse_gradients(weight):
            if name != "sgd":
                raise InputError(
                    f"--optimizer: a table has sparse=True, and perfcalc follows sparse gradients "
                    f"only through sgd, and not {name}; pass --optimizer sgd"
                )
            with recorder:
                weight.detach().index_add_(0, ids, rows)
            gradients.append(rows)
    for gradient in gradients:
        flow.read(gradient).version.allocation.holder = Holder.GRADIENTS
    if name == "adafactor":
        _adafactor(dense, recorder)
    else:
        _fused(name, dense, recorder)
    return sum(gradient.nbytes for gradient in gradients)


def _fused(name: str, weights: list[nn.Parameter], recorder: Recorder) -> None:
    by_type, flow = defaultdict(list), recorder.flow
    for weight in weights:
        by_type[dtype_of(weight.dtype)].append(weight)
        module = flow.read(weight).version.allocation.module
        for size_bytes in [weight.nbytes] * _STATES[name] + [4] * (name == "adamw"):  # its steps
            flow.hold(size_bytes, Holder.OPTIMIZER, module)
    for dtype, own in by_type.items():
        elements = sum(weight.numel() for weight in own)
        # It reads the gradient, and reads and writes the weight and its state.
        moved = (3 + 2 * _STATES[name]) * dtype.bytes_of(elements)
        op = list_update("adamw" if name == "adamw" else "sgd", elements, dtype)
        recorder.add_update((replace(op, bytes=max(1, moved)), rated(dtype)), len(own))


def _adafactor(weights: list[nn.Parameter], recorder: Recorder) -> None:
    """PyTorch has no fused one, so its own loop is run: once to make the state, once to count."""
    optimizer = torch.optim.Adafactor(weights)
    for phase in (None, "optimizer"):
        recorder.phase = phase
        with recorder:
            optimizer.step()
    for weight, state in optimizer.state.items():
        for x in (x for x in state.values() if x.is_meta):
            block = recorder.flow.read(x).version.allocation
            block.holder = Holder.OPTIMIZER
            block.module = recorder.flow.read(weight).version.allocation.module
