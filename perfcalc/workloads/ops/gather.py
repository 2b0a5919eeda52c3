"""Ops that pick by id."""

from dataclasses import dataclass
from typing import ClassVar

from perfcalc.dtypes import INDEX, DType
from perfcalc.workloads.ops.base import Differentiable, Tensor, Tensors
from perfcalc.workloads.ops.rows import RowWise


@dataclass(frozen=True, kw_only=True)
class Embedding(Differentiable):
    """`m` ids each pick a row of `n`. Only those rows are read, but the gradient is dense."""

    name = "embedding"
    example = "m=8192 n=4096 vocabulary=128256"
    aliases: ClassVar[dict[str, str]] = {"vocab": "vocabulary", "vocab_size": "vocabulary"}
    saved = ("ids",)

    m: int
    n: int
    vocabulary: int = 0
    """If no vocabulary is given, the table has as many rows as there are ids."""

    @property
    def elements(self) -> int:
        return self.m * self.n

    @property
    def forward_flops(self) -> int:
        return 0

    @property
    def backward_flops(self) -> int:
        return self.m * self.n

    def inputs(self, dtype: DType) -> Tensors:
        rows = self.vocabulary or self.m
        return (
            Tensor("ids", (self.m,), INDEX, indexes=rows, has_gradient=False),
            Tensor("table", (rows, self.n), dtype, min(self.m, rows) * self.n),
        )

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.m, self.n), dtype),)


class CrossEntropy(RowWise):
    """Each of `m` rows has `n` logits and a target, and gives a loss."""

    name = "cross_entropy"
    example = "m=4096 n=50304"
    flops_per_element = backward_flops_per_element = 4  # maximum, subtract, exponential, sum
    saved = ("x", "targets")
    spills = 1  # the log-probabilities are written out

    def inputs(self, dtype: DType) -> Tensors:
        targets = Tensor("targets", (self.m,), INDEX, indexes=self.n, has_gradient=False)
        return (*super().inputs(dtype), targets)

    def outputs(self, dtype: DType) -> Tensors:
        return (Tensor("y", (self.m,), dtype),)
