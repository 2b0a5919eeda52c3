"""Triton and `torch.compile`, where they work. Kernel files import without either."""

from __future__ import annotations

import itertools
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import torch

from perfcalc.dtypes import DType
from perfcalc.errors import first_line

try:
    import triton
    import triton.language as tl
except ImportError:
    triton = tl = None

__all__ = [
    "CannotRunError",
    "GpuLimits",
    "compiled",
    "gpu_of",
    "jit",
    "jit_for_any",
    "library_precision",
    "need_triton",
    "next_power_of_two",
    "tl",
    "triton",
]

_serial_numbers = itertools.count()
is_interpreting = False
"""Set while kernels are checked on a CPU."""


class CannotRunError(Exception):
    """A contender cannot run on this machine. The message says why."""


def jit(function: Callable[..., Any]) -> Any:
    return triton.jit(function) if triton else function


def jit_for_any(*names: str) -> Callable[[Callable[..., Any]], Any]:
    """`jit`, with one compilation for all values of these arguments."""
    return triton.jit(do_not_specialize=names) if triton else jit


@jit
def _set_one(pointer: tl.tensor) -> None:
    tl.store(pointer, 1.0)


def next_power_of_two(value: int) -> int:
    return 1 << (value - 1).bit_length()


class GpuLimits(NamedTuple):
    """What a launcher needs to know to choose its path and its tiles."""

    name: str
    capability: tuple[int, int]
    sms: int
    smem_per_block: int
    warps_per_sm: int = 64
    l2_bytes: int = 0

    @property
    def is_hopper(self) -> bool:
        return self.capability == (9, 0)


@cache
def gpu_of(device: torch.device) -> GpuLimits:
    if device.type != "cuda":  # the interpreter, or another vendor's GPU
        return GpuLimits(device.type, (0, 0), 4, 64 * 1024)
    found = torch.cuda.get_device_properties(device)
    capability = (0, 0) if torch.version.hip else (found.major, found.minor)
    smem_bytes = getattr(found, "shared_memory_per_block_optin", 64 * 1024)
    warps = found.max_threads_per_multi_processor // found.warp_size
    sms = found.multi_processor_count
    return GpuLimits(found.name, capability, sms, smem_bytes, warps, found.L2_cache_size)


def need_triton(device: torch.device) -> None:
    if not is_interpreting and (reason := _why_no_triton(device)):
        raise CannotRunError(reason)


@cache
def _why_no_triton(device: torch.device) -> str | None:
    if device.type not in ("cuda", "xpu"):
        return f"Triton does not run on {device.type}"
    if triton is None:
        return "Triton is not installed (pip install triton)"
    try:
        _set_one[(1,)](torch.zeros(1, device=device))
    except Exception as error:  # an old GPU, no C compiler: the failure's kind varies
        return f"Triton does not work here ({first_line(error)})"
    return None


def compiled(function: Callable[..., torch.Tensor]) -> Callable[..., torch.Tensor]:
    """`function` through `torch.compile`, specialized for the one shape that it will see."""
    # torch stops compiling a code object after eight shapes, so each case gets its own.
    code = function.__code__.replace(co_name=f"{function.__name__}_{next(_serial_numbers)}")
    own = types.FunctionType(code, function.__globals__, None, None, function.__closure__)
    return torch.compile(own, dynamic=False, fullgraph=True)


@contextmanager
def library_precision(dtype: DType | None) -> Iterator[None]:
    """Meanwhile the libraries multiply fp32 tensors in tf32, or not, as `dtype` says."""
    if dtype is None or dtype.name not in ("fp32", "tf32"):
        yield
        return
    matmul_before, conv_before = (
        torch.get_float32_matmul_precision(),
        torch.backends.cudnn.allow_tf32,
    )
    torch.set_float32_matmul_precision("high" if dtype.name == "tf32" else "highest")
    torch.backends.cudnn.allow_tf32 = dtype.name == "tf32"
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(matmul_before)
        torch.backends.cudnn.allow_tf32 = conv_before
