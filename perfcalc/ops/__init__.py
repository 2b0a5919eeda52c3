"""Our kernels as torch functions, for autograd, `torch.compile` and CUDA graphs.

Each falls back to torch, and says so once, where we have no kernel or ours is the slower.
"""

from perfcalc.kernels.quantized_linear.packing import Int4Weights
from perfcalc.ops.functions import (
    FallbackWarning,
    attention,
    conv2d,
    cross_entropy,
    cross_entropy_with_gradient,
    fp8_attention,
    fp8_values,
    gelu,
    int4_linear,
    layernorm,
    linear_cross_entropy,
    matmul,
    matmul_swiglu,
    pack_int4,
    packed_attention,
    paged_attention,
    rmsnorm,
    softmax,
    swiglu,
)
from perfcalc.ops.patching import patch

__all__ = [
    "FallbackWarning",
    "Int4Weights",
    "attention",
    "conv2d",
    "cross_entropy",
    "cross_entropy_with_gradient",
    "fp8_attention",
    "fp8_values",
    "gelu",
    "int4_linear",
    "layernorm",
    "linear_cross_entropy",
    "matmul",
    "matmul_swiglu",
    "pack_int4",
    "packed_attention",
    "paged_attention",
    "patch",
    "rmsnorm",
    "softmax",
    "swiglu",
]
