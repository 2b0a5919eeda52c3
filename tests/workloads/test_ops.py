import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfcalc import InputError
from perfcalc.dtypes import DTYPES
from perfcalc.workloads.ops.base import OPS
from perfcalc.workloads.ops.rows import Gelu
from perfcalc.workloads.readers.words import parse_ops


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
        ("attention heads=1 q_len=1 head_dim=8 page=16 backward=1", "no backward pass"),
        ("m=4", "need an op"),
        ("matmul " + " ".join(f"{size}={'1,' * 30}1" for size in "mnk"), "limit of 10,000"),
    ],
)
def test_bad_ops(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_ops(text)


@pytest.mark.parametrize(("q_len", "kv_len"), [(1, 9), (5, 5), (4, 11)])
def test_causal_attention_counts_the_unmasked_scores(q_len, kv_len):
    (op,) = parse_ops(f"attention heads=3 {q_len=} {kv_len=} head_dim=8 causal=1")
    assert op.scores == 3 * np.tri(q_len, kv_len, kv_len - q_len).sum()


@given(st.integers(1, 12), st.integers(0, 12), st.integers(1, 30))
def test_a_window_counts_the_scores_and_keys_that_its_mask_leaves(q_len, cached, window):
    (op,) = parse_ops(f"attention heads=1 {q_len=} kv_len={q_len + cached} head_dim=1 {window=}")
    mask = np.triu(np.tri(q_len, q_len + cached, cached), cached - window + 1)
    assert op.scores == mask.sum()
    assert op.bytes_moved(DTYPES["int8"]) == 2 * q_len + 2 * mask.any(0).sum()


@pytest.mark.parametrize(
    ("text", "dtype", "moved"),
    [
        ("matmul m=4096 n=2048 k=128", "fp8", 6144 * 128 + 4096 * 2048 * 2),
        ("matmul m=4096 n=2048 k=128 out=fp8", "fp8", 6144 * 128 + 4096 * 2048),
        ("matmul m=8 n=8 k=8 out=fp32", "bf16", 2 * 64 * 2 + 64 * 4),
        ("embedding m=64 n=2048 vocabulary=50000", "bf16", 64 * 8 + 2 * 64 * 2048 * 2),
        ("attention heads=1 q_len=8 head_dim=4", "fp8", 3 * 32 + 32 * 2),
        # Sequences of 2, 9 and 16 tokens, and two lists of four starts.
        ("attention batch=3 heads=1 q_len=16 head_dim=4 ragged=1", "bf16", 4 * 27 * 4 * 2 + 32),
        # Only 20 keys of two pages are read, with the table and the length.
        ("attention heads=1 q_len=1 kv_len=20 head_dim=4 page=16", "bf16", 42 * 4 * 2 + 12),
        ("matmul_swiglu m=2 n=3 k=5", "bf16", (10 + 30 + 6) * 2),
        ("linear_cross_entropy m=2 n=3 k=5 gradient=1", "bf16", 2 * 25 * 2 + 2 * 8 + 4),
        ("softmax m=8 n=8 backward=1", "bf16", 3 * 64 * 2),
    ],
)
def test_each_tensor_counts_in_its_own_type(text, dtype, moved):
    assert parse_ops(text)[0].bytes_moved(DTYPES[dtype]) == moved


def test_ragged_lengths_run_evenly_from_an_eighth():
    (op,) = parse_ops("attention batch=8 heads=1 q_len=64 head_dim=1 causal=1 ragged=1")
    assert [each.q_len for each in op.sequences] == list(range(8, 65, 8))
    assert op.scores == sum(n * (n + 1) // 2 for n in range(8, 65, 8))


@pytest.mark.parametrize(
    ("text", "products"),
    [("matmul_swiglu", 2), ("linear_cross_entropy", 1), ("linear_cross_entropy gradient=1", 3)],
)
def test_a_fused_op_has_the_flops_of_its_matmuls(text, products):
    (op,) = parse_ops(f"{text} m=2 n=3 k=5")
    assert op.flops == products * 60 == sum(x.flops for x in op.parts if x.unit == "matrix")
