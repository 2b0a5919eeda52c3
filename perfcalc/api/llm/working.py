"""The arithmetic that `llm --explain` shows."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.llm.rows import labels_of, place_of
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.steady import Steady
from perfcalc.models.step.costs import Cost, total_s
from perfcalc.report.columns import Row

MOST_EXPLAINED = 4


def summed(costs: list[Cost]) -> str:
    terms = (
        f"{c.calls:,} × " * bool(c.call) + f"{display.seconds(c.estimate_s / c.calls)} {c.name}"
        for c in costs
    )
    return f"{' + '.join(terms)} = {display.seconds(total_s(costs))}"


def _of_a_server(point: Steady, row: Row) -> Iterator[str]:
    yield (
        f"others' prefills = {display.percent(point.mixed_share)} of steps × "
        f"{display.seconds(point.interruption_s)} more for a chunk"
    )
    yield (
        f"requests/s = {point.concurrency:,} / ({display.seconds(point.ttft_s)} + "
        f"{point.generate - 1:,} × {display.seconds(point.tpot_s)}) = "
        f"{display.number(point.requests_per_s)}"
    )
    if "gpus_needed" in row:
        yield (
            f"at this concurrency, a copy on {display.counted(point.split.gpus, 'card')} takes "
            f"{display.number(point.requests_per_s / point.replicas)} requests/s; the load needs "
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
            *(_of_a_server(point, row) if isinstance(point, Steady) else ()),
        ]
        if cost := row.get("cost_per_million_tokens"):
            hourly = row["cost_per_hour"]
            lines.append(
                f"cost = {display.money(hourly)} an hour / {display.number(hourly / cost)} "
                f"million tokens an hour = {display.money(cost)}"
            )
        yield from (f"{place_of(labels_of(point))}, batch {point.batch:,}: {x}" for x in lines)
