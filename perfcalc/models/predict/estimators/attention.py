"""Scaled dot-product attention: the faster of cuDNN's and FlashAttention's kernels."""

from typing import Any

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimators.sequences import evened_out, on_even_sequences
from perfcalc.models.predict.walk import (
    Array,
    Constants,
    KernelModel,
    Walk,
    ceil_div,
    columns,
    estimates,
    joined,
    queued,
)
from perfcalc.workloads.ops.attention import Attention, flops_per_score

_BLOCK = 128
"""Queries in a block, and keys in a step."""
_BEST_SHARES = (0.45, 0.8, 0.92)
"""Assumed, of the best matmul's rate: before FlashAttention 2, with it, and with TMA."""
_SIZES = ("batch", "heads", "kv_heads", "q_len", "keys_seen", "head_dim", "causal")


@estimates("attention")
def choose(op: Attention, dtype: DType) -> KernelModel:
    if op.ragged or op.page:
        dense = choose(evened_out(op), dtype)
        assert dense
        return KernelModel(dense.name, on_even_sequences(dense.walk), is_usual=False)
    is_usual, way = not op.window and op.head_dim in (32, 64, 128), "_backward" * op.backward
    if op.q_len == 1 and not op.backward:
        return KernelModel("attention_decode", decode, is_usual)  # it only streams the cache
    if op.library in ("flash", "efficient"):
        return KernelModel(f"attention_{op.library}{way}", blockwise, is_usual)
    if op.backward or op.has_mask or op.has_dropout or op.kv_len < _BLOCK:
        return KernelModel(f"attention_cudnn{way}", blockwise, is_usual)
    if op.q_len < op.kv_len and not op.window and not op.library:
        return KernelModel("attention_chunk", chunk, is_usual)
    return KernelModel("attention_prefill", prefill, is_usual and op.head_dim > 32)


def _step_s(products_s: Array, clocks: Any, width: Array, gpu: Gpu) -> Array:
    """`width` is the head size of a whole forward step with as many FLOPs.

    Slow tensor cores would hide every other cost, but only kernels with TMA overlap those so well.
    """
    has_flash = gpu.chip.at_least(8.0) or not gpu.chip.get("compute_capability")
    share = _BEST_SHARES[gpu.has_tma + has_flash]
    flops = _BLOCK**2 * flops_per_score(1) * width
    least_s = flops * gpu.sms / (share * gpu.reachable.flops_per_s)
    return np.asarray(np.maximum(products_s + clocks / gpu.clock_hz, least_s))


def prefill(ops: list[Attention], gpu: Gpu, c: Constants) -> Walk:
    batch, heads, _, q_len, kv_len, head_dim, causal = columns(ops, *_SIZES)
    (flops, moved), sms = columns(ops, "flops", dtype=gpu.dtype), gpu.sms
    down, longest = ceil_div(q_len, _BLOCK), ceil_div(kv_len, _BLOCK)
    blocks, steps = batch * heads * down, longest - causal * (down - 1) / 2
    (window,) = columns(ops, "window")
    # A block of queries sees one window more than its own keys.
    longest = np.where(window, np.minimum(longest, ceil_div(window - 1, _BLOCK) + 1), longest)
    steps = np.minimum(steps, longest)
    padded_dim = ceil_div(head_dim, 64) * 64
    matmul_s = _BLOCK**2 * flops_per_score(1) * padded_dim * sms / gpu.reachable.flops_per_s
    step_s = _step_s(matmul_s / c.matmul_share, c.softmax_clocks, padded_dim, gpu)
    ends_s = c.block_clocks_per_column * padded_dim / gpu.clock_hz
    waves = ceil_div(blocks, sms)
    # Under a mask, blocks differ in length: the short ones even out the waves, but for a tail.
    evened = np.maximum(blocks / sms + c.tail_blocks, longest / steps)
    rounds = np.where(causal, evened, waves)
    dram_s = moved / gpu.reachable.bytes_per_s
    times_s = {
        "reachable rates": flops / (_BLOCK**2 * flops_per_score(1) * head_dim) * step_s / sms,
        "padding": blocks / sms * steps * step_s,
        "waves": rounds * steps * step_s,
    }
    times_s = {cause: np.maximum(time_s, dram_s) for cause, time_s in times_s.items()}
    filled_s = queued(rounds * (steps * step_s + ends_s), dram_s, c.dram_queue)
    times_s["feeding the SMs"] = filled_s
    times_s["pipeline fill"] = filled_s + c.fill_latencies * gpu.dram.idle_latency_s
    return Walk(times_s, {"blocks": blocks, "waves": waves})


