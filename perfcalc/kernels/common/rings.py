"""The Gluon kernels share these rings of shared-memory buffers, which TMA fills."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.nvidia.hopper import mbarrier, tma
from triton.experimental.gluon.nvidia.hopper import TensorDescriptor

__all__ = [
    "arrived",
    "barriers",
    "buffer",
    "buffers_for",
    "claim",
    "columns_of",
    "constexpr_function",
    "descriptor",
    "gl",
    "gluon_jit",
    "gluon_jit_for_any",
    "release",
    "ring",
    "thread_barrier",
    "tma_load",
    "tma_store",
]

gluon_jit: Callable[[Callable[..., Any]], Any] = gluon.jit
constexpr_function: Callable[[Callable[..., Any]], Any] = gluon.constexpr_function
# Later releases of Triton renamed these three.
tma_load = getattr(tma, "async_load", None) or tma.async_copy_global_to_shared
tma_store = getattr(tma, "async_store", None) or tma.async_copy_shared_to_global
thread_barrier = getattr(gl, "barrier", None) or gl.thread_barrier


class Ring(NamedTuple):
    """Step `i` uses buffer `i % stages`, and that buffer's two barriers."""

    buffers: Any
    full: Any
    """These barriers say that a buffer's data has arrived."""
    free: Any
    """These barriers say that every reader is done with a buffer."""


def gluon_jit_for_any(*names: str) -> Callable[[Callable[..., Any]], Any]:
    """The kernel is compiled once for all values of these arguments."""
    return gluon.jit(do_not_specialize=names)  # type: ignore[no-any-return]


def descriptor(x: torch.Tensor, block: list[int], *view: list[int]) -> Any:
    """`view` is a shape and its strides, if TMA is not to see those of `x`."""
    dtype = getattr(gl, str(x.dtype).removeprefix("torch.").replace("_e4m3fn", "e4nv"))
    layout = gl.NVMMASharedLayout.get_default_for(block, dtype)
    return TensorDescriptor(x, *(view or (x.shape, x.stride())), block, layout)


@gluon_jit
def buffers_for(source: "Any", COUNT: gl.constexpr) -> "Any":
    """Each buffer holds one block of the descriptor `source`."""
    shape: gl.constexpr = [COUNT] + source.block_type.shape
    return gl.allocate_shared_memory(source.dtype, shape, source.layout)


@gluon_jit
def columns_of(values: gl.tensor, INDEX: gl.constexpr, WIDTH: gl.constexpr) -> gl.tensor:
    """Takes the INDEXth run of WIDTH columns, which only renames registers."""
    HALF: gl.constexpr = values.shape[1] // 2
    if HALF >= WIDTH:
        halves = gl.split(gl.permute(gl.reshape(values, (values.shape[0], 2, HALF)), (0, 2, 1)))
        piece = columns_of(halves[INDEX * WIDTH // HALF], INDEX % (HALF // WIDTH), WIDTH)
    else:
        piece = values
    return piece


@gluon_jit
def barriers(count: gl.constexpr, arrivals: gl.constexpr) -> "Any":
    found = gl.allocate_shared_memory(gl.int64, [count, 1], mbarrier.MBarrierLayout())
    for index in gl.static_range(count):
        mbarrier.init(found.index(index), count=arrivals)
    return found


@gluon_jit
def ring(buffers: "Any", readers: gl.constexpr) -> "Any":
    return Ring(buffers, barriers(buffers.shape[0], 1), barriers(buffers.shape[0], readers))


@gluon_jit
def buffer(buffers: "Any", step: gl.tensor) -> "Any":
    return buffers.index(step % buffers.shape[0])


@gluon_jit
def claim(ring: "Any", step: gl.tensor, size_bytes: gl.constexpr) -> "Any":
    """Waits for the step's buffer to be free. Gives the barrier that its loads must report to."""
    mbarrier.wait(buffer(ring.free, step), step // ring.free.shape[0] & 1 ^ 1)
    mbarrier.expect(buffer(ring.full, step), size_bytes)
    return buffer(ring.full, step)


@gluon_jit
def arrived(ring: "Any", step: gl.tensor, is_wanted: gl.tensor = True) -> None:
    mbarrier.wait(buffer(ring.full, step), step // ring.full.shape[0] & 1, is_wanted)


@gluon_jit
def release(ring: "Any", step: gl.tensor, is_wanted: gl.tensor = True) -> None:
    mbarrier.arrive(buffer(ring.free, step), pred=is_wanted)
