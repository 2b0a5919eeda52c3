"""The report of `llm`."""

from collections.abc import Iterator
from itertools import groupby

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.api.common.charts import bound_bars
from perfcalc.api.llm.rows import labels_of, op_rows, point_row
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.server import Server
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.llm.ops import Scan
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.ops.attention import Attention

_MOST_EXPLAINED = 4
_BY_OP = ("phase", "name", "calls", "estimate_s", "bound_s", "share", "limit")
_TTFT = ("ttft_s", "ttft_low_s", "ttft_high_s", "ttft_bound_s")
_TPOT = ("tpot_s", "tpot_low_s", "tpot_high_s", "tpot_bound_s", "tokens_per_s_per_chip")


def build_report(points: list[Point], limits: Limits, by_op: bool, warnings: list[str]) -> Report:
    rows = [point_row(point, limits) for point in points]
    # Ties go by the chip's name, and not by the order in which chips were given.
    by_name = sorted(zip(points, rows, strict=True), key=lambda pair: pair[1]["chip"])
    allowed = [row for point, row in by_name if point.meets(limits)]
    records = [_model_record(point.server, point.prompt) for point in points]
    shared = {k: v if all(r[k] == v for r in records) else None for k, v in records[0].items()}
    dtypes = display.listing(dict.fromkeys(record["dtype"] for record in records))
    prefill, decode = (
        max(allowed, key=lambda row, key=key: row[key], default=None)  # type: ignore[misc]
        for key in ("prompt_tokens_per_s_per_chip", "tokens_per_s_per_chip")
    )
    summary: Row = shared | {
        "best_prefill_chip": prefill and prefill["chip"],
        "best_decode_chip": decode and decode["chip"],
        "best_tp": decode and decode["tp"],
        "best_batch": decode and decode["batch"],
    }
    labels = [key for key in ("chip", "tp", "batch") if len({row[key] for row in rows}) > 1]
    if by_op:
        columns, count = [*labels, *_BY_OP], len(labels) + 2
    else:
        labels = ["chip", *["tp"] * any(row["tp"] > 1 for row in rows), "batch"]
        columns, count = [*labels, *_columns(rows, points)], len(labels)
    is_dense = summary["parameters"] == summary["active_parameters"]
    return Report(
        "llm",
        summary,
        [row for point in points for row in op_rows(point)] if by_op else list(rows),
        _verdict(
            [point for point, _ in by_name], [row for _, row in by_name], prefill, decode, limits
        ),
        View(
            f"{summary['model']} ({summary['family']}) in {dtypes}: prompts of "
            f"{summary['prompt']:,} tokens, in a context of {summary['context']:,}",
            summary=[
                *("parameters", *["active_parameters"] * (not is_dense), "layers", "experts"),
                *("window", "weight_bytes", "weight_dtype", "kv_bytes_per_token", "kv_dtype"),
                *(key for key in ("state_elements", "checkpoint_bytes") if summary[key]),
            ],
            columns=columns,
            labels=count,
            notes=list(
                trust.credits_of(
                    {p.server.chip.name: (p.server.chip, p.estimates) for p in points}.values()
                )
            ),
            chart=_ops_chart(points[0]) if by_op else _chart(points, limits),
        ),
        warnings=list(dict.fromkeys(warnings)),
        explanation=list(_working(points)),
    )


def _model_record(server: Server, prompt: int) -> Row:
    decoder, types = server.weights.decoder, server.types
    heads, experts = decoder.usual(Heads), decoder.usual(Experts)
    return {
        "model": decoder.name,
        "family": decoder.family,
        "parameters": decoder.parameters,
        "active_parameters": decoder.active_parameters,
        "layers": len(decoder.layers),
        "hidden": decoder.hidden,
        **{key: getattr(heads, key, None) for key in ("heads", "kv_heads", "head_dim")},
        "experts": experts and experts.count,
        "window": decoder.window,
        "dtype": types.matmul.name,
        "weight_dtype": server.weights.name,
        "kv_dtype": types.kv.name,
        "weight_bytes": server.weights.bytes,
        "kv_bytes_per_token": server.kv_bytes_per_token,
        "state_elements": decoder.state_elements,
        "checkpoint_bytes": decoder.checkpoint_bytes,
        "prompt": prompt,
        "context": server.context,
        "memory_fraction": server.memory_fraction,
    }


def _columns(rows: list[Row], points: list[Point]) -> list[str]:
    has_sram = any(point.server.chip.get("memory.kind") == "SRAM" for point in points)
    return [
        *("dtype", "weight_bytes") * (len({row["weight_bytes"] for row in rows}) > 1),
        *("fits", "max_batch", "min_tp"),
        *["chips_needed"] * (has_sram or any(row["min_tp"] is None for row in rows)),
        "kv_bytes",
        *["kv_unwindowed_bytes"] * any(r["kv_bytes"] != r["kv_unwindowed_bytes"] for r in rows),
        *["state_bytes"] * any(row["state_bytes"] for row in rows),
        *("experts_read", "meets_limits", "", *_TTFT, "", *_TPOT),
    ]


def _place(row: Row) -> str:
    return f"{row['chip']} at tp={row['tp']}" if row["tp"] > 1 else str(row["chip"])


def _doubt(best: Row, rows: list[Row], time: str) -> str:
    def ranked(row: Row) -> trust.Ranked:
        times_s = (row[f"{time}{end}_s"] for end in ("", "_low", "_high"))
        return trust.Ranked(row["chip"], *(s * row["tp"] / row["batch"] for s in times_s))

    doubt = trust.too_close(ranked(best), list(map(ranked, rows)))
    return f", but {doubt}" * bool(doubt)


