"""Builds the report of `llm` for inference."""

from collections import Counter
from functools import partial
from itertools import chain

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.api.llm.charts import frontier_chart, ops_chart
from perfcalc.api.llm.rows import OP_FACTS, Answer, Goal, fact_row, is_served, op_rows, point_row
from perfcalc.api.llm.verdict import demerit, verdict
from perfcalc.api.llm.working import working
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.deployment import Deployment
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.feed_forward import Experts
from perfcalc.workloads.llm.split import Split

BY_OP = ("phase", "name", "calls", "estimate_s", "bound_s", "share", "limit")
_TTFT, _TPOT = ((f"{key}_s", f"{key}_low_s", f"{key}_high_s") for key in ("ttft", "tpot"))
_SHORTLIST = 3
_SERVED = (
    "The server's constants rest on runs of vLLM, TensorRT-LLM and SGLang that NVIDIA published."
)
_RANGE = "The 90% range is how unsure perfcalc is of the mean. It is no percentile of the requests."
_START = (
    "As in a benchmark, all clients start at once, which sets the TTFT's tail; --rate spreads "
    "the arrivals."
)


def build_report(answers: list[Answer], goal: Goal, by_op: bool, warnings: list[str]) -> Report:
    pairs = [(answer, point_row(answer, goal)) for answer in answers]
    pairs = _ranked(pairs, goal) if goal.is_ranked else pairs
    points, rows = [answer.point for answer, _ in pairs], [row for _, row in pairs]
    # Only rows with the same lengths are rivals. Ties go by the chip's name, and not by its place.
    rivals = [pair for pair in pairs if _lengths(pair[1]) == _lengths(rows[0])]
    rivals.sort(key=lambda pair: pair[1]["chip"])
    summary = _summary(points, [row for answer, row in rivals if is_served(answer, goal)])
    labels = _labels(rows, goal, by_op)
    is_server = isinstance(points[0], Deployment)
    listed = _shortlist(pairs, goal) if goal.is_ranked and goal.is_shortlisted else pairs
    shown = (
        _server_columns([x for _, x in listed], goal.limits.percentile)
        if is_server
        else _batch_columns(rows, points)
    )
    shown = list(BY_OP) if by_op else shown

    def rows_of(own: list[tuple[Answer, Row]]) -> list[Row]:
        return [x for each, row in own for x in (op_rows(each, goal) if by_op else [row])]

    is_dense = summary["parameters"] == summary["active_parameters"]
    used = {p.server.chip.name: (p.server.chip, p.estimates) for p in reversed(points)}
    notes = [*trust.credits_of(used[name] for name in sorted(used)), *[_SERVED] * is_server]
    notes += [_RANGE] * (is_server and "ttft_low_s" in shown)
    is_started = any(isinstance(p, Deployment) and not p.is_open and p.size > 1 for p in points)
    notes += [_START] * (is_started and not goal.requests_per_s and "ttft_error" not in shown)
    if len(listed) < len(pairs):
        notes.append(f"These are each chip's best of {len(rows):,} rows; --json has them all.")
    return Report(
        "llm",
        summary,
        list(rows_of(pairs)),
        verdict(rivals, goal, is_one_of_several=len(rivals) < len(pairs)),
        View(
            _title(summary, points, rows),
            summary=[
                *("parameters", *["active_parameters"] * (not is_dense), "layers", "experts"),
                *("window", "weight_bytes", "weight_dtype", "kv_bytes_per_token", "kv_dtype"),
                *(key for key in ("state_elements", "checkpoint_bytes") if summary[key]),
                *_present(
                    [summary], "prefix", "draft", "draft_tokens", "acceptance", "max_running"
                ),
            ],
            columns=[*labels, *(key for key in shown if key not in labels)],
            labels=len(labels) + 2 * by_op,
            notes=[*notes, *_scaling_notes([answer for answer, _ in pairs])],
            chart=ops_chart(rows_of(pairs[:1])) if by_op else None,
            later_chart=partial(frontier_chart, points, goal.limits),
            digest=list(rows_of(listed)) if len(listed) < len(pairs) else None,
        ),
        warnings=list(dict.fromkeys(warnings)),
        explanation=list(working(points, rows)),
        facts={*fact_row(pairs[0][0], goal), *OP_FACTS},
    )


