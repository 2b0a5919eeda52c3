"""Liger's kernels, forward and backward, to count how many of them `inspect` can follow.

pip install --no-deps liger-kernel
perfcalc inspect benchmarks/triton_kernels/liger.py --chip h100
"""

from importlib import import_module

import torch

import perfcalc

TOKENS, WIDTH, VOCABULARY = 8192, 4096, 32000


def normal(*shape):
    return torch.randn(
        shape or (TOKENS, WIDTH), dtype=torch.bfloat16, device="cuda"
    ).requires_grad_()


def ids(most):
    return torch.randint(most, (TOKENS,), device="cuda")


def heads():
    return (
        normal(4, 32, 2048, 128),
        normal(4, 8, 2048, 128),
        normal(1, 2048, 128),
        normal(1, 2048, 128),
    )


CALLS = {
    "swiglu:LigerSiLUMulFunction": lambda: (normal(), normal()),
    "geglu:LigerGELUMulFunction": lambda: (normal(), normal()),
    "rms_norm:LigerRMSNormFunction": lambda: (normal(), normal(WIDTH), 1e-6),
    "fused_add_rms_norm:LigerFusedAddRMSNormFunction": lambda: (
        normal(),
        normal(),
        normal(WIDTH),
        1e-6,
    ),
    "layer_norm:LigerLayerNormFunction": lambda: (normal(), normal(WIDTH), normal(WIDTH), 1e-6),
    "group_norm:LigerGroupNormFunction": lambda: (
        normal(64, 128, 4096),
        normal(128),
        normal(128),
        128,
        32,
        1e-6,
    ),
    "poly_norm:LigerPolyNormFunction": lambda: (normal(), normal(3), normal(1)[0]),
    "dyt:LigerDyTFunction": lambda: (normal(), normal(1), normal(WIDTH), normal(WIDTH)),
    "softmax:LigerSoftmaxFunction": lambda: (normal(),),
    "sparsemax:LigerSparsemaxFunction": lambda: (normal(), -1),
    "rope:LigerRopeFunction": heads,
    "cross_entropy:LigerCrossEntropyFunction": lambda: (
        normal(TOKENS, VOCABULARY),
        ids(VOCABULARY),
        None,
    ),
    "fused_linear_cross_entropy:LigerFusedLinearCrossEntropyFunction": lambda: (
        normal(),
        normal(VOCABULARY, WIDTH),
        ids(VOCABULARY),
    ),
    "kl_div:LigerKLDivLossFunction": lambda: (normal(), normal()),
    "jsd:LigerJSDFunction": lambda: (normal(), normal()),
    "tvd:LigerTVDLossFunction": lambda: (normal(), normal()),
    "experimental.embedding:LigerEmbeddingFunction": lambda: (
        normal(VOCABULARY, WIDTH),
        ids(VOCABULARY),
    ),
}


def marked(name, inputs):
    module, function = name.split(":")

    def both_ways(*arguments):
        result = getattr(import_module(f"liger_kernel.ops.{module}"), function).apply(*arguments)
        outputs = [y for y in (result if isinstance(result, tuple) else [result]) if y is not None]
        torch.autograd.backward(outputs, [torch.empty_like(y) for y in outputs])

    return perfcalc.benchmark(inputs=inputs, name=module)(both_ways)


globals().update({name: marked(name, inputs) for name, inputs in CALLS.items()})
