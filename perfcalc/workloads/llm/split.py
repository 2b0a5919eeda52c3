"""Describes how one copy of a model is shared among cards."""

import math
from collections.abc import Iterator
from typing import NamedTuple

MOST_STAGES = 16
"""A search tries at most so many pipeline stages."""


class Split(NamedTuple):
    tp: int = 1
    """The tensor parallel size is the cards that each hold a slice of every matrix."""
    ep: int = 1
    """The expert parallel size is the sets of experts, which lie on those same cards."""
    pp: int = 1
    """The pipeline parallel size is the stages, each with some of the layers."""

    @property
    def groups(self) -> int:
        """With more `ep` than `tp`, so many groups each attend to their own sequences."""
        return max(1, self.ep // self.tp)

    @property
    def lanes(self) -> int:
        """So many micro-batches are under way at once."""
        return self.groups * self.pp

    @property
    def stage_gpus(self) -> int:
        return self.tp * self.groups

    @property
    def gpus(self) -> int:
        return self.stage_gpus * self.pp

    def stage_share(self, layers: int) -> float:
        """The longest stage has this share of the layers."""
        return math.ceil(layers / self.pp) / layers

    def __str__(self) -> str:
        return " ".join(f"{name}={ways}" for name, ways in self._asdict().items() if ways > 1)


def splits_of(gpus: int, even_tp: list[int], experts: int, layers: int) -> Iterator[Split]:
    """Yields the usual splits of just so many cards. Experts are sliced, or spread over a stage."""
    for pp in (pp for pp in range(1, min(layers, MOST_STAGES) + 1) if gpus % pp == 0):
        stage = gpus // pp
        if stage in even_tp:
            yield Split(stage, 1, pp)
        if 1 < stage <= experts:
            yield from (Split(tp, stage, pp) for tp in dict.fromkeys((stage, 1)) if tp in even_tp)