def _lengths(row: Row) -> tuple[int, int]:
    return row["prompt"], row["generate"]


def _ranked(pairs: list[tuple[Answer, Row]], goal: Goal) -> list[tuple[Answer, Row]]:
    """Each length has a ranking of its own. Of rows that miss the limits, the nearest leads."""
    places = {x: at for at, x in enumerate(dict.fromkeys(_lengths(row) for _, row in pairs))}

    def place(pair: tuple[Answer, Row]) -> tuple[object, ...]:
        answer, row = pair
        missed = 0 if is_served(answer, goal) else max(1, answer.point.excess(goal.limits))
        first = not answer.measured, places[_lengths(row)], not row["fits"]
        return *first, missed, *demerit(row), row["chip"]

    ranks, ranked = Counter[object](), []
    for answer, row in sorted(pairs, key=place):
        ranks[_lengths(row)] += 1
        ranked.append((answer, row | {"rank": ranks[_lengths(row)]}))
    return ranked


def _shortlist(pairs: list[tuple[Answer, Row]], goal: Goal) -> list[tuple[Answer, Row]]:
    """Keeps the rows of the first few splits of each chip, and of whatever else was swept."""
    splits, listed = dict[object, list[Split]](), []
    for answer, row in pairs:
        asked = row["chip"], row["dtype"], row["gpus"] * (not goal.is_sized), *_lengths(row)
        best = splits.setdefault(asked, [])
        if len(best) < _SHORTLIST and answer.point.split not in best:
            best.append(answer.point.split)
        listed += [(answer, row)] * (answer.point.split in best)
    return listed


def _title(summary: Row, points: list[Point], rows: list[Row]) -> str:
    first, dtypes = points[0], display.listing(dict.fromkeys(row["dtype"] for row in rows))
    title = f"{summary['model']} ({summary['family']}) in {dtypes}"
    if len(set(map(_lengths, rows))) > 1:
        return title
    title += f": prompts of {display.counted(first.prompt, 'token')}"
    if not isinstance(first, Deployment):
        return f"{title}, in a context of {summary['context']:,}"
    return f"{title}, and answers of {first.generate:,}" + ", on average" * (
        not first.engine.mix.is_uniform
    )


def _labels(rows: list[Row], goal: Goal, by_op: bool) -> list[str]:
    size = "concurrency" if "concurrency" in rows[0] else "batch"
    swept = ["prompt", "generate", "dtype"]
    keys = ("chip", *swept, "tp", "ep", "pp", "gpus", size)
    varying = [key for key in keys if len({row[key] for row in rows}) > 1]
    if goal.is_sized or len({row["gpus"] for row in rows if row["replicas"] > 1}) < 2:
        varying = [key for key in varying if key != "gpus"]
    splits = [key for key in ("tp", "ep", "pp") if any(row[key] > 1 for row in rows)]
    others = [key for key in (*swept, "gpus") if key in varying]
    return varying if by_op else ["chip", *others, *splits, size]


def _scaling_notes(answers: list[Answer]) -> list[str]:
    point = next((answer.point for answer in answers if answer.is_scaled), None)
    if not isinstance(point, Deployment):
        return []
    steps, ttft = map(display.times, (point.engine.times.factor, point.plan.ttft_factor))
    return [
        f"Rows marked as scaled carry over our error on what was measured: their steps take "
        f"{steps} our estimate, and their TTFT a further {ttft}. The less a row is like the "
        "measured run, the less that holds."
    ]


