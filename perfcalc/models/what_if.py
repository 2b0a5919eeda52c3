"""What some work gains from more of one resource, or loses with less."""

from collections.abc import Sequence
from typing import NamedTuple

from perfcalc.hardware.chip import Chip

_NOT_RATES = ("buffer", "array")
"""Twice the buffer can end a spill, and twice the side is four times the cells."""


class Variant(NamedTuple):
    resource: str
    factor: float
    chip: Chip

    def times_s(self, own_s: Sequence[float], parents_s: Sequence[float]) -> list[float]:
        """Keeps each op's estimate within what the change itself can do.

        A fitted model's choice of tiles jumps about, but a chip can always leave the extra idle
        and run as its parent does. Nor is a rate credited with more than its factor.
        """
        if self.resource == "array":  # a larger one cannot run a smaller one's tiles any faster
            return list(own_s)
        furthest = self.factor
        if self.resource in _NOT_RATES:
            furthest = float("inf") if self.factor > 1 else 0
        low, high = sorted((1, furthest))
        return [
            parent_s / min(max(parent_s / time_s, low), high) if time_s else 0
            for time_s, parent_s in zip(own_s, parents_s, strict=True)
        ]
