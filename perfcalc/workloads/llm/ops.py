"""A model's matmuls and attention, with weights and KV cache in the types that they are kept in."""

import math
from dataclasses import dataclass

from perfcalc.dtypes import DType
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.base import Tensor, Tensors
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.ops.matmul import Gemm, Matmul
from perfcalc.workloads.ops.quantized import Moe, QuantizedLinear
from perfcalc.workloads.workload import OpCall

_ALIGNMENT = 16


@dataclass(frozen=True, kw_only=True)
class Linear(Matmul):
    """A layer's matmul, with weights that are not quantized."""

    stored: DType
    padded_to: int = _ALIGNMENT
    may_narrow: bool = False
    """Training in a narrow type uses it for this matmul. The head and routers stay wide."""

    @property
    def gemm(self) -> Gemm:
        """As it runs: padded."""
        n = math.ceil(self.n / self.padded_to) * self.padded_to
        return Gemm(self.m, n, math.ceil(self.k / _ALIGNMENT) * _ALIGNMENT)

    def inputs(self, dtype: DType) -> Tensors:
        x, w = super().inputs(dtype)
        return x, Tensor("w", w.shape, self.stored)


@dataclass(frozen=True, kw_only=True)
class CachedAttention(Attention):
    """Attention that reads a cache. A latent cache holds one vector, as both key and value."""

    stored: DType
    cached_width: int
    """The elements that each KV head keeps of a token."""
    has_gradient: bool = True

    def inputs(self, dtype: DType) -> Tensors:
        shape = (self.batch, self.kv_heads, self.kv_len, self.cached_width)
        return super().inputs(dtype)[0], Tensor("cache", shape, self.stored)


@dataclass(frozen=True, kw_only=True)
class Scan(Custom):
    """A recurrent mixer's update of its state."""

    state_bytes: int
    unit: str = "vector"  # type: ignore[misc]
    called: str = "scan"


def unavoidable_work(call: OpCall) -> tuple[int, int]:
    """The FLOPs of products, and the bytes of weights, cache or state. All else could be fused."""
    op, stored_bytes = call.op, getattr(call.op, "state_bytes", 0)
    if isinstance(op, Linear | QuantizedLinear | Moe | CachedAttention) and call.dtype:
        stored_bytes = op.inputs(call.dtype)[1].bytes
    return op.flops * (op.unit == "matrix"), stored_bytes
