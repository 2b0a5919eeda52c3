"""These ops are a model's matmuls and attention, with weights and cache in their stored types."""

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
class LayerMatmul(Matmul):
    """This is a layer's matmul, with weights that are not quantized."""

    stored: DType
    padded_to: int = _ALIGNMENT
    may_narrow: bool = False
    """Training in a narrow type uses it for this matmul. The head and routers stay wide."""

    @property
    def gemm(self) -> Gemm:
        """The matmul runs with its sizes padded."""
        n = math.ceil(self.n / self.padded_to) * self.padded_to
        return Gemm(self.m, n, math.ceil(self.k / _ALIGNMENT) * _ALIGNMENT)

    def inputs(self, dtype: DType) -> Tensors:
        x, w = super().inputs(dtype)
        return x, Tensor("w", w.shape, self.stored)


@dataclass(frozen=True, kw_only=True)
class CachedAttention(Attention):
    """This attention reads a cache. A latent cache holds one vector, as both key and value."""

    stored: DType
    cached_width: int
    """Each KV head keeps so many elements of a token."""
    has_gradient: bool = True

    def inputs(self, dtype: DType) -> Tensors:
        shape = (self.batch, self.kv_heads, self.kv_len, self.cached_width)
        return super().inputs(dtype)[0], Tensor("cache", shape, self.stored)


@dataclass(frozen=True, kw_only=True)
class Scan(Custom):
    """This op updates a recurrent mixer's state."""

    state_bytes: int
    unit: str = "vector"  # type: ignore[misc]
    called: str = "scan"


def unavoidable_work(call: OpCall) -> tuple[int, int]:
    """Counts the products' FLOPs and the bytes of weights, cache or state. All else could fuse."""
    op, stored_bytes = call.op, getattr(call.op, "state_bytes", 0)
    if isinstance(op, LayerMatmul | QuantizedLinear | Moe | CachedAttention) and call.dtype:
        stored_bytes = op.inputs(call.dtype)[1].bytes
    return op.flops * (op.unit == "matrix"), stored_bytes
