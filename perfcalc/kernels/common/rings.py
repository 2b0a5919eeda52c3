"""What the Gluon kernels share: rings of shared-memory buffers that TMA fills.

A ring is (buffers, full, free): for each buffer, a barrier that says that its data has arrived,
and one that says that every reader is done with it. Step `i` uses buffer `i % stages`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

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
    "descriptor",
    "gl",
    "gluon_jit",
    "gluon_jit_for_any",
    "release",
    "ring",
    "tma_load",
    "tma_store",
]

gluon_jit: Callable[[Callable[..., Any]], Any] = gluon.jit
# Later releases of Triton renamed these two.
tma_load = getattr(tma, "async_load", None) or tma.async_copy_global_to_shared
tma_store = getattr(tma, "async_store", None) or tma.async_copy_shared_to_global


def gluon_jit_for_any(*names: str) -> Callable[[Callable[..., Any]], Any]:
    """With one compilation for all values of these arguments."""
    return gluon.jit(do_not_specialize=names)  # type: ignore[no-any-return]


def descriptor(x: torch.Tensor, block: list[int]) -> Any:
    dtype = getattr(gl, str(x.dtype).removeprefix("torch.").replace("_e4m3fn", "e4nv"))
    layout = gl.NVMMASharedLayout.get_default_for(block, dtype)
    return TensorDescriptor.from_tensor(x, block, layout)


@gluon_jit
def buffers_for(source: "Any", COUNT: gl.constexpr) -> "Any":
    """Each holds one block of that descriptor."""
    shape: gl.constexpr = [COUNT] + source.block_type.shape
    return gl.allocate_shared_memory(source.dtype, shape, source.layout)


@gluon_jit
def columns_of(values: gl.tensor, INDEX: gl.constexpr, WIDTH: gl.constexpr) -> gl.tensor:
    """The INDEXth WIDTH columns. This only renames registers."""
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
    return buffers, barriers(buffers.shape[0], 1), barriers(buffers.shape[0], readers)


@gluon_jit
def buffer(buffers: "Any", step: gl.tensor) -> "Any":
    return buffers.index(step % buffers.shape[0])


@gluon_jit
def claim(ring: "Any", step: gl.tensor, size_bytes: gl.constexpr) -> "Any":
    """Waits for the step's buffer to be free. Gives the barrier that its loads must report to."""
    mbarrier.wait(buffer(ring[2], step), step // ring[2].shape[0] & 1 ^ 1)
    mbarrier.expect(buffer(ring[1], step), size_bytes)
    return buffer(ring[1], step)


@gluon_jit
def arrived(ring: "Any", step: gl.tensor, is_wanted: gl.tensor = True) -> None:
    mbarrier.wait(buffer(ring[1], step), step // ring[1].shape[0] & 1, is_wanted)


@gluon_jit
def release(ring: "Any", step: gl.tensor, is_wanted: gl.tensor = True) -> None:
    mbarrier.arrive(buffer(ring[2], step), pred=is_wanted)
