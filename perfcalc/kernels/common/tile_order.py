"""The order in which programs take the tiles of a product."""

from __future__ import annotations

from perfcalc.kernels.common.toolchain import jit, tl


@jit
def locate(
    tile: tl.tensor, down: tl.tensor, across: tl.tensor, group: tl.tensor
) -> "tuple[tl.tensor, tl.tensor]":
    """Tiles are taken in groups, so that those that run together share their operands in the L2."""
    top = tile // (group * across) * group
    height, within = tl.minimum(down - top, group), tile % (group * across)
    return top + within % height, within // height
