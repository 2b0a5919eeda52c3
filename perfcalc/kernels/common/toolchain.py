"""Triton and `torch.compile`, where they work. Kernel files import without either."""

from __future__ import annotations

import itertools
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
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
    "FUSED",
    "CannotRunError",
    "GpuLimits",
    "compiled",
    "gpu_of",
    "import_for_cuda",
    "jit",
    "jit_for_any",
    "library_precision",
    "need_dot",
    "need_triton",
    "next_power_of_two",
    "tl",
    "triton",
]

FUSED: dict[str, Any] = {"enable_fp_fusion": True}
"""Every launch has this option: from 3.10, Triton fuses multiplies and adds only when asked."""
_serial_numbers = itertools.count()
is_interpreting = False
"""This is set while kernels are checked on a CPU."""


class CannotRunError(Exception):
    """A contender cannot run on this machine. The message says why."""


def jit(function: Callable[..., Any]) -> Any:
    return triton.jit(function) if triton else function


def jit_for_any(*names: str) -> Callable[[Callable[..., Any]], Any]:
    """The kernel is compiled once for all values of these arguments."""
    return triton.jit(do_not_specialize=names) if triton else jit


@jit
def _set_one(pointer: tl.tensor) -> None:
    tl.store(pointer, 1.0)


def next_power_of_two(value: int) -> int:
    return 1 << (value - 1).bit_length()


class GpuLimits(NamedTuple):
    """A launcher chooses its path and its tiles by these limits."""

    name: str
    capability: tuple[int, int]
    sms: int
    smem_per_block: int
    warps_per_sm: int = 64
    l2_bytes: int = 0
    warp_size: int = 32
    amd_target: str = ""
    """An AMD GPU has a target such as gfx942, and a capability of (0, 0)."""

    @property
    def has_fp8(self) -> bool:
        return self.capability >= (8, 9) or self.amd_target.startswith(("gfx94", "gfx95", "gfx12"))

    @property
    def has_tf32(self) -> bool:
        return self.amd_target.startswith("gfx94") if self.amd_target else not self.is_before_ampere

    @property
    def is_before_ampere(self) -> bool:
        return (0, 0) < self.capability < (8, 0)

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
    target = found.gcnArchName.partition(":")[0] if torch.version.hip else ""
    return GpuLimits(
        found.name, capability, sms, smem_bytes, warps, found.L2_cache_size, found.warp_size, target
    )


def need_triton(device: torch.device) -> None:
    if not is_interpreting and (reason := _why_no_triton(device)):
        raise CannotRunError(reason)


def import_for_cuda(module: str, device: torch.device) -> Any:
    """Imports another library's kernels for NVIDIA GPUs."""
    if device.type != "cuda":
        raise CannotRunError("it needs an NVIDIA GPU")
    try:
        return import_module(module)
    except Exception as error:  # a build for another torch or CUDA fails in many ways
        raise CannotRunError(f"{module} does not load ({first_line(error)})") from None


def need_dot(device: torch.device, dtype: DType) -> None:
    """Raises unless Triton can multiply matrices of this type on this device."""
    need_triton(device)
    gpu = gpu_of(device)
    if (dtype.name == "fp8" and not gpu.has_fp8) or (dtype.name == "tf32" and not gpu.has_tf32):
        raise CannotRunError(f"this GPU has no {dtype.name}")
    if gpu.is_before_ampere and dtype.name != "fp32":
        raise CannotRunError("Triton uses no tensor cores before compute capability 8.0")


@cache
def _why_no_triton(device: torch.device) -> str | None:
    if device.type not in ("cuda", "xpu"):
        return f"Triton does not run on {device.type}"
    if triton is None:
        return "Triton is not installed (pip install triton)"
    try:
        _set_one[(1,)](torch.zeros(1, device=device), **FUSED)
    except Exception as error:  # an old GPU, no C compiler: the failure's kind varies
        return f"Triton does not work here ({first_line(error)})"
    return None


def compiled(function: Callable[..., torch.Tensor]) -> Callable[..., torch.Tensor]:
    """Compiles `function` with `torch.compile`, for the one shape that it will see."""
    # torch stops compiling a code object after eight shapes, so each case gets its own.
    code = function.__code__.replace(co_name=f"{function.__name__}_{next(_serial_numbers)}")
    own = types.FunctionType(code, function.__globals__, None, None, function.__closure__)
    return torch.compile(own, dynamic=False, fullgraph=True)


@contextmanager
def library_precision(dtype: DType | None) -> Iterator[None]:
    """In this context the libraries multiply fp32 tensors in tf32 only if `dtype` is tf32."""
    if dtype is None or dtype.name not in ("fp32", "tf32"):
        yield
        return
    backends: Any = torch.backends
    flags = (backends.cuda.matmul, backends.mkldnn.matmul, backends.cudnn.conv, backends.cudnn.rnn)

    def apply(precisions: list[str]) -> None:
        # Parts of torch read its older switches, and raise unless they agree with the newer.
        older = "high" if precisions[0] == "tf32" else "highest"
        torch.set_float32_matmul_precision("medium" if precisions[1] == "bf16" else older)
        backends.cudnn.allow_tf32 = precisions[2] == "tf32"
        for flag, precision in zip(flags, precisions, strict=True):
            flag.fp32_precision = precision

    before = [flag.fp32_precision for flag in flags]
    apply(["tf32" if dtype.name == "tf32" else "ieee"] * len(flags))
    try:
        yield
    finally:
        apply(before)
