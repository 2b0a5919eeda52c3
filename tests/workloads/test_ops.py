from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

from perfcalc import InputError
from perfcalc.dtypes import DTYPES
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.gelu import formula
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.rows import Gelu, RowWise
from perfcalc.workloads.readers.words import parse_ops


def test_matmul_counts_agree_with_torch():
    x, w = torch.empty(5, 7), torch.empty(3, 7)
    with FlopCounterMode(display=False) as counter:
        y = x @ w.T
    op = Matmul(m=5, n=3, k=7)
    assert op.flops == counter.get_total_flops()
    assert op.bytes_moved(DTYPES["fp32"]) == x.nbytes + w.nbytes + y.nbytes


def test_commas_sweep_and_several_ops_follow_each_other():
    ops = parse_ops("Softmax M=2 n = 4, 8  gelu n=2^4 form=ERF")
    assert list(map(str, ops)) == ["softmax m=2 n=4", "softmax m=2 n=8", "gelu n=16 form=erf"]


@pytest.mark.parametrize("kind", OPS.values())
def test_each_op_reads_its_own_example_and_its_own_text(kind):
    (op,) = parse_ops(f"{kind.name} {kind.example}")
    assert parse_ops(str(op)) == [op]


def test_defaults_do_not_change_an_ops_identity():
    assert parse_ops("gelu m=1 n=8 form=tanh") == [Gelu(n=8)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("matmull m=1", "did you mean matmul"),
        ("matmul m=1 n=1", "no value for k"),
        ("matmul m=1 n=1 k=0", "matmul k: '0' is too small"),
        ("matmul m=1 m=2", "twice"),
        ("gelu n=4 q=1", "unknown size 'q'"),
        ("gelu n=4 form=exact", "tanh, erf"),
        ("gelu n=", "not a number"),
        ("m=4", "need an op"),
        ("matmul " + " ".join(f"{size}={'1,' * 30}1" for size in "mnk"), "limit of 10,000"),
    ],
)
def test_bad_ops(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_ops(text)


@pytest.mark.parametrize(("stride", "padding", "groups"), [(1, 0, 1), (2, 1, 1), (3, 2, 2)])
def test_conv2d_counts_agree_with_torch(stride, padding, groups):
    x, w = torch.empty(2, 4, 12, 9), torch.empty(6, 4 // groups, 3, 5)
    with FlopCounterMode(display=False) as counter:
        y = torch.conv2d(x, w, None, stride, padding, 1, groups)
    (op,) = parse_ops(f"conv2d n=2 c=4 h=12 w=9 k=6 r=3 s=5 {stride=} {padding=} {groups=}")
    assert (op.flops, op.output) == (counter.get_total_flops(), y.shape[2:])
    assert op.bytes_moved(DTYPES["int8"]) == x.numel() + w.numel() + y.numel()


@pytest.mark.parametrize(("q_len", "kv_len"), [(1, 9), (5, 5), (4, 11)])
def test_causal_attention_counts_the_unmasked_scores(q_len, kv_len):
    (op,) = parse_ops(f"attention heads=3 {q_len=} {kv_len=} head_dim=8 causal=1")
    assert op.scores == 3 * torch.ones(q_len, kv_len).tril(kv_len - q_len).sum()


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


@given(st.integers(1, 12), st.integers(0, 12), st.integers(1, 30))
def test_a_window_counts_the_scores_and_keys_that_its_mask_leaves(q_len, cached, window):
    (op,) = parse_ops(f"attention heads=1 {q_len=} kv_len={q_len + cached} head_dim=1 {window=}")
    mask = torch.ones(q_len, q_len + cached).tril(cached).triu(cached - window + 1)
    assert op.scores == mask.sum()
    assert op.bytes_moved(DTYPES["int8"]) == 2 * q_len + 2 * mask.any(0).sum()


@given(st.integers(13, 30), st.integers(1, 4), st.integers(1, 5), st.integers(1, 4))
def test_a_convolution_reads_the_pixels_that_have_a_gradient(h, r, stride, dilation):
    (op,) = parse_ops(f"conv2d c=1 k=1 {h=} {r=} {stride=} {dilation=}")
    x = torch.ones(1, 1, h, h, requires_grad=True)
    y = torch.conv2d(x, torch.ones(1, 1, r, r), None, stride, 0, dilation)
    y.sum().backward()
    assert (op.output, op.inputs(BF16)[0].touched) == (y.shape[2:], x.grad.count_nonzero())


@pytest.mark.parametrize(
    ("text", "dtype", "moved"),
    [
        ("matmul m=4096 n=2048 k=128", "fp8", 6144 * 128 + 4096 * 2048 * 2),
        ("matmul m=4096 n=2048 k=128 out=fp8", "fp8", 6144 * 128 + 4096 * 2048),
        ("matmul m=8 n=8 k=8 out=fp32", "bf16", 2 * 64 * 2 + 64 * 4),
        ("embedding m=64 n=2048 vocabulary=50000", "bf16", 64 * 8 + 2 * 64 * 2048 * 2),
        ("softmax m=8 n=8 backward=1", "bf16", 3 * 64 * 2),
    ],
)
def test_each_tensor_counts_in_its_own_type(text, dtype, moved):
    assert parse_ops(text)[0].bytes_moved(DTYPES[dtype]) == moved
