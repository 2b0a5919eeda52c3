"""Streaming kernels whose time depends on more than their bytes and elements."""

from dataclasses import dataclass

from perfcalc.workloads.ops.custom import Streaming


@dataclass(frozen=True, kw_only=True)
class Fused(Streaming):
    """A kernel that `torch.compile` generates for several ops."""

    pattern: str = "compiled"
    kernel: str = "compiled"
    """The constants that price it, which go by the slowest kind of work in it."""
    slowdown: float = 1
    """A dry run misses some of the compiler's passes and poor layouts, and allows for them."""
    tables: tuple[tuple[int, int], ...] = ()
    """Each pair is the size of a table that the kernel picks rows of, and the bytes picked."""


@dataclass(frozen=True, kw_only=True)
class SortedScatter(Streaming):
    """A scatter that sorts its `rows` ids, so that one warp can add up each target in order."""

    targets: int
    """The most rows that the ids can pick."""
