"""The rows of `llm`: one for each chip, split and batch, or one for each op of those."""

from collections.abc import Iterator

from perfcalc.models.llm.batch import Limits, Point
from perfcalc.report.columns import Row
from perfcalc.workloads.llm.ops import unavoidable_work
from perfcalc.workloads.llm.parts.feed_forward import Experts


def labels_of(point: Point) -> Row:
    return {"chip": point.server.chip.name, "tp": point.tp, "batch": point.batch}


def point_row(point: Point, limits: Limits) -> Row:
    server, batch = point.server, point.batch
    experts = server.weights.decoder.usual(Experts)
    tpot_bound_s = sum(cost.bound_s for cost in point.decode)
    return {
        **labels_of(point),
        "dtype": server.types.matmul.name,
        "weight_dtype": server.weights.name,
        "kv_dtype": server.types.kv.name,
        "kv_bytes_per_token": server.kv_bytes_per_token,
        "weight_bytes": server.weights.bytes,
        "fits": point.fits,
        "max_batch": server.max_batch(point.tp),
        "min_tp": server.min_tp(batch),
        "chips_needed": server.chips_needed(batch),
        "kv_bytes": batch * server.sequence_bytes,
        "kv_unwindowed_bytes": batch * server.context * server.kv_bytes_per_token,
        "state_bytes": batch * server.state_bytes,
        "bytes_per_chip": server.bytes_per_chip(point.tp, batch),
        "experts_read": experts and experts.read_by(batch),
        "ttft_s": point.ttft_s,
        **dict(zip(("ttft_low_s", "ttft_high_s"), point.ttft_range_s, strict=True)),
        "ttft_bound_s": sum(cost.bound_s for cost in point.prefill),
        "tpot_s": point.tpot_s,
        **dict(zip(("tpot_low_s", "tpot_high_s"), point.tpot_range_s, strict=True)),
        "tpot_bound_s": tpot_bound_s,
        "tokens_per_s": point.tokens_per_s,
        "bound_tokens_per_s": batch / tpot_bound_s,
        "tokens_per_s_per_chip": point.tokens_per_s_per_chip,
        "prompt_tokens_per_s_per_chip": point.prompt_tokens_per_s_per_chip,
        "meets_limits": point.meets(limits) if any(limits) else None,
    }


def op_rows(point: Point) -> Iterator[Row]:
    phases = (("prefill", point.prefill, point.ttft_s), ("decode", point.decode, point.tpot_s))
    for phase, costs, total_s in phases:
        for name, calls, estimate_s, bound_s, limit, call, *_ in costs:
            flops, moved = (calls * x for x in unavoidable_work(call)) if call else (None, None)
            row = labels_of(point) | {"phase": phase, "name": name}
            row |= {"op": call and call.op.name, "shape": call and call.op.shape, "calls": calls}
            row |= {"flops": flops, "bytes": moved, "estimate_s": estimate_s, "bound_s": bound_s}
            yield row | {"share": estimate_s / total_s, "limit": limit, "fits": point.fits}
