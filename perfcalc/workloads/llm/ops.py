"""A model's matmuls and attention, with weights and KV cache in the types that they are kept in."""

import math
from dataclasses import dataclass

from perfcalc.dtypes import DType
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Tensor, Tensors
from perfcalc.workloads.ops.matmul import Gemm, Matmul
from perfcalc.workloads.workload import OpCall

_ALIGNMENT = 16


@dataclass(frozen=True, kw_only=True)
class Linear(Matmul):
    """A layer's matmul. With several experts, each takes its share of the `m` rows."""

    stored: DType
    experts: float = 1
    """Those that are read, on average."""
    padded_to: int = _ALIGNMENT

    @property
    def gemm(self) -> Gemm:
        """As it runs: padded, and the experts side by side in one grouped matmul."""
        n = math.ceil(self.n * self.experts / self.padded_to) * self.padded_to
        k = math.ceil(self.k / _ALIGNMENT) * _ALIGNMENT
        return Gemm(max(1, round(self.m / self.experts)), n, k)

    def inputs(self, dtype: DType) -> Tensors:
        x, w = super().inputs(dtype)
        return x, Tensor("w", w.shape, self.stored, self.experts * self.n * self.k)


@dataclass(frozen=True, kw_only=True)
class CachedAttention(Attention):
    """One new token's attention. A latent cache holds one vector, as both key and value."""

    stored: DType
    cached_width: int
    """Elements that each KV head keeps of a token."""

    def inputs(self, dtype: DType) -> Tensors:
        shape = (self.batch, self.kv_heads, self.kv_len, self.cached_width)
        return super().inputs(dtype)[0], Tensor("cache", shape, self.stored)


def unavoidable_work(call: OpCall) -> tuple[int, int]:
    """The FLOPs of products, and the bytes of weights or KV cache. Fusion could hide all else."""
    op, is_stored = call.op, isinstance(call.op, Linear | CachedAttention)
    stored_bytes = op.inputs(call.dtype)[1].bytes if is_stored and call.dtype else 0
    return op.flops * (op.unit == "matrix"), stored_bytes
