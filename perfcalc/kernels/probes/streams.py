"""Streams through global memory, with a set number of loads in flight."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import torch

from perfcalc.kernels.common.toolchain import jit, jit_for_any, tl
from perfcalc.kernels.probes.micro import WARP_SIZE, WORD_BYTES, Micro

_OPCODES = {4: r"LDG\.E(\.[A-Z]+)*", 8: r"LDG\.E\.64.*", 16: r"LDG\.E\.128.*"}
_FILL_WORDS = 1024


class Reads(NamedTuple):
    """Each block makes these reads in one step."""

    warps: int
    width_bytes: int = 16
    loads: int = 1
    stride: int = 1
    """Neighbouring threads are this many loads apart."""
    cache: str = "cg"
    """`cg` goes past the L1, and `ca` through it."""

    @property
    def bytes(self) -> int:
        return self.warps * WARP_SIZE * self.width_bytes * self.loads

    @property
    def span_words(self) -> int:
        return self.bytes * self.stride // WORD_BYTES

    @property
    def ptx(self) -> str:
        words = [f"w{i}" for i in range(self.width_bytes // WORD_BYTES)]
        vector = f".v{len(words)}" * (len(words) > 1)
        load = f"ld.global.{self.cache}{vector}.b32 {{{', '.join(words)}}}, [$1];"
        fold = " ".join(f"xor.b32 w0, w0, {word};" for word in words[1:])
        return f"{{ .reg .b32 w<4>; {load} {fold} mov.b32 $0, w0; }}"


@jit_for_any("size", "step", "steps", "zero")
def read_kernel(
    x: tl.tensor,
    size: tl.tensor,
    step: tl.tensor,
    steps: tl.tensor,
    zero: tl.tensor,
    PTX: tl.constexpr,
    THREADS: tl.constexpr,
    LOADS: tl.constexpr,
    SPACING: tl.constexpr,
) -> None:
    at = tl.program_id(0) * (LOADS * THREADS * SPACING) % size + tl.arange(0, THREADS) * SPACING
    for _ in range(steps):
        seen = tl.zeros((THREADS,), tl.int32)
        for load in tl.static_range(LOADS):
            pointers = x + at + load * THREADS * SPACING
            seen ^= tl.inline_asm_elementwise(PTX, "=r,l", [pointers], tl.int32, False, 1)
        # The next address waits for these loads, so no more than LOADS are ever in flight.
        at += step + (seen & zero)
        at = tl.where(at >= size, at - size, at)
    tl.store(x + at, at, at < 0)  # never, but the compiler cannot know


def read(x: torch.Tensor, reads: Reads, blocks: int, steps: int) -> Micro:
    """Blocks move through `x` side by side, and start again at its end."""
    spans = len(x) // reads.span_words
    run = partial(
        read_kernel[(blocks,)],
        *(x, spans * reads.span_words, blocks % spans * reads.span_words, steps, 0, reads.ptx),
        *(reads.warps * WARP_SIZE, reads.loads, reads.stride * reads.width_bytes // WORD_BYTES),
        num_warps=reads.warps,
    )
    return Micro(run, blocks * steps * reads.bytes, _OPCODES[reads.width_bytes], reads.loads)


@jit
def fill_kernel(x: tl.tensor, BLOCK: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + offsets, offsets * 1103515245)  # bits that look random, as real data does


def fill(x: torch.Tensor) -> Micro:
    blocks = len(x) // _FILL_WORDS
    run = partial(fill_kernel[(blocks,)], x, _FILL_WORDS, num_warps=8)
    return Micro(run, blocks * _FILL_WORDS * WORD_BYTES, r"STG\.E\.128.*")
