"""The ceiling: the best rate that this device really reaches."""

import statistics
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import torch

from perfcalc.kernels.copy import copy
from perfcalc.kernels.kernel import Function
from perfcalc.kernels.toolchain import CannotRunError, need_triton
from perfcalc.measure.sampling import StopRule, interleave
from perfcalc.measure.timers import Rig, Stopwatch

_GPU_COPY_BYTES = 2**30
_CPU_COPY_BYTES = 2**26
_TRITON_COPIES = ((2048, 4), (4096, 8), (8192, 8))  # bytes a program, and warps


class Ceiling(NamedTuple):
    rate: float
    """Bytes or FLOPs a second."""
    kernel: str


def bandwidth_ceiling(stopwatch: Stopwatch) -> Ceiling:
    """The best of several copies, counting bytes read and written.

    No single one will do: inside a CUDA graph, `copy_` is a fifth slower than a plain kernel.
    """
    device = stopwatch.device
    wanted = _CPU_COPY_BYTES if device.kind == "cpu" else _GPU_COPY_BYTES
    x = torch.randn(min(wanted, device.free_bytes() // 8) // 4096 * 1024, device=device.handle)
    copies: dict[str, Function] = {
        "torch copy_": lambda x, y: y.copy_(x),
        "torch neg": lambda x, y: torch.neg(x, out=y),
    }
    with suppress(CannotRunError):
        need_triton(device.handle)
        for block_bytes, warps in _TRITON_COPIES:
            copies[f"Triton copy, {block_bytes} B a program"] = partial(_copy, block_bytes, warps)
    inputs = (x, torch.zeros_like(x))
    rig = Rig(stopwatch, inputs, 2 * x.nbytes)
    for function in copies.values():
        function(*inputs)
    taken = interleave({name: rig.sampler(f).sample for name, f in copies.items()}, StopRule())
    return max(Ceiling(2 * x.nbytes / statistics.median(taken[name]), name) for name in taken)


def _copy(block_bytes: int, warps: int, x: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
    return copy(x, block_bytes, warps)
