"""A linear layer with 4-bit weights, which are unpacked on their way to the tensor cores."""

from __future__ import annotations

from functools import partial

import torch

from perfcalc.kernels.common import cuda_cpp, toolchain
from perfcalc.kernels.common.kernel import OURS, PORTABLE, Function, Kernel, Target
from perfcalc.kernels.common.library import library_op
from perfcalc.kernels.common.toolchain import CannotRunError
from perfcalc.kernels.matmul.plain import suits_tma
from perfcalc.kernels.quantized_linear import hopper, plain
from perfcalc.kernels.quantized_linear.packing import GROUP, Int4Weights, quantize, unpack
from perfcalc.models.tile.int4_tiles import fastest_int4_tile
from perfcalc.workloads.ops.matmul import Gemm
from perfcalc.workloads.ops.quantized import QuantizedLinear


def int4_linear(
    x: torch.Tensor, codes: torch.Tensor, scales: torch.Tensor, portable: bool = False
) -> torch.Tensor:
    x, weights = x.contiguous(), Int4Weights(codes.contiguous(), scales.contiguous())
    y, gpu = x.new_empty((len(x), codes.shape[1])), toolchain.gpu_of(x.device)
    is_hopper = not portable and cuda_cpp.can_run(x, gpu)
    if is_hopper and suits_tma(x, weights.codes, weights.scales.flatten(1)):
        hopper.run(x, weights, y, fastest_int4_tile(gpu.sms, Gemm(len(x), y.shape[1], x.shape[1])))
    else:
        plain.run(x, weights, y)
    return y


int4_op = library_op(
    int4_linear,
    lambda x, codes, *_: x.new_empty((x.shape[0], codes.shape[1])),
    lambda inputs, _: (*inputs[1:3], inputs[0].shape[1]),
    lambda codes, scales, k, dy: (dy @ unpack(Int4Weights(codes, scales), k, dy.dtype),),
)


def _inputs(op: QuantizedLinear, target: Target) -> tuple[torch.Tensor, ...]:
    """The scales go as integers, so that no draw of other values makes a zero point a fraction."""
    stored = op.stored(target.dtype)
    if (stored.dtype.name, stored.block) != ("int4", (1, GROUP)):
        raise CannotRunError(f"only weight_dtype=int4, in groups of {GROUP}, has a function to run")
    codes, scales = quantize(target.random(op.n, op.k) * op.k**-0.5)
    return target.random(op.m, op.k), codes, scales.view(torch.int32)


def _ours(_: QuantizedLinear, target: Target, portable: bool = False) -> Function:
    toolchain.need_dot(target.device, target.dtype)
    return lambda x, codes, scales: int4_linear(x, codes, scales.view(x.dtype), portable)


def _unpacked_product(op: QuantizedLinear, *inputs: torch.Tensor) -> torch.Tensor:
    x, codes, scales = inputs
    return x @ unpack(Int4Weights(codes, scales.view(torch.bfloat16)), op.k, x.dtype).T


KERNEL = Kernel(
    inputs=_inputs,
    reference=_unpacked_product,
    contenders={
        OURS: _ours,
        PORTABLE: partial(_ours, portable=True),
        "torch": lambda op, _: partial(_unpacked_product, op),
    },
    default_sizes={"m": 16, "n": 14336, "k": 4096},
    scaled_sizes=("n", "k"),
    dtypes=("bf16",),
    split_inputs=(),
    typical_output=1.0,
    notes=lambda _: [
        "The contender `torch` unpacks the weights on every call. A fairer rival is `matmul` in "
        "bf16, at the same sizes."
    ],
)
