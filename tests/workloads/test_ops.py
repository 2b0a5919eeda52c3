import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from perfcalc import InputError
from perfcalc.dtypes import DTYPES
from perfcalc.workloads.ops import OPS, Gelu, Matmul
from perfcalc.workloads.parse import parse_ops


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