def _summary(points: list[Point], allowed: list[Row]) -> Row:
    first = points[0]
    records = [_model_record(point) for point in {(p.server, p.prompt): p for p in points}.values()]
    summary = {k: v if all(r[k] == v for r in records) else None for k, v in records[0].items()}
    prefill, decode = (
        max(allowed, key=lambda row, key=key: row[key], default=Row())  # type: ignore[misc]
        for key in ("prompt_tokens_per_s_per_chip", "tokens_per_s_per_chip")
    )
    best = min(allowed, key=demerit, default=Row())
    summary |= {"best_prefill_chip": prefill.get("chip"), "best_decode_chip": decode.get("chip")}
    summary |= {f"best_{key}": best.get(key) for key in ("chip", "tp", "ep", "pp", "batch")}
    if isinstance(first, Deployment):
        summary |= _server_record(first)
        summary["generate"] = first.generate if len({p.generate for p in points}) == 1 else None
        summary["best_concurrency"] = best.get("concurrency")
    return summary | {k: best[k] for k in ("gpus_needed", "cost_per_million_tokens") if k in best}


def _server_record(point: Deployment) -> Row:
    engine, draft = point.engine, point.server.draft
    return {
        "chunk": engine.chunk,
        "max_running": engine.max_running,
        "percentile": point.plan.limits.percentile,
        "prefix": point.server.prefix or None,
        "draft": draft and ("self" if draft.is_own else draft.server.weights.decoder.name),
        "draft_tokens": draft and draft.tokens,
        "acceptance": draft and draft.acceptance,
    }


def _model_record(point: Point) -> Row:
    server = point.server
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
        "prompt": point.prompt,
        "context": server.context,
        "memory_fraction": server.memory_fraction,
    }


def _batch_columns(rows: list[Row], points: list[Point]) -> list[str]:
    has_sram = any(point.server.chip.get("memory.kind") == "SRAM" for point in points)
    return [
        *("dtype", "weight_bytes") * (len({row["weight_bytes"] for row in rows}) > 1),
        *("fits", "max_batch", "min_tp"),
        *["chips_needed"] * (has_sram or any(row["min_tp"] is None for row in rows)),
        "kv_bytes",
        *["kv_unwindowed_bytes"] * any(r["kv_bytes"] != r["kv_unwindowed_bytes"] for r in rows),
        *["state_bytes"] * any(row["state_bytes"] for row in rows),
        *("experts_read", "meets_limits", *_present(rows, "cost_per_million_tokens")),
        *("", *_TTFT, "ttft_bound_s", "", *_TPOT, "tpot_bound_s", "tokens_per_s_per_chip"),
    ]


def _present(rows: list[Row], *keys: str) -> list[str]:
    return [key for key in keys if key in rows[0]]


def _server_columns(rows: list[Row], percentile: float | None) -> list[str]:
    """A ranking has many rows, so its ranges are left to the verdict and the JSON."""
    flaws = [
        *["fits"] * (not all(row["fits"] for row in rows)),
        *["waiting"] * any(row["waiting"] for row in rows),
        *["meets_limits"] * any(row["meets_limits"] is False for row in rows),
        *["scaled"] * any(row.get("scaled") for row in rows),
    ]
    tail = f"p{percentile or 99:g}" if percentile in (None, 50, 99) else "at_percentile"
    ttft, tpot = ((f"{key}_s", f"{key}_{tail}_s") for key in ("ttft", "tpot"))
    costs = _present(rows, "gpus_needed")
    costs += _present(rows, "prefill_gpus_needed") or _present(rows, "prefill_gpus")
    costs += _present(rows, "cost_per_million_tokens")
    if "scaled" in rows[0]:
        errors = ((f"{x}_s", f"measured_{x}_s", f"{x}_error") for x in ("ttft", "tpot"))
        rates = ["tokens_per_s", "measured_tokens_per_s", "throughput_error"]
        return [*chain(*errors), "", *rates, *flaws, *costs]
    if "rank" in rows[0]:
        rates = ["tokens_per_s"] * ("gpus_needed" not in rows[0])
        return [*ttft, *tpot, "", *flaws, *rates, *costs]
    rates = ["tokens_per_s", *costs]
    return [*flaws, *ttft, *_TTFT[1:], "", *tpot, *_TPOT[1:], *rates]
