"""The kernels of serving and training: packed, paged and fp8 attention, int4, and fused heads."""

from itertools import accumulate
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from perfcalc import inspect, ops
from perfcalc.dtypes import DTYPES
from perfcalc.kernels import linear_cross_entropy
from perfcalc.kernels.attention import KERNEL, decode, dense, installed, plain
from perfcalc.kernels.attention.plan import plan_blocks
from perfcalc.kernels.common import kernel, toolchain
from perfcalc.kernels.matmul import matmul, unchanged
from perfcalc.kernels.quantized_linear import hopper, packing
from perfcalc.models.tile.int4_tiles import Int4Tile, int4_choices
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.matmul import Gemm

pytestmark = pytest.mark.filterwarnings("ignore::perfcalc.ops.FallbackWarning")
gpu = pytest.mark.gpu
FP8 = torch.float8_e4m3fn


@pytest.fixture(params=["ours", "torch"])
def device(request, kernel_device, monkeypatch):
    """Each test that takes this runs on our kernels, and on what they fall back to."""
    torch.manual_seed(0)
    monkeypatch.setattr(
        ops.functions, "_runs_ours", lambda *why: request.param == "ours" and not why[-1]
    )
    return kernel_device


def exact(q, k, v, window=0):
    """Gives causal attention on `[heads, length, d]`, in float64."""
    mask = torch.ones(q.shape[1], k.shape[1], dtype=torch.bool, device=q.device)
    last = k.shape[1] - q.shape[1]
    mask = mask.tril(last).triu(last - (window or k.shape[1]) + 1)
    tensors = (x.double()[None] for x in (q, k, v))
    return functional.scaled_dot_product_attention(*tensors, mask, enable_gqa=True)[0]


