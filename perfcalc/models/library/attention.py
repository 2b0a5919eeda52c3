"""Scaled dot-product attention: the faster of cuDNN's and FlashAttention's kernels."""

import numpy as np

from perfcalc.models.library.machine import Constants, Machine, Walk, ceil_div, columns, queued
from perfcalc.workloads.ops import Attention, flops_per_score

_BLOCK = 128
"""Queries in a block, and keys in a step."""
_CACHE_PER_QUERY = 8
_SIZES = ("batch", "heads", "kv_heads", "q_len", "kv_len", "head_dim", "causal", "elements_moved")


def is_decode(op: Attention) -> bool:
    """A few queries on a long cache, which the kernels only stream."""
    return op.q_len == 1 or op.q_len <= min(_BLOCK // 2, op.kv_len // _CACHE_PER_QUERY)


def is_usual(op: Attention) -> bool:
    """Like those that the constants were fitted on."""
    return op.q_len in (1, op.kv_len) and op.head_dim in (64, 128)


def prefill(ops: list[Attention], machine: Machine, c: Constants) -> Walk:
    batch, heads, _, q_len, kv_len, head_dim, causal, elements = columns(ops, *_SIZES)
    (flops,), sms = columns(ops, "flops"), machine.sms
    down, longest = ceil_div(q_len, _BLOCK), ceil_div(kv_len, _BLOCK)
    blocks, steps = batch * heads * down, longest - causal * (down - 1) / 2
    padded_dim = ceil_div(head_dim, 64) * 64
    matmul_s = _BLOCK**2 * flops_per_score(1) * padded_dim * sms / machine.matmul_flops_per_s
    step_s = matmul_s / c.matmul_share + c.softmax_clocks / machine.clock_hz
    ends_s = c.block_clocks_per_column * padded_dim / machine.clock_hz
    waves = ceil_div(blocks, sms)
    # Under a mask, blocks differ in length: the short ones even out the waves, but for a tail.
    evened = np.maximum(blocks / sms + c.tail_share, longest / steps)
    rounds = np.where(causal, evened, waves)
    dram_s = elements * machine.dtype.size_bytes / machine.copy_bytes_per_s
    times_s = {
        "reachable rates": flops / (_BLOCK**2 * flops_per_score(1) * head_dim) * step_s / sms,
        "padding": blocks / sms * steps * step_s,
        "waves": rounds * steps * step_s,
    }
    times_s = {cause: np.maximum(time_s, dram_s) for cause, time_s in times_s.items()}
    filled_s = queued(rounds * (steps * step_s + ends_s), dram_s, c.dram_queue)
    times_s["feeding the SMs"] = filled_s
    times_s["pipeline fill"] = filled_s + c.fill_latencies * machine.latency_s
    return Walk(times_s, {"blocks": blocks, "waves": waves})


def decode(ops: list[Attention], machine: Machine, c: Constants) -> Walk:
    """It only streams the keys and values, so the data type is theirs.

    The heads that share them share a block only when each has one query.
    """
    batch, heads, kv_heads, q_len, kv_len, head_dim, _, elements = columns(ops, *_SIZES)
    sms, size, sequences = (
        machine.sms,
        machine.dtype.size_bytes,
        batch * np.where(q_len > 1, heads, kv_heads),
    )
    steps = ceil_div(kv_len, _BLOCK)
    # With too few sequences to fill the chip, the keys are split, and a second kernel merges them.
    most = np.where((2 * sequences < sms) & (steps > 4), np.minimum(2 * sms / sequences, steps), 1)
    splits = 2 ** np.floor(np.log2(most))
    blocks, steps = sequences * splits, ceil_div(steps, splits)
    step_bytes = 2 * _BLOCK * head_dim * size
    step_s = step_bytes / c.load_bytes_per_clock / machine.clock_hz
    waves = ceil_div(blocks, sms)
    dram_s = elements * size / (c.dram_share * machine.read_bytes_per_s)
    sms_s = waves * (steps * step_s + c.block_clocks / machine.clock_hz)
    looping_s = queued(sms_s, dram_s, c.dram_queue)
    filled_s = looping_s + c.fill_latencies * machine.latency_s
    times_s = {
        "reachable rates": dram_s,
        "waves": looping_s,
        "pipeline fill": filled_s,
        "merging splits": filled_s + (splits > 1) * c.merge_launches * machine.launch_s,
    }
    return Walk(times_s, {"blocks": blocks, "waves": waves, "splits": splits})
