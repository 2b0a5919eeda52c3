"""Scaled dot-product attention: the faster of cuDNN's and FlashAttention's kernels."""

import numpy as np

from perfcalc.dtypes import DType
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.walk import (
    Constants,
    KernelModel,
    Walk,
    ceil_div,
    columns,
    estimates,
    queued,
)
from perfcalc.workloads.ops.attention import Attention, flops_per_score

_BLOCK = 128
"""Queries in a block, and keys in a step."""
_CACHE_PER_QUERY = 8
_SIZES = ("batch", "heads", "kv_heads", "q_len", "keys_seen", "head_dim", "causal")


@estimates("attention")
def choose(op: Attention, _: DType) -> KernelModel | None:
    if op.backward:
        return None
    is_usual = not op.window and op.q_len in (1, op.kv_len) and op.head_dim in (64, 128)
    if op.q_len == 1 or op.q_len <= min(_BLOCK // 2, op.kv_len // _CACHE_PER_QUERY):
        return KernelModel("attention_decode", decode, is_usual)  # it only streams the cache
    return KernelModel("attention_prefill", prefill, is_usual)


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
    step_s = matmul_s / c.matmul_share + c.softmax_clocks / gpu.clock_hz
    ends_s = c.block_clocks_per_column * padded_dim / gpu.clock_hz
    waves = ceil_div(blocks, sms)
    # Under a mask, blocks differ in length: the short ones even out the waves, but for a tail.
    evened = np.maximum(blocks / sms + c.tail_share, longest / steps)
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