def close(got, wanted, tolerance=4e-3):
    torch.testing.assert_close(got.double(), wanted, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize(
    "sizes",
    [
        "batch=3 q_len=70 ragged=1 causal=0,1",
        "batch=2 q_len=1 kv_len=130 page=16 ragged=0,1",
        "q_len=3 kv_len=400 page=24 window=350",
    ],
)
def test_packed_and_paged_attention(check, sizes):
    check(f"attention heads=2 kv_heads=1 head_dim=16 {sizes}")


def flash_stand_in(table_name):
    """It follows FlashAttention's documented arguments, layouts and mask."""

    def one(q, k, v, causal, window_size):
        assert causal and window_size[1] <= 0
        return exact(*(x.transpose(0, 1) for x in (q, k, v)), window_size[0] + 1).transpose(0, 1)

    def batched(q, k, v, **mask):
        return torch.stack([one(*each, **mask) for each in zip(q, k, v, strict=True)])

    def cached(q, k, v, cache_seqlens=None, **rest):
        if (table := rest.pop(table_name, None)) is not None:
            pairs = list(zip(table, cache_seqlens, strict=True))
            k, v = ([x[pages].flatten(0, 1)[:n] for pages, n in pairs] for x in (k, v))
        return batched(q, k, v, **rest)

    def packed(q, k, v, q_starts, kv_starts, longest_q, longest_kv, **mask):
        assert (longest_q, longest_kv) == (q_starts.diff().max(), kv_starts.diff().max())
        starts = (q, q_starts), (k, kv_starts), (v, kv_starts)
        parts = zip(*(x.split(own.diff().tolist()) for x, own in starts), strict=True)
        return torch.cat([one(*each, **mask) for each in parts])

    return SimpleNamespace(
        flash_attn_func=batched, flash_attn_with_kvcache=cached, flash_attn_varlen_func=packed
    )


@pytest.mark.parametrize(
    ("impl", "table_name"), [("flash_attn", "block_table"), ("flash3", "page_table")]
)
@pytest.mark.parametrize(
    "sizes",
    [
        {"q_len": 9},
        {"q_len": 3, "window": 4},
        {"q_len": 5, "ragged": True},
        {"q_len": 3, "page": 256},
        {"q_len": 1, "page": 256, "ragged": True},
    ],
)
def test_flash_attention_gets_its_own_layouts(monkeypatch, impl, table_name, sizes):
    monkeypatch.setattr(kernel, "find_spec", bool)
    monkeypatch.setattr(toolchain, "import_for_cuda", lambda *_: flash_stand_in(table_name))
    op = Attention(batch=3, heads=4, kv_heads=2, kv_len=9, head_dim=8, causal=True, **sizes)
    target = kernel.Target(DTYPES["bf16"], torch.device("cpu"))
    inputs = [x.double() if x.is_floating_point() else x for x in KERNEL.inputs(op, target)]
    found = installed.contenders()[impl](op, target)(*inputs)
    close(found, KERNEL.reference(op, *inputs), 1e-9)


@pytest.mark.parametrize("impl", ["torch", "unfused"])
def test_the_libraries_on_packed_and_paged_attention(check, impl):
    sizes = "batch=2 heads=2 kv_heads=1 q_len=5 kv_len=9 head_dim=8 causal=1"
    check(f"attention {sizes} ragged=0,1 page=0,4", impl=impl)


@gpu
@pytest.mark.parametrize("impl", ["triton", "portable", "flash2"])
def test_long_packed_attention(check, impl):
    sizes = "batch=7 heads=12 kv_heads=4 q_len=1501 head_dim=64,128 causal=0,1"
    check(f"attention {sizes} ragged=1", "bf16", impl)


@gpu
def test_long_paged_attention(check):
    sizes = "batch=5 heads=28 kv_heads=4 kv_len=3001 head_dim=128 causal=1"
    check(
        f"attention {sizes} q_len=1,70 page=16 attention {sizes} q_len=1 page=64 ragged=1", "bf16"
    )


@gpu
@pytest.mark.parametrize(
    ("dtype", "index_dtype", "heads", "d", "page"),
    [(torch.half, torch.int64, 32, 64, 48), (torch.bfloat16, torch.int32, 6, 128, 16)],
)
def test_decoding_on_pages_of_any_length_with_rubbish_in_the_rest(
    dtype, index_dtype, heads, d, page
):
    if not toolchain.gpu_of(torch.device("cuda")).is_hopper:
        pytest.skip("needs Hopper")
    lengths = torch.tensor([0, 1, 17, 20_001], device="cuda", dtype=index_dtype)
    width = 20_001 // page + 2
    q = torch.randn(4, heads, 1, d, device="cuda", dtype=dtype)
    k, v = torch.randn(2, 4 * width, 2, page, d, device="cuda", dtype=dtype).transpose(2, 3)
    table = torch.randperm(len(k), device="cuda", dtype=index_dtype).view(4, width)
    wanted = torch.zeros_like(q, dtype=torch.float64)
    for i, length in enumerate(lengths.tolist()):
        cache = [x[table[i]].flatten(0, 1)[:length].transpose(0, 1) for x in (k, v)]
        wanted[i] = exact(q[i], *cache) if length else 0
        for x in (k, v):
            x[table[i, length // page], length % page :] = torch.nan
        table[i, length // page + 1 :] = -(2**30)
    for config in ((4, 2, 1), (4, 3, 3), (8, 3, 8)):
        y, pages = torch.full_like(q, torch.nan), plain.Pages(table, lengths)
        decode.run((q, k, v, y), pages, dense.scale_of(q), decode.DecodeConfig(*config))
        close(y, wanted, 1e-2)


@gpu
@pytest.mark.parametrize("head_dim", [64, 128])
def test_attention_in_fp8(check, head_dim):
    sizes = f"batch=2 heads=40 kv_heads=8 {head_dim=} causal=0,1"
    check(f"attention {sizes} q_len=129,1501 attention {sizes} q_len=1 kv_len=333", "fp8")


@gpu
def test_fp8_attention_keeps_the_mean_of_many_positive_values():
    q, k, v = (torch.randn(1, 8, length, 128, device="cuda") for length in (2048, 32768, 32768))
    y = ops.fp8_attention(q.to(FP8), k.to(FP8), (v + 3).to(FP8))
    assert y.double().mean().item() == pytest.approx(3, rel=5e-3)


def test_a_plan_lists_every_block_with_late_ones_first(kernel_device):
    lengths = [5, 0, 300, 4, 9, *[1] * 40]
    starts = [0, *accumulate(lengths)]
    plan = plan_blocks(
        torch.tensor(starts, device=kernel_device), starts[-1], 4, toolchain.gpu_of(kernel_device)
    ).tolist()
    blocks = [
        [at, n, top] for at, n in zip(starts, lengths, strict=False) for top in range(0, n, 4)
    ]
    assert plan[1 : 1 + plan[0][0]] == sorted(blocks, key=lambda block: -block[2])


def test_packed_sequences_do_not_see_each_other_even_if_one_is_nan(device):
    lengths = [70, 0, 1, 9, 3]
    q, k, v = (torch.randn(sum(lengths), heads, 64, device=device).half() for heads in (2, 1, 1))
    k[71:80] = v[71:80] = torch.nan
    starts = torch.tensor([0, *accumulate(lengths)], device=device)
    y = ops.packed_attention(q, k, v, starts, causal=True)
    for rows in (slice(70), slice(70, 71), slice(80, 83)):
        close(y[rows], exact(*(x[rows].transpose(0, 1) for x in (q, k, v))).transpose(0, 1))


@pytest.mark.parametrize("window", [0, 7])
def test_pages_with_heads_outermost_and_rubbish_in_what_is_unused(device, window):
    lengths, pages = [19, 2], [[4, 0, 2], [1, -1, 99]]
    q = torch.randn(2, 4, 2, 16, device=device).half()
    k, v = torch.randn(2, 5, 2, 8, 16, device=device).half().transpose(2, 3)
    for x in (k, v):
        x[2, 3:] = x[1, 2:] = x[3] = torch.nan
    indices = (torch.tensor(x, device=device) for x in (pages, lengths))
    y = ops.paged_attention(q, k, v, *indices, window=window)
    for own, asked, table, length in zip(y, q, ([4, 0, 2], [1]), lengths, strict=True):
        cache = (x[table].flatten(0, 1)[:length].transpose(0, 1) for x in (k, v))
        close(own, exact(asked, *cache, window))


@pytest.mark.parametrize("is_laid_out", [False, True])
def test_fp8_attention_applies_its_scales(device, is_laid_out):
    length = 300 if device.type == "cuda" else 9
    q, k, v = (20 * torch.randn(3, 1, 2, length, 128, device=device)).to(FP8)
    scales = torch.tensor([0.04, 0.07, 3.0], device=device)
    y = ops.fp8_attention(q, k, ops.fp8_values(v) if is_laid_out else v, scales, causal=True)
    wanted = exact(*(x[0].double() * scale for x, scale in zip((q, k, v), scales, strict=True)))
    # Weights that are rounded to three bits of mantissa are off by 2.7% on average.
    assert y.dtype == torch.bfloat16 and (y[0] - wanted).norm() < 0.03 * wanted.norm()


def test_int4_linear(check):
    check("quantized_linear m=3 n=67 k=136 weight_dtype=int4", "bf16")


@gpu
@pytest.mark.parametrize("impl", ["triton", "portable"])
def test_int4_linear_on_every_tile(check, impl):
    sizes = "m=1,9,13,20,50,70,128,300 weight_dtype=int4"
    check(
        f"quantized_linear {sizes} n=1028 k=4104 quantized_linear {sizes} n=28672 k=640",
        "bf16",
        impl,
    )


@gpu
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
@pytest.mark.parametrize(("m", "n", "k"), [(1, 4, 8), (37, 1028, 4104), (203, 388, 1160)])
def test_int4_linear_on_every_kind_of_block(dtype, m, n, k):
    if not toolchain.gpu_of(torch.device("cuda")).is_hopper:
        pytest.skip("needs Hopper")
    x, w = (torch.randn(rows, k, device="cuda", dtype=dtype) for rows in (m, n))
    weights, y = packing.quantize(w / k**0.5), x.new_empty(m, n)
    wanted = x.double() @ packing.unpack(weights, k, dtype).double().T
    for tile in int4_choices(Gemm(m, n, k))[::5]:
        hopper.run(x, weights, y.fill_(torch.nan), tile)
        close(y, wanted)


@given(st.integers(1, 3000), st.integers(1, 60_000), st.integers(1, 30_000))
def test_each_int4_tile_fits_the_sm_and_covers_the_product(m, n, k):
    for tile in int4_choices(Gemm(m, n, k)):
        assert tile.tokens % 8 == 0 and tile.splits <= -(-k // 128)
        assert tile.blocks(m, n) * tile.tokens * tile.rows >= m * n * tile.splits
        assert (tile.smem_bytes + 1024) * tile.blocks_per_sm <= 228 * 1024
        assert tile.stages >= 2 * tile.teams
        assert tile.smem_bytes - 1024 >= 4 * tile.teams * tile.tokens * (tile.rows + 4)


@pytest.mark.parametrize("tile", [Int4Tile(16, 192, 1, 2, 3), Int4Tile(128, 192, 1, 1, 2)])
def test_the_tightest_int4_tiles_compile_with_no_spill(write, tile):
    path = write("int4.cu", hopper.source_for(tile, torch.bfloat16))
    (row,) = inspect(path, chip="h100", threads=tile.threads, smem=tile.smem_bytes).rows
    assert (row["spilled_bytes"], row["blocks_per_sm"]) == (0, tile.blocks_per_sm)


@given(st.integers(4, 5000), st.integers(16, 2**17), st.sampled_from([64, 128]))
def test_each_decoding_config_fits_the_sm_and_a_cluster(clusters, keys, d):
    config = decode.config_for(clusters, keys, d, 132)
    assert config.smem_bytes(d) <= 227 * 1024 and 1 <= config.splits <= 8
    assert config.stages * 16 * 4 * d >= 16 * 4 * (d + 4)  # a warp's results lie in its ring


def test_decoding_compiles_with_no_spill(write):
    config = decode.config_for(8, 4096, 128, 132)
    source = decode.source_for(config, 128, 16, torch.half, torch.int32, torch.int64)
    (row,) = inspect(write("decode.cu", source), chip="h100", threads=32 * config.warps).rows
    assert (row["spilled_bytes"], row["fits"]) == (0, True)


def test_a_bias_may_be_strided(kernel_device):
    x, w, bias = (torch.randn(rows, 16, device=kernel_device).half() for rows in (3, 8, 8))
    close(matmul(x, w, bias[:, 0], unchanged), x.double() @ w.double().T + bias[:, 0])


def test_weights_on_sixteen_levels_are_packed_exactly(device):
    levels = torch.randint(16, (8, 256), device=device)
    levels[:, 0::128], levels[:, 1::128] = 0, 15
    w = ((levels - torch.arange(8, device=device)[:, None]) / 4).half()[:, :200]
    w[:, 128:] *= 2
    packed, x = ops.pack_int4(w), torch.randn(2, 3, 200, device=device).half().requires_grad_()
    assert torch.equal(packing.unpack(packed, 200, torch.half), w)
    y = ops.int4_linear(x, packed)
    y.sum().backward()
    close(y, x.double() @ w.double().T)
    close(x.grad, w.double().sum(0).expand(x.shape))


def test_packing_is_off_by_at_most_half_a_level():
    w = torch.cat([torch.randn(5, 256), torch.rand(1, 256) + 1, torch.zeros(1, 256)]).bfloat16()
    packed = ops.pack_int4(w)
    errors = (packing.unpack(packed, 256, torch.float32) - w).view(7, 2, 128).abs().amax(2)
    # A scale that is rounded to bf16 moves the last of 15 steps by up to 15 / 256 of one.
    assert (errors <= 0.56 * packed.scales[..., 0].T.float()).all()


def test_matmul_swiglu(check):
    check("matmul_swiglu m=5 n=24 k=40")


@gpu
def test_matmul_swiglu_in_whole_waves_strips_and_with_helpers(check):
    check(
        "matmul_swiglu m=1031,1283,1543 n=2056 k=8,328 matmul_swiglu m=1363 n=4104 k=8200", "bf16"
    )


@pytest.mark.parametrize("dtype", ["fp32", pytest.param("bf16", marks=gpu)])
def test_linear_cross_entropy_in_chunks(check, monkeypatch, dtype):
    monkeypatch.setattr(linear_cross_entropy, "chunk_rows", lambda *_: 4)
    check("linear_cross_entropy m=6 n=21 k=16 gradient=1,0", dtype)


@gpu
def test_linear_cross_entropy_with_a_real_vocabulary(check):
    check("linear_cross_entropy m=1100 n=50257,151936 k=256 gradient=1", "bf16")


@pytest.mark.parametrize("is_frozen", [False, True])
def test_the_mean_loss_leaves_out_ignored_rows(device, is_frozen):
    x, w = torch.randn(2, 3, 16, device=device), torch.randn(21, 16, device=device)
    targets = torch.tensor([[20, -100, 0], [5, 5, -100]], device=device)
    leaves = [each.requires_grad_() for each in (x, w)[: 2 - is_frozen]]
    wanted = functional.cross_entropy((x.double() @ w.double().T).flatten(0, 1), targets.flatten())
    loss = ops.linear_cross_entropy(x, w, targets)
    close(loss, wanted, 1e-5)
    found, expected = (torch.autograd.grad(3 * each, leaves) for each in (loss, wanted))
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-5)


ONES = torch.ones(2, 4, 2, 16).half()
INDICES = torch.ones(2, 2, dtype=torch.int32)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ops.pack_int4(torch.ones(4, 4)), "bf16 or fp16"),
        (lambda: ops.int4_linear(torch.ones(129).half(), ops.pack_int4(ONES[0, 0])), "1 groups"),
        (lambda: ops.fp8_attention(ONES, ONES, ONES), "float8_e4m3fn"),
        (lambda: ops.packed_attention(ONES, ONES, ONES, INDICES[0]), "tokens, heads, d"),
        (lambda: ops.packed_attention(*[ONES[0]] * 3, torch.ones(2)), "int32 or int64"),
        (lambda: ops.paged_attention(ONES, ONES, ONES, INDICES, INDICES), "a length for each"),
        (lambda: ops.paged_attention(ONES[:, :3], ONES, ONES, INDICES, INDICES[0]), "divide"),
        (lambda: ops.linear_cross_entropy(ONES, ONES[0, 0], INDICES.long()), "targets"),
        (lambda: ops.patch(torch.nn.Linear(2, 2)), "this Linear holds none"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
