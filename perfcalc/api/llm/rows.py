"""The rows of `llm`: one for each chip, split and batch, or one for each op of those."""

from collections.abc import Iterator
from typing import NamedTuple

from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.price import cost_per_million
from perfcalc.models.llm.steady import Steady
from perfcalc.models.step.costs import Cost, total_s
from perfcalc.report.columns import Row
from perfcalc.report.conditions import DOES_NOT_FIT
from perfcalc.workloads.llm.ops import unavoidable_work
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.llm.split import Split

OP_FACTS = ("phase", "name", "op", "shape", "calls", "flops", "bytes", "limit")


class Goal(NamedTuple):
    limits: Limits
    prices: dict[str, float]
    requests_per_s: float | None
    is_ranked: bool
    is_sized: bool
    """Each row is at that load, on just the cards that it needs."""


def labels_of(point: Point) -> Row:
    labels: Row = {"chip": point.server.chip.name, **point.split._asdict(), "gpus": point.gpus}
    steady = {"concurrency": point.concurrency} if isinstance(point, Steady) else {}
    return labels | steady | {"batch": point.batch}


def place_of(row: Row) -> str:
    split = Split(row["tp"], row["ep"], row["pp"])
    return f"{row['chip']} at {split}" if split.gpus > 1 else str(row["chip"])


def _load_and_cost(point: Point, goal: Goal) -> Row:
    row, gpus, tokens_per_s = Row(), point.gpus, point.delivered_tokens_per_s
    if isinstance(point, Steady):
        row |= {"waiting": point.waiting, "requests_per_s": point.requests_per_s}
        if goal.requests_per_s:  # whole copies are paid for, however full they are
            copies = point.replicas if goal.is_sized else point.copies_for(goal.requests_per_s)
            gpus, tokens_per_s = copies * point.split.gpus, goal.requests_per_s * point.generate
            row["gpus_needed"] = gpus
    if price := goal.prices.get(point.server.chip.name):
        row["cost_per_hour"] = gpus * price
        row["cost_per_million_tokens"] = cost_per_million(gpus * price, tokens_per_s)
    return row


def _what_if(point: Point, goal: Goal) -> str | None:
    if not point.fits:
        return DOES_NOT_FIT
    is_missed = goal.requests_per_s and not point.meets(goal.limits)
    return "the load cannot be served within the limits" if is_missed else None


def fact_row(point: Point, goal: Goal) -> Row:
    """The keys that hold whether or not the run can happen."""
    server, batch = point.server, point.batch
    experts = server.weights.decoder.usual(Experts)
    return {
        **labels_of(point),
        "replicas": point.replicas,
        "dtype": server.types.matmul.name,
        "weight_dtype": server.weights.name,
        "kv_dtype": server.types.kv.name,
        "kv_bytes_per_token": server.kv_bytes_per_token,
        "weight_bytes": server.weights.bytes,
        "fits": point.fits,
        "max_batch": server.max_batch(point.split),
        "min_tp": server.min_tp(batch),
        "chips_needed": server.chips_needed(batch),
        "kv_bytes": batch * server.sequence_bytes,
        "kv_unwindowed_bytes": batch * server.context * server.kv_bytes_per_token,
        "state_bytes": batch * server.state_bytes,
        "bytes_per_chip": server.bytes_per_chip(point.split, batch),
        "experts_read": experts and experts.read_by(batch),
        "meets_limits": point.meets(goal.limits) if any(goal.limits) else None,
        "what_if": _what_if(point, goal),
    }


def point_row(point: Point, goal: Goal) -> Row:
    tpot_bound_s = sum(cost.bound_s for cost in point.decode)
    return fact_row(point, goal) | {
        "ttft_s": point.ttft_s,
        **dict(zip(("ttft_low_s", "ttft_high_s"), point.ttft_range_s, strict=True)),
        "ttft_bound_s": sum(cost.bound_s for cost in point.prefill),
        "tpot_s": point.tpot_s,
        **dict(zip(("tpot_low_s", "tpot_high_s"), point.tpot_range_s, strict=True)),
        "tpot_bound_s": tpot_bound_s,
        "tokens_per_s": point.tokens_per_s,
        "bound_tokens_per_s": point.replicas * point.batch / tpot_bound_s,
        "tokens_per_s_per_chip": point.tokens_per_s_per_chip,
        "prompt_tokens_per_s_per_chip": point.prompt_tokens_per_s_per_chip,
        **_load_and_cost(point, goal),
    }


def cost_rows(phase: str, costs: list[Cost], whole_s: float) -> Iterator[Row]:
    for name, calls, estimate_s, bound_s, limit, call, *_ in costs:
        is_counted = call and limit != "link"
        work = [calls * x for x in unavoidable_work(call)] if call and is_counted else [None] * 2
        row: Row = {"phase": phase, "name": name}
        row |= {"op": call and call.op.name, "shape": call and call.op.shape, "calls": calls}
        row |= {"flops": work[0], "bytes": work[1], "estimate_s": estimate_s, "bound_s": bound_s}
        yield row | {"share": estimate_s / whole_s, "limit": limit}


def op_rows(point: Point, goal: Goal) -> Iterator[Row]:
    for phase, costs in (("prefill", point.prefill), ("decode", point.decode)):
        for row in cost_rows(phase, costs, total_s(costs)):
            yield labels_of(point) | row | {"fits": point.fits, "what_if": _what_if(point, goal)}
