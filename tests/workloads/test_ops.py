import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

from perfcalc import InputError
from perfcalc.dtypes import DTYPES
from perfcalc.kernels.gelu import formula
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.ops.rows import Gelu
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