def decode(ops: list[Attention], gpu: Gpu, c: Constants) -> Walk:
    """The heads that share keys share a block only when each has one query."""
    batch, heads, kv_heads, q_len, kv_len, *_, moved = columns(ops, *_SIZES, dtype=gpu.dtype)
    sms, sequences = gpu.sms, batch * np.where(q_len > 1, heads, kv_heads)
    cache_bytes = np.array([sum(x.bytes for x in op.inputs(gpu.dtype)[1:]) for op in ops])
    steps = ceil_div(kv_len, _BLOCK)
    # With too few sequences to fill the chip, the keys are split, and a second kernel merges them.
    most = np.where((2 * sequences < sms) & (steps > 4), np.minimum(2 * sms / sequences, steps), 1)
    splits = 2 ** np.floor(np.log2(most))
    blocks, steps = sequences * splits, ceil_div(steps, splits)
    step_bytes = _BLOCK * cache_bytes / (batch * kv_heads * kv_len)
    step_s = step_bytes / c.load_bytes_per_clock / gpu.clock_hz
    waves = ceil_div(blocks, sms)
    dram_s = moved / (c.dram_share * gpu.dram.ceiling_bytes_per_s)
    sms_s = waves * (steps * step_s + c.block_clocks / gpu.clock_hz)
    looping_s = queued(sms_s, dram_s, c.dram_queue)
    filled_s = looping_s + c.fill_latencies * gpu.dram.idle_latency_s
    times_s = {
        "reachable rates": dram_s,
        "waves": looping_s,
        "pipeline fill": filled_s,
        "merging splits": filled_s + (splits > 1) * c.merge_launches * gpu.launch_s,
    }
    return Walk(times_s, {"blocks": blocks, "waves": waves, "splits": splits})


def blockwise(ops: list[Attention], gpu: Gpu, c: Constants) -> Walk:
    """Any kernel that walks blocks of scores, several of which share an SM."""
    batch, heads, _, q_len, kv_len, head_dim, causal = columns(ops, *_SIZES)
    scores, has_mask, has_dropout, moved = columns(
        ops, "scores", "has_mask", "has_dropout", dtype=gpu.dtype
    )
    side = _BLOCK // 2 if ops[0].library == "efficient" else _BLOCK
    keys = _BLOCK // 2 if ops[0].library in ("flash", "efficient") else _BLOCK
    width = ceil_div(head_dim, 32) * 32 * gpu.dtype.size_bytes / 2
    blocks, across = batch * heads * ceil_div(q_len, side), ceil_div(kv_len, keys) * keys / side
    # Under a causal mask, those on the diagonal are worked out whole.
    steps = np.where(
        causal, np.minimum(across, scores / (batch * heads * q_len * side) + 0.5), across
    )
    clocks = c.softmax_clocks + c.mask_clocks * has_mask + c.dropout_clocks * has_dropout
    matmul_s = (
        side**2 * flops_per_score(1) * width * gpu.sms / gpu.chip.peak(gpu.chip.dtype()).flops_per_s
    )
    products = (side / _BLOCK) ** 2 * (2.5 if ops[0].backward else 1)
    step_s = _step_s(matmul_s / c.matmul_share, clocks, products * head_dim, gpu)
    block_s = steps * step_s + c.block_clocks_per_column * width / gpu.clock_hz
    dram_s = moved / (c.dram_share * gpu.reachable.bytes_per_s)
    longest_s = block_s + (across - steps) * step_s
    sms_s = np.maximum(blocks / gpu.sms * block_s + c.tail_blocks * longest_s, longest_s)
    busy_s = joined(sms_s, dram_s, power=c.dram_sharpness)
    times_s = {
        "reachable rates": np.maximum(blocks / gpu.sms * steps * step_s, dram_s),
        "feeding the SMs": busy_s,
        "pipeline fill": busy_s + c.fill_latencies * gpu.dram.idle_latency_s,
    }
    return Walk(times_s, {"blocks": blocks})


def chunk(ops: list[Attention], gpu: Gpu, c: Constants) -> Walk:
    """Some queries on a longer cache. cuDNN's step is faster, but only flash splits the keys."""
    batch, heads, _, q_len, kv_len, head_dim, causal, moved = columns(ops, *_SIZES, dtype=gpu.dtype)
    steps = ceil_div(kv_len - causal * (q_len - 1) / 2, _BLOCK)
    blocks, width = batch * heads * ceil_div(q_len, _BLOCK), ceil_div(head_dim, 64) * 64
    matmul_s = _BLOCK**2 * flops_per_score(1) * width * gpu.sms / gpu.reachable.flops_per_s
    whole_s = ceil_div(blocks, gpu.sms) * (
        steps * _step_s(matmul_s / c.matmul_share, c.softmax_clocks, width, gpu)
        + c.block_clocks / gpu.clock_hz
    )
    halves = batch * heads * ceil_div(q_len, _BLOCK // 2)
    step_s = _step_s(matmul_s / c.split_share, c.split_clocks, width / 2, gpu)
    split_s = halves / gpu.sms * steps * step_s + c.merge_launches * gpu.launch_s
    # cuDNN's step is only that much faster with TMA.
    is_flash = (split_s < whole_s) & ((halves < 1.6 * gpu.sms) | (not gpu.has_tma))
    splits = np.where(is_flash, ceil_div(2 * gpu.sms, halves), 1)
    dram_s = moved / (c.dram_share * gpu.dram.ceiling_bytes_per_s)
    busy_s = joined(np.where(is_flash, split_s, whole_s), dram_s, power=c.dram_sharpness)
    times_s = {
        "reachable rates": np.maximum(columns(ops, "flops")[0] / gpu.reachable.flops_per_s, dram_s),
        "padding": busy_s,
        "pipeline fill": busy_s + c.fill_latencies * gpu.dram.idle_latency_s,
    }
    return Walk(times_s, {"splits": splits})
