"""Two rough models of how an application's speed follows a change to a systolic chip."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from perfcalc.models.roofline import Roof


class Redesign(NamedTuple):
    """A redesign has factors on the memory bandwidth, the clock and the array's side."""

    bandwidth: float = 1
    clock: float = 1
    array: float = 1


def roofline_speedup(roof: Roof, changed: Roof, flops_per_byte: float) -> float:
    """This optimistic model keeps the application at its bound, and fills any array."""
    return changed.bound_flops_per_s(flops_per_byte) / roof.bound_flops_per_s(flops_per_byte)


def counter_speedup(shares: Mapping[str, float], change: Redesign, tiles_across: float) -> float:
    """Applies Amdahl's law to the cycle counters. Only weight stalls follow the memory.

    `tiles_across` is a weight matrix's side over the array's: it sets how padding changes.
    """
    tiles = (math.ceil(tiles_across / change.array) / math.ceil(tiles_across)) ** 2
    factors = {
        "active": tiles / change.clock,
        "weight_shift": tiles * change.array / change.clock,
        "weight_stall": tiles * change.array**2 / change.bandwidth,
        "non_matrix": 1 / change.clock,
    }
    return sum(shares[s] for s in factors) / sum(shares[s] * factors[s] for s in factors)
