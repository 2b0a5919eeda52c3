"""Builds the rows of `llm`: one for each chip, split and size, or one for each op of those."""

from collections.abc import Iterator
from typing import NamedTuple

from perfcalc.models.accuracy import error_of
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.deployment import Deployment
from perfcalc.models.llm.price import cost_per_million
from perfcalc.models.step.costs import Cost, total_s
from perfcalc.report.columns import Row
from perfcalc.report.conditions import DOES_NOT_FIT
from perfcalc.workloads.llm.ops import unavoidable_work
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.readers.server_benchmark import ServerBenchmark

OP_FACTS = ("phase", "name", "op", "shape", "calls", "flops", "bytes", "limit")


class Goal(NamedTuple):
    limits: Limits
    prices: dict[str, float]
    requests_per_s: float | None = None
    is_ranked: bool = False
    is_sized: bool = False
    """Each row is at that load, on just the cards that it needs."""
    is_shortlisted: bool = False
    """The splits were searched for, so a table shows only the best."""


class Answer(NamedTuple):
    """One row of the report is made from this."""

    point: Point
    enough: Deployment | None = None
    """This is the same server on the cards that the load needs, if any number serves it."""
    measured: ServerBenchmark | None = None
    is_scaled: bool = False


def labels_of(point: Point) -> Row:
    labels: Row = {"chip": point.server.chip.name, **point.split._asdict(), "gpus": point.gpus}
    labels["chip_family"] = point.server.chip.family
    served = {"concurrency": point.concurrency} if isinstance(point, Deployment) else {}
    lengths = {"prompt": point.prompt, "generate": point.generate}
    return (
        labels | served | {"batch": point.batch, **lengths, "dtype": point.server.types.matmul.name}
    )


def place_of(row: Row) -> str:
    split = Split(row["tp"], row["ep"], row["pp"])
    return f"{row['chip']} at {split}" if split.gpus > 1 else str(row["chip"])


def _cost(answer: Answer, goal: Goal) -> Row:
    """Under a load, the whole copies that it needs are paid for, however full they are."""
    point, row = answer.point, Row()
    paid: Point | None = point
    tokens_per_s = point.delivered_tokens_per_s
    if goal.requests_per_s and not answer.measured:
        paid, tokens_per_s = answer.enough, goal.requests_per_s * point.generate
    if goal.requests_per_s:
        row["gpus_needed"] = answer.enough and answer.enough.gpus
    if goal.requests_per_s and isinstance(point, Deployment) and point.pool:
        row["prefill_gpus_needed"] = answer.enough and answer.enough.all_gpus - answer.enough.gpus
    if goal.prices:
        hourly = paid and paid.gpus * goal.prices[point.server.chip.name]
        if hourly and isinstance(paid, Deployment) and paid.pool:
            hourly += paid.pool.gpus * goal.prices[paid.pool.engine.server.chip.name]
        row["cost_per_hour"] = hourly
        row["cost_per_million_tokens"] = hourly and cost_per_million(hourly, tokens_per_s)
    return row


def is_served(answer: Answer, goal: Goal) -> bool:
    """Says whether a row keeps the limits, under any load that was asked about."""
    has_cards = answer.enough or answer.measured or not goal.is_sized
    return answer.point.meets(goal.limits) and bool(has_cards)


def _what_if(answer: Answer, goal: Goal) -> str | None:
    point = answer.point
    if not point.fits:
        return DOES_NOT_FIT
    if isinstance(point, Deployment) and point.is_overloaded:
        return "the load is more than these cards can serve"
    is_missed = goal.requests_per_s and not (answer.enough or is_served(answer, goal))
    return "the load cannot be served within the limits" if is_missed else None


