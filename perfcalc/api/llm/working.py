"""Writes out the arithmetic that `llm --explain` shows."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.llm.rows import labels_of, place_of
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.deployment import Deployment
from perfcalc.models.step.costs import Cost, total_s
from perfcalc.report.columns import Row

MOST_EXPLAINED = 4


def summed(costs: list[Cost]) -> str:
    terms = (
        f"{c.calls:,} × " * bool(c.call) + f"{display.seconds(c.estimate_s / c.calls)} {c.name}"
        for c in costs
    )
    return f"{' + '.join(terms)} = {display.seconds(total_s(costs))}"


def _of_a_server(point: Deployment, row: Row) -> Iterator[str]:
    own, draft, rate = point.outcome, point.server.draft, display.number(point.requests_per_s)
    yield (
        f"{len(own.weights):,} requests were played; the mean decode step has "
        f"{display.counted(own.batch, 'sequence')} of {own.context:,} tokens"
    )
    if draft:
        terms = " + ".join(display.number(draft.acceptance**n) for n in range(draft.tokens + 1))
        yield f"tokens a step = {terms} = {display.number(point.server.tokens_per_step)}"
    stay = f"{display.seconds(own.stay_s)} for a request"
    if point.is_open:
        yield f"concurrency = {rate} requests/s × {stay} = {point.concurrency:,}"
    else:
        yield f"requests/s = {point.concurrency:,} / {stay} = {rate}"
    if point.pool:
        sent_bytes, time_s = point.pool.transfer
        yield (
            f"cache transfer = {display.size(sent_bytes)} / "
            f"{display.bandwidth(sent_bytes / time_s)} = {display.seconds(time_s)}"
        )
    if row.get("gpus_needed"):
        yield (
            f"a copy on {display.counted(point.split.gpus, 'card')} keeps up with "
            f"{display.number(point.engine.capacity_per_s)} requests/s at most; the load needs "
            f"{display.counted(row['gpus_needed'], 'card')}"
        )


def working(points: list[Point], rows: list[Row]) -> Iterator[str]:
    server = points[0].server
    weights, decoder = server.weights, server.weights.decoder
    yield (
        f"weights = {decoder.parameters:,} parameters × "
        f"{display.number(weights.bytes / decoder.parameters)} B = {display.size(weights.bytes)} "
        f"({weights.format.description})"
    )
    terms = (
        f"{count} layers × {display.number(c.elements, 6)}" for c, count in decoder.caches.items()
    )
    yield (
        f"KV cache = ({' + '.join(terms) or 0}) × {display.number(server.types.kv.size_bytes)} B = "
        f"{display.size(server.kv_bytes_per_token)} a token; a full sequence holds "
        f"{display.size(server.sequence_bytes)}"
        + f", and {display.size(server.state_bytes)} of state"
        * bool(server.state_bytes)
    )
    for point, row in list(zip(points, rows, strict=True))[:MOST_EXPLAINED]:
        server, split = point.server, point.split
        lines = [
            f"max batch = ({display.size(server.room_bytes)} usable − "
            f"{display.size(server.bytes_per_chip(split, 0))} of weights) / "
            f"{display.size(server.sequence_bytes_per_chip(split))}"
            + f" × {split.groups} groups" * (split.groups > 1)
            + f", so {server.max_batch(split):,}",
            f"TTFT = {summed(point.prefill)}",
            f"TPOT = {summed(point.decode)}",
            *(_of_a_server(point, row) if isinstance(point, Deployment) else ()),
        ]
        if cost := row.get("cost_per_million_tokens"):
            hourly = row["cost_per_hour"]
            lines.append(
                f"cost = {display.money(hourly)} an hour / {display.number(hourly / cost)} "
                f"million tokens an hour = {display.money(cost)}"
            )
        yield from (f"{place_of(labels_of(point))}, batch {point.batch:,}: {x}" for x in lines)
