"""The counts that ops declare agree with what torch really does."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

from perfcalc.dtypes import DTYPES
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.gelu import formula
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.rows import RowWise
from perfcalc.workloads.readers.words import parse_ops


def test_matmul_counts_agree_with_torch():
    x, w = torch.empty(5, 7), torch.empty(3, 7)
    with FlopCounterMode(display=False) as counter:
        y = x @ w.T
    op = Matmul(m=5, n=3, k=7)
    assert op.flops == counter.get_total_flops()
    assert op.bytes_moved(DTYPES["fp32"]) == x.nbytes + w.nbytes + y.nbytes


@pytest.mark.parametrize(("stride", "padding", "groups"), [(1, 0, 1), (2, 1, 1), (3, 2, 2)])
def test_conv2d_counts_agree_with_torch(stride, padding, groups):
    x, w = torch.empty(2, 4, 12, 9), torch.empty(6, 4 // groups, 3, 5)
    with FlopCounterMode(display=False) as counter:
        y = torch.conv2d(x, w, None, stride, padding, 1, groups)
    (op,) = parse_ops(f"conv2d n=2 c=4 h=12 w=9 k=6 r=3 s=5 {stride=} {padding=} {groups=}")
    assert (op.flops, op.output) == (counter.get_total_flops(), y.shape[2:])
    assert op.bytes_moved(DTYPES["int8"]) == x.numel() + w.numel() + y.numel()


class Traffic(TorchDispatchMode):
    """Counts the elements of full-size tensors that each torch op reads and writes."""

    elements = 0

    def __torch_dispatch__(self, function, _, arguments=(), options=None):
        result = function(*arguments, **options or {})
        tensors = [x for x in (*arguments, result) if isinstance(x, torch.Tensor)]
        self.elements += sum(x.numel() for x in tensors if x.shape == (3, 5))
        return result


def unfused_layernorm(x):
    centred = x - x.mean(1, True)
    return centred * centred.square().mean(1, True).rsqrt() * torch.ones(5) + torch.ones(5)


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("gelu", lambda x: formula(x, "tanh")),
        ("gelu form=erf", lambda x: formula(x, "erf")),
        ("softmax", lambda x: (e := (x - x.amax(1, True)).exp()) / e.sum(1, True)),
        ("layernorm", unfused_layernorm),
        ("rmsnorm", lambda x: x * x.square().mean(1, True).rsqrt() * torch.ones(5)),
    ],
)
def test_unfused_traffic_is_that_of_separate_torch_ops(text, function):
    (op,), x = parse_ops(f"{text} m=3 n=5"), torch.ones(3, 5)
    with Traffic() as traffic:
        function(x)
    assert op.unfused_bytes(DTYPES["int8"]) == traffic.elements + len(op.parameters) * op.n


BF16, ON_CPU = DTYPES["bf16"], Target(DTYPES["fp32"], torch.device("cpu"))
SMALL = [
    *(f"{name} m=3 n=8" for name, kind in OPS.items() if issubclass(kind, RowWise)),
    *("sum m=3 n=8 over=m", "embedding m=5 n=8", "matmul m=3 n=4 k=5 bias=1 layout=tn"),
    *("bmm batch=2 m=3 n=4 k=5", "matmul_bias_gelu m=3 n=4 k=5"),
    "conv2d n=2 c=4 h=9 k=6 r=3 dilation=2 groups=2 padding=1",
    "attention heads=4 kv_heads=2 q_len=5 head_dim=8 window=2",
]


@pytest.mark.parametrize("text", SMALL)
def test_declared_tensors_are_those_of_a_real_call_and_its_gradients(text):
    (op,) = parse_ops(text)
    kernel = load_kernel(op.name)
    inputs = [x.requires_grad_(x.is_floating_point()) for x in kernel.inputs(op, ON_CPU)]
    with FlopCounterMode(display=False) as forward:
        y = kernel.reference(op, *inputs)
    assert op.bytes_moved(DTYPES["fp32"]) == sum(x.nbytes for x in (*inputs, y))
    declared = zip(inputs, op.inputs(BF16), strict=True)
    with FlopCounterMode(display=False) as backward:
        found = torch.autograd.grad(y, [x for x, t in declared if t.has_gradient], y.detach())
    reverse = replace(op, backward=True)
    written = [t.shape for t in reverse.tensors(BF16) if t.name[0] == "d" and t.name != "dy"]
    assert written == [x.shape for x in found]
    if isinstance(op, Matmul):
        assert (op.flops, reverse.flops) == (forward.get_total_flops(), backward.get_total_flops())
        assert sum(part.flops for part in reverse.parts if part.unit == "matrix") == reverse.flops


@given(st.integers(13, 30), st.integers(1, 4), st.integers(1, 5), st.integers(1, 4))
def test_a_convolution_reads_the_pixels_that_have_a_gradient(h, r, stride, dilation):
    (op,) = parse_ops(f"conv2d c=1 k=1 {h=} {r=} {stride=} {dilation=}")
    x = torch.ones(1, 1, h, h, requires_grad=True)
    y = torch.conv2d(x, torch.ones(1, 1, r, r), None, stride, 0, dilation)
    y.sum().backward()
    assert (op.output, op.inputs(BF16)[0].touched) == (y.shape[2:], x.grad.count_nonzero())
