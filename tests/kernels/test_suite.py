"""Each kernel against torch in float64, by the checks of `bench`: outputs are poisoned first."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from perfcalc.dtypes import DTYPES, parse_dtype
from perfcalc.kernels import softmax
from perfcalc.kernels.add import add
from perfcalc.kernels.attention import reference
from perfcalc.kernels.catalogue import load_kernel
from perfcalc.kernels.common import rows, toolchain
from perfcalc.kernels.common.elementwise import unchanged
from perfcalc.kernels.common.kernel import Target
from perfcalc.kernels.common.norms import normalized
from perfcalc.kernels.matmul import clustered, matmul, swapped, tiles
from perfcalc.models.tile import hopper_choice
from perfcalc.models.tile.cluster_tiles import cluster_choices
from perfcalc.workloads.ops.matmul import Gemm
from perfcalc.workloads.readers.words import parse_ops

ROW_OPS = ("softmax", "layernorm", "rmsnorm")
gpu, thorough = pytest.mark.gpu, pytest.mark.thorough


@pytest.mark.parametrize("op", ["copy", "add"])
def test_elementwise(check, op):
    check(f"{op} n=1,1021,2049 {op} m=3 n=7")


@pytest.mark.parametrize("op", ROW_OPS)
@pytest.mark.parametrize(
    "dtype", ["fp16", pytest.param("fp32", marks=thorough), pytest.param("bf16", marks=gpu)]
)
def test_rows(check, op, dtype):
    check(f"{op} m=5 n=1,127,1024,1025 {op} m=2 n=4097,32776", dtype)


@pytest.mark.parametrize(
    "op", [*(pytest.param(op, marks=thorough) for op in ROW_OPS), "cross_entropy"]
)
def test_rows_in_many_parts(check, monkeypatch, op):
    monkeypatch.setattr(rows, "config_for", lambda *_: rows.RowConfig(1, 1, 32, lag_bytes=1))
    monkeypatch.setattr(rows, "_MERGED_AT_ONCE", 4)
    check(f"{op} m=3 n=131,264,651 backward=0,1", "fp32")


@pytest.mark.parametrize("op", [*ROW_OPS, "cross_entropy", "swiglu", "gelu form=tanh,erf"])
@pytest.mark.parametrize("dtype", ["fp16", pytest.param("bf16", marks=gpu)])
def test_gradients_of_rows(check, op, dtype):
    check(f"{op} m=11 n=1021 backward=1 {op} m=3 n=5,24 backward=1", dtype)


@gpu
@pytest.mark.parametrize("op", [*ROW_OPS, "cross_entropy"])
def test_wide_rows(check, op):
    check(f"{op} m=301 n=50257,131072 backward=0,1 {op} m=2 n=9000001", "bf16")


@pytest.mark.parametrize("impl", ["portable", pytest.param("triton", marks=gpu)])
@pytest.mark.parametrize(
    "sizes",
    [
        "q_len=67 kv_len=131 head_dim=64 causal=0,1",
        "q_len=130 head_dim=128 window=9",
        "q_len=1 kv_len=450 head_dim=16 window=70",
        pytest.param("batch=2 q_len=1100 head_dim=64,128 causal=0,1", marks=gpu),
    ],
)
def test_attentions_gradients(check, impl, sizes):
    check(f"attention heads=2 kv_heads=1 {sizes} backward=1", impl=impl)


@pytest.mark.parametrize("width", [1000, 40_000])
def test_softmax_of_large_and_infinite_values(kernel_device, width):
    x = torch.randn(4, width, device=kernel_device)
    x[0] *= 1e4
    x[1] -= 1e30
    x[2, : width // 2] = x[3] = -math.inf
    expected = torch.softmax(x.double(), -1)
    torch.testing.assert_close(
        softmax.softmax(x).double(), expected, rtol=1e-4, atol=1e-9, equal_nan=True
    )


@pytest.mark.parametrize("width", [1000, 40_000])
def test_layernorm_keeps_its_precision_far_from_zero(kernel_device, width):
    x, ones = (
        torch.randn(2, width, device=kernel_device) + 1000,
        torch.ones(width, device=kernel_device),
    )
    expected = functional.layer_norm(x.double(), [width]) + 1
    torch.testing.assert_close(normalized(x, ones, ones).double(), expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize("dtype", ["fp16", "fp32", "tf32", pytest.param("bf16", marks=gpu)])
def test_portable_matmul(check, dtype):
    check("matmul m=1 n=1 k=1 matmul m=67 n=129 k=131 matmul m=129 n=64 k=128", dtype, "portable")


@pytest.mark.parametrize("text", ["matmul", "matmul_bias_gelu"])
def test_the_tma_matmul(check, kernel_device, monkeypatch, text):
    if kernel_device.type == "cpu":  # the interpreter runs descriptors too
        monkeypatch.setattr(
            toolchain, "gpu_of", lambda _: toolchain.GpuLimits("", (9, 0), 2, 227 * 1024)
        )
        monkeypatch.setattr(hopper_choice, "_large_choices", lambda *_: ())  # but no Gluon
    check(f"{text} m=1,257 n=264 k=72 {text} m=1025 n=8 k=8")


@pytest.mark.parametrize("splits", [1, 3])
@pytest.mark.parametrize("tokens", [16, 48])
def test_the_swapped_matmul_with_a_rest_of_tokens_and_splits(kernel_device, tokens, splits):
    if kernel_device.type == "cuda" and not toolchain.gpu_of(kernel_device).is_hopper:
        pytest.skip("needs TMA")
    x, w, bias = (
        torch.randn(s, device=kernel_device).half() for s in ((53, 264), (72, 264), (72,))
    )
    y, config = (
        x.new_full((53, 72), math.nan),
        hopper_choice.SwappedConfig(tokens, 64, 64, 3, splits),
    )
    swapped.run(x, w, y, bias, unchanged, config, toolchain.gpu_of(kernel_device))
    close(y, x.double() @ w.double().T + bias)


def test_the_choices_that_were_measured_to_be_fastest_on_an_h100():
    def chosen(dtype, *sizes):
        return hopper_choice.fastest_on_hopper(132, Gemm(*sizes), DTYPES[dtype])[0]

    h100 = toolchain.GpuLimits("NVIDIA H100 80GB HBM3", (9, 0), 132, 227 * 1024)
    assert {chosen("bf16", n, n, n).tile for n in (2048, 4096, 8192)} == {(128, 256, 64)}
    assert tiles.modelled_config(h100, Gemm(4096, 4096, 4096), DTYPES["tf32"], True).tile == (
        128,
        256,
        32,
    )
    assert chosen("bf16", 287, 6144, 4096)[:4] == (72, 192, 1, 2)
    assert chosen("bf16", 600, 4096, 4096)[:4] == (152, 128, 1, 2)
    assert chosen("bf16", 9, 1536, 8960).splits > 1


@gpu
@pytest.mark.parametrize("dtype", ["bf16", "fp8"])
def test_matmuls_of_any_row_count(check, dtype):
    check("matmul m=17,83,150,470,1100 n=4112 k=528 matmul m=9,200 n=272 k=8208", dtype)


@gpu
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float8_e4m3fn], ids=str)
@pytest.mark.parametrize(("m", "n", "k"), [(3, 24, 16), (203, 1000, 2064), (2101, 4104, 144)])
def test_the_clustered_matmul_on_every_kind_of_tile(dtype, m, n, k):
    gpu = toolchain.gpu_of(torch.device("cuda"))
    if not gpu.is_hopper:
        pytest.skip("needs Hopper")
    x, w = (torch.randn(rows, k, device="cuda").to(dtype) for rows in (m, n))
    y = torch.empty((m, n), device="cuda", dtype=torch.bfloat16 if dtype.itemsize == 1 else dtype)
    bias = torch.randn_like(y[0])
    choices = cluster_choices(gpu.sms, Gemm(m, n, k), parse_dtype(dtype), 1)
    for tile in {(t.weights, t.across, t.down): t for t, _ in choices}.values():
        clustered.run(x, w, y.fill_(math.nan), bias, tile)
        close(y / k**0.5, (x.double() @ w.double().T + bias) / k**0.5)


@given(*(st.integers(1, 30_000) for _ in "mn"), st.sampled_from(["bf16", "fp8"]))
def test_each_clustered_tile_fits_the_sm_and_covers_the_product(m, n, dtype):
    choices = dict(cluster_choices(132, Gemm(m, n, 64), DTYPES[dtype], 1))
    assert choices
    for tile in choices:
        assert tile.tokens % 8 == 0 and tile.smem_bytes <= 227 * 1024
        assert tile.blocks(m, n) * tile.tokens * tile.weights >= m * n
        # The result of a single wave leaves through the stages' buffers.
        assert tile.smem_bytes >= 2 * tile.tokens * tile.weights or not tile.is_one_wave


@pytest.fixture
def without_nvrtc(monkeypatch):
    monkeypatch.setattr("perfcalc.kernels.common.cuda_cpp.nvrtc", lambda: None)


@gpu
def test_a_last_wave_with_helpers(check, without_nvrtc):
    check("matmul m=1363 n=8200 k=8200 bias=0,1 matmul m=987 n=2048 k=16384 bias=1", "bf16")


@gpu
@pytest.mark.parametrize("impl", ["triton", "portable"])
@pytest.mark.parametrize("dtype", ["bf16", "tf32", "fp8"])
def test_large_matmuls(check, impl, dtype):
    check("matmul m=3,4099 n=4112 k=1040", dtype, impl)


@gpu
@pytest.mark.parametrize("op", ["matmul", "matmul_bias_gelu"])
@pytest.mark.parametrize("dtype", ["bf16", "fp16"])
def test_whole_waves_strips_and_few_steps(check, without_nvrtc, op, dtype):
    """On 132 SMs these have last waves of 21, 55 and 89 tiles."""
    check(f"{op} m=1031,1283,1543 n=4104 k=8,328", dtype)


@pytest.mark.parametrize("dtype", ["fp16", pytest.param("bf16", marks=gpu)])
def test_matmul_bias_gelu(check, dtype):
    check("matmul_bias_gelu m=67 n=129,136 k=64", dtype)


@pytest.mark.parametrize("impl", ["triton", "unfused"])
def test_conv2d_as_a_gemm(check, impl):
    check("conv2d n=2 c=3 h=9 w=8 k=5 r=3 s=2 stride=2 padding=1 ceil_mode=0,1", impl=impl)


@pytest.mark.parametrize("dtype", ["fp16", "tf32"])
def test_conv2d_with_dilation_uneven_padding_and_a_rest_of_channels(check, dtype):
    check("conv2d n=2 c=72 h=7 w=9 k=72 r=3 s=2 padding=2 padding_w=0 dilation=2", dtype)
    check("conv2d n=2 c=8 h=5 k=8 r=1 stride=1,2 padding=0,1", dtype)


@gpu
def test_conv2d_in_boxes_and_with_a_split_sum(check):
    check("conv2d n=11 c=512 h=7 k=512 r=3 padding=1", "bf16")
    check("conv2d n=3,41 c=136 h=14,33 w=30 k=168 r=3 padding=1", "bf16")


@pytest.mark.parametrize(
    "sizes",
    [
        "q_len=1 kv_len=700 head_dim=64",
        "q_len=5 kv_len=450 head_dim=256 causal=1",
        "q_len=1,3 kv_len=900 head_dim=32 window=1,400",
        "q_len=150 kv_len=150,1200 head_dim=16 window=7,200",
        "q_len=40 kv_len=1100 head_dim=16 causal=0,1",
    ],
)
def test_attention_with_split_keys_and_windows(check, sizes):
    check(f"attention heads=2 kv_heads=1 {sizes}")


@pytest.mark.parametrize("impl", ["portable", "unfused", pytest.param("triton", marks=gpu)])
@pytest.mark.parametrize("head_dim", [64, 128])
@pytest.mark.parametrize("causal", [0, 1])
def test_attention(check, impl, head_dim, causal):
    lengths = ("q_len=129", "q_len=1 kv_len=1,131", "q_len=67 kv_len=195")
    sizes = f"batch=1 heads=4 kv_heads=2 {head_dim=} {causal=}"
    check(" ".join(f"attention {sizes} {each}" for each in lengths), impl=impl)


@gpu
@pytest.mark.parametrize("impl", ["triton", "portable"])
def test_long_attention(check, impl):
    check(
        "attention batch=3 heads=6 kv_heads=2 q_len=2053 head_dim=64,128 causal=0,1", "bf16", impl
    )
    check("attention batch=3 heads=64 q_len=200 kv_len=333 head_dim=128 causal=1", "bf16", impl)


def test_the_attention_reference_agrees_with_torchs():
    (op,) = parse_ops("attention heads=4 kv_heads=2 q_len=5 kv_len=9 head_dim=8 causal=1")
    q, k, v = load_kernel("attention").inputs(op, Target(DTYPES["fp64"], torch.device("cpu")))
    mask = torch.ones(5, 9, dtype=torch.bool).tril(4)
    expected = functional.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)
    torch.testing.assert_close(reference(op, q, k, v), expected)


def close(got, wanted):
    torch.testing.assert_close(got.double(), wanted, rtol=0.02, atol=0.02)


@gpu
def test_offsets_past_2_to_the_31():
    if torch.cuda.mem_get_info()[0] < 24 * 2**30:
        pytest.skip("needs 24 GiB of GPU memory")
    from perfcalc.kernels.attention.dense import attention

    flat = torch.randn(2**31 + 2**20, dtype=torch.bfloat16, device="cuda")
    close(add(flat, flat)[-99:], 2 * flat[-99:].double())
    for width in (4096, 65536):
        x, ones = flat.view(-1, width), flat.new_ones(width)
        tail = x[-2:].double()
        close(softmax.softmax(x)[-2:] * width, tail.softmax(-1) * width)
        close(normalized(x, ones, ones)[-2:], functional.layer_norm(tail, [width]) + 1)
        close(normalized(x, ones)[-2:], functional.rms_norm(tail, [width]))
    x, heads = flat.view(-1, 128), flat.view(1, -1, 128, 128)
    for portable in (False, True):
        close(
            matmul(x, x[:128], portable=portable)[-2:] / 8, x[-2:].double() @ x[:128].double().T / 8
        )
        last = heads[:, -1:].double()
        expected = functional.scaled_dot_product_attention(last, last, last)
        close(attention(heads, heads, heads, portable=portable)[:, -1:], expected)