def fact_row(answer: Answer, goal: Goal) -> Row:
    """Gives the keys that hold whether or not the run can happen."""
    point = answer.point
    server, batch, max_batch = point.server, point.batch, point.server.max_batch(point.split)
    if isinstance(point, Deployment):  # answers that are half written hold no more than the cache
        batch = min(batch, max_batch) or 1
    experts = server.weights.decoder.usual(Experts)
    return {
        **labels_of(point),
        "replicas": point.replicas,
        "weight_dtype": server.weights.name,
        "kv_dtype": server.types.kv.name,
        "kv_bytes_per_token": server.kv_bytes_per_token,
        "weight_bytes": server.weights.bytes,
        "fits": point.fits,
        "max_batch": max_batch,
        "min_tp": server.min_tp(batch, point.longest),
        "chips_needed": server.chips_needed(batch),
        "kv_bytes": batch * server.sequence_bytes,
        "kv_unwindowed_bytes": batch * server.context * server.kv_bytes_per_token,
        "state_bytes": batch * server.state_bytes,
        "bytes_per_chip": server.bytes_per_chip(point.split, batch),
        "experts_read": experts and experts.read_by(point.batch),
        "meets_limits": is_served(answer, goal) if goal.limits else None,
        "what_if": _what_if(answer, goal),
    }


def _server_row(point: Deployment, goal: Goal) -> Row:
    row: Row = {"waiting": point.waiting, "requests_per_s": point.requests_per_s}
    percentiles = {"p50": 50, "p99": 99, "at_percentile": goal.limits.percentile}
    for name, percentile in percentiles.items():
        if percentile:
            row[f"ttft_{name}_s"], row[f"tpot_{name}_s"] = point.latencies_s(percentile)
    row["tokens_per_step"] = point.server.tokens_per_step
    if goal.requests_per_s:
        row["max_requests_per_s"] = point.replicas * point.engine.capacity_per_s
    if pool := point.pool:
        row |= {"prefill_chip": pool.engine.server.chip.name, "prefill_gpus": pool.gpus}
        row |= {f"prefill_{key}": ways for key, ways in pool.engine.split._asdict().items()}
        row |= {"kv_transfer_bytes": pool.transfer.bytes, "kv_transfer_s": pool.transfer.time_s}
    return row


def _measured_row(answer: Answer, row: Row) -> Row:
    run, keys = answer.measured, ("ttft_s", "tpot_s", "ttft_p99_s", "tpot_p99_s", "tokens_per_s")
    found: Row = {f"measured_{key}": run and getattr(run, key) for key in keys}
    for name, key in (("ttft", "ttft_s"), ("tpot", "tpot_s"), ("throughput", "tokens_per_s")):
        found[f"{name}_error"] = run and error_of(row[key], getattr(run, key))
    return found | {"scaled": answer.is_scaled}


def point_row(answer: Answer, goal: Goal) -> Row:
    point = answer.point
    tpot_bound_s = sum(cost.bound_s for cost in point.decode)
    row = fact_row(answer, goal) | {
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
        **(_server_row(point, goal) if isinstance(point, Deployment) else {}),
        **_cost(answer, goal),
    }
    return row | _measured_row(answer, row) if answer.measured or answer.is_scaled else row


def cost_rows(phase: str, costs: list[Cost], whole_s: float) -> Iterator[Row]:
    for name, calls, estimate_s, bound_s, limit, call, *_ in costs:
        is_counted = call and limit != "link"
        work = [calls * x for x in unavoidable_work(call)] if call and is_counted else [None] * 2
        row: Row = {"phase": phase, "name": name}
        row |= {"op": call and call.op.name, "shape": call and call.op.shape, "calls": calls}
        row |= {"flops": work[0], "bytes": work[1], "estimate_s": estimate_s, "bound_s": bound_s}
        yield row | {"share": estimate_s / whole_s, "limit": limit}


def op_rows(answer: Answer, goal: Goal) -> Iterator[Row]:
    point = answer.point
    for phase, costs in (("prefill", point.prefill), ("decode", point.decode)):
        for row in cost_rows(phase, costs, total_s(costs)):
            yield labels_of(point) | row | {"fits": point.fits, "what_if": _what_if(answer, goal)}