def _verdict(
    points: list[Point], rows: list[Row], prefill: Row | None, decode: Row | None, limits: Limits
) -> str:
    if not any(row["fits"] for row in rows):
        row = min(rows, key=lambda row: row["chips_needed"])
        remedy = f"{display.counted(row['chips_needed'], 'chip')} of {row['chip']} would hold it"
        if row["min_tp"]:
            remedy = f"{row['chip']} needs --tp {row['min_tp']}"
        smaller = f"a batch of {row['max_batch']:,}" if row["max_batch"] else "narrower weights"
        return f"It does not fit, so the times are a what-if; {remedy}, or {smaller}."
    if not (prefill and decode):
        key = "tpot_s" if limits.tpot_s else "ttft_s"
        near = min((row for row in rows if row["fits"]), key=lambda row: row[key])
        return (
            f"Nothing here keeps the limits; the nearest is {_place(near)}, with a TTFT of "
            f"{display.seconds(near['ttft_s'])} and a TPOT of {display.seconds(near['tpot_s'])}."
        )
    rate = f"{display.number(decode['tokens_per_s_per_chip'], 3)} tokens/s a chip"
    if len({row["chip"] for row in rows}) > 1:
        kept = [row for point, row in zip(points, rows, strict=True) if point.meets(limits)]
        prompts = f"{display.number(prefill['prompt_tokens_per_s_per_chip'], 3)} prompt tokens/s"
        early, late = _doubt(prefill, kept, "ttft"), _doubt(decode, kept, "tpot")
        if early and early == late and prefill["chip"] == decode["chip"]:
            early, late = "", late.replace("but", "but in both", 1)
        return (
            f"For prefill {_place(prefill)} leads, with {prompts} a chip{early}; "
            f"for decode {_place(decode)}, with {rate} at batch {decode['batch']:,}{late}."
        )
    shares: dict[str, float] = {}
    for cost in (point := points[rows.index(decode)]).decode:
        cause = (
            "the KV cache"
            if cost.call and isinstance(cost.call.op, Attention)
            else "reading weights"
        )
        cause = "the recurrent state" if cost.call and isinstance(cost.call.op, Scan) else cause
        cause = {"compute": "arithmetic", "link": "all-reduces", "launch": "small kernels"}.get(
            cost.limit, cause
        )
        cause = cause if cost.bound_s or cost.limit == "link" else "small kernels"
        shares[cause] = shares.get(cause, 0) + cost.estimate_s / point.tpot_s
    cause = max(shares, key=shares.__getitem__)
    remedy = {
        "reading weights": "a larger batch or narrower weights",
        "the KV cache": "a narrower or shorter cache",
        "the recurrent state": "a narrower state",
        "arithmetic": "a narrower --dtype",
        "all-reduces": "a smaller --tp",
        "small kernels": "a larger batch",
    }[cause]
    return (
        f"At batch {decode['batch']:,}, {_place(decode)} decodes {rate}, "
        f"{display.percent(shares[cause])} of the time on {cause}; {remedy} would raise that rate."
    )


def _working(points: list[Point]) -> Iterator[str]:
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
    for point in points[:_MOST_EXPLAINED]:
        server, label = point.server, f"{_place(labels_of(point))}, batch {point.batch:,}"
        held_bytes = server.bytes_per_chip(point.tp, 0)
        yield (
            f"{label}: max batch = ({display.size(server.room_bytes)} usable − "
            f"{display.size(held_bytes)} of weights) / "
            f"{display.size(server.bytes_per_chip(point.tp, 1) - held_bytes)}, so "
            f"{server.max_batch(point.tp):,}"
        )
        for phase, costs, total_s in (
            ("TTFT", point.prefill, point.ttft_s),
            ("TPOT", point.decode, point.tpot_s),
        ):
            terms = (
                f"{c.calls} × {display.seconds(c.estimate_s / c.calls)} {c.name}" for c in costs
            )
            yield f"{label}: {phase} = {' + '.join(terms)} = {display.seconds(total_s)}"


def _chart(points: list[Point], limits: Limits) -> Chart:
    series = []
    for colour, (_, grouped) in enumerate(groupby(points, lambda p: (p.server.chip.name, p.tp))):
        first, *others = own = list(grouped)
        if not others:  # one batch is seen among the others that fit
            most = min(first.server.max_batch(first.tp), 4096)
            sizes = {first.batch, most, *(2**power for power in range(most.bit_length()))} - {0}
            own = [Point(first.server, first.tp, size, first.prompt) for size in sizes]
        own = sorted([p for p in own if p.fits] or own, key=lambda point: point.batch)
        places = [(p.tokens_per_s_per_chip, p.tpot_s * 1e3) for p in own]
        label = _place(labels_of(first)) + ("" if own[0].fits else ", does not fit")
        series.append(Series(label, places, "curve", [str(p.batch) for p in own], colour))
    if limits.tpot_s:
        rates = [x for each in series for x, _ in each.points]
        line = [(x, limits.tpot_s * 1e3) for x in (min(rates), max(rates))]
        series.append(Series("--max-tpot", line, "dashed", colour=7))
    return Chart("tokens/s per chip, at the batch shown", "TPOT, ms", series, log_x=True)


def _ops_chart(point: Point) -> Chart:
    def panel(label: str, rows: list[Row]) -> Chart:
        bars = bound_bars(rows, [row["name"] for row in rows], 1e3)
        return Chart(f"{label} on {_place(labels_of(point))}, batch {point.batch}", "ms", bars)

    prefill, decode = (
        panel(k, list(rows)) for k, rows in groupby(op_rows(point), lambda r: r["phase"])
    )
    return prefill._replace(beside=[decode])
