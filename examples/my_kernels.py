"""Your own kernels under `perfcalc bench`. Try:

perfcalc bench examples/my_kernels.py
perfcalc bench examples/my_kernels.py:swiglu n=2^16,2^20,2^24 --plot swiglu.png
"""

import torch

import perfcalc

try:
    import triton
    import triton.language as tl
except ImportError:
    triton = None


@perfcalc.benchmark(op="gelu form=erf")
def gelu_by_cdf(x):
    """Borrows GELU's inputs, reference, counts and contenders."""
    return x * torch.special.ndtr(x)


if triton:

    @triton.jit
    def swiglu_kernel(gate_pointer, up_pointer, out_pointer, n, BLOCK: tl.constexpr):
        offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        gate = tl.load(gate_pointer + offsets, offsets < n).to(tl.float32)
        up = tl.load(up_pointer + offsets, offsets < n)
        tl.store(out_pointer + offsets, gate * tl.sigmoid(gate) * up, offsets < n)


def swiglu_inputs(dtype, device, n=2**24):
    return torch.randn(n, dtype=dtype, device=device), torch.randn(n, dtype=dtype, device=device)


def swiglu_reference(gate, up):
    return torch.nn.functional.silu(gate) * up


@perfcalc.benchmark(inputs=swiglu_inputs, reference=swiglu_reference)
def swiglu(gate, up):
    """Brings its own inputs and reference; FLOPs and bytes are worked out."""
    if not (triton and gate.is_cuda):
        return gate * torch.sigmoid(gate) * up
    out = torch.empty_like(gate)
    swiglu_kernel[(triton.cdiv(len(gate), 1024),)](gate, up, out, len(gate), BLOCK=1024)
    return out
