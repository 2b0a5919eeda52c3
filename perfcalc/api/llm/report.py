"""The report of `llm` for inference."""

from dataclasses import replace
from functools import partial

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.api.llm.charts import latency_chart, ops_chart
from perfcalc.api.llm.rows import OP_FACTS, Goal, fact_row, op_rows, point_row
from perfcalc.api.llm.verdict import demerit, verdict
from perfcalc.api.llm.working import working
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.server import Server
from perfcalc.models.llm.steady import Steady
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.feed_forward import Experts

BY_OP = ("phase", "name", "calls", "estimate_s", "bound_s", "share", "limit")
_TTFT, _TPOT = ((f"{key}_s", f"{key}_low_s", f"{key}_high_s") for key in ("ttft", "tpot"))
_SERVED = (
    "The server's constants rest on runs of vLLM, TensorRT-LLM and SGLang that NVIDIA published."
)


def build_report(points: list[Point], goal: Goal, by_op: bool, warnings: list[str]) -> Report:
    pairs = [(point, point_row(point, goal)) for point in points]
    # Ties go by the chip's name, and not by the order in which chips were given.
    by_name = sorted(pairs, key=lambda pair: pair[1]["chip"])
    if goal.is_ranked:
        pairs = sorted(by_name, key=lambda p: (not p[0].meets(goal.limits), *demerit(p[1])))
        pairs = [(point, row | {"rank": rank}) for rank, (point, row) in enumerate(pairs, 1)]
    points, rows = [point for point, _ in pairs], [row for _, row in pairs]
    summary = _summary(points, [row for point, row in by_name if point.meets(goal.limits)])
    first, dtypes = points[0], display.listing(dict.fromkeys(row["dtype"] for row in rows))
    is_steady = isinstance(first, Steady)
    size = "concurrency" if is_steady else "batch"
    varying = [k for k in ("chip", "tp", "ep", "pp", "gpus", size) if len({r[k] for r in rows}) > 1]
    if (
        goal.is_sized or len({row["gpus"] for row in rows if row["replicas"] > 1}) < 2
    ) and "gpus" in varying:
        varying.remove("gpus")
    splits = [key for key in ("tp", "ep", "pp") if any(row[key] > 1 for row in rows)]
    labels = varying if by_op else ["chip", *["gpus"] * ("gpus" in varying), *splits, size]
    shown = _server_columns(rows) if is_steady else _batch_columns(rows, points)
    lengths = f"in a context of {summary['context']:,}"
    if is_steady:
        lengths = f"and answers of {summary['generate']:,}"
    is_dense = summary["parameters"] == summary["active_parameters"]
    used = {p.server.chip.name: (p.server.chip, p.estimates) for p in reversed(points)}
    return Report(
        "llm",
        summary,
        [row for point in points for row in op_rows(point, goal)] if by_op else list(rows),
        verdict(by_name, goal),
        View(
            f"{summary['model']} ({summary['family']}) in {dtypes}: prompts of "
            f"{summary['prompt']:,} tokens, {lengths}",
            summary=[
                *("parameters", *["active_parameters"] * (not is_dense), "layers", "experts"),
                *("window", "weight_bytes", "weight_dtype", "kv_bytes_per_token", "kv_dtype"),
                *(key for key in ("state_elements", "checkpoint_bytes") if summary[key]),
            ],
            columns=[*labels, *(BY_OP if by_op else shown)],
            labels=len(labels) + 2 * by_op,
            notes=[*trust.credits_of(used[name] for name in sorted(used)), *[_SERVED] * is_steady],
            chart=ops_chart(list(op_rows(first, goal))) if by_op else None,
            later_chart=partial(
                latency_chart,
                [replace(p, replicas=1).resized(p.batch) for p in points]
                if goal.is_sized
                else points,
                goal.limits,
            ),
        ),
        warnings=list(dict.fromkeys(warnings)),
        explanation=list(working(points, rows)),
        facts={*fact_row(first, goal), *OP_FACTS},
    )


def _summary(points: list[Point], allowed: list[Row]) -> Row:
    first = points[0]
    records = [_model_record(s, first.prompt) for s in dict.fromkeys(p.server for p in points)]
    summary = {k: v if all(r[k] == v for r in records) else None for k, v in records[0].items()}
    prefill, decode = (
        max(allowed, key=lambda row, key=key: row[key], default=Row())  # type: ignore[misc]
        for key in ("prompt_tokens_per_s_per_chip", "tokens_per_s_per_chip")
    )
    best = min(allowed, key=demerit, default=Row())
    summary |= {"best_prefill_chip": prefill.get("chip"), "best_decode_chip": decode.get("chip")}
    summary |= {f"best_{key}": best.get(key) for key in ("chip", "tp", "ep", "pp", "batch")}
    if isinstance(first, Steady):
        summary |= {"generate": first.generate, "chunk": first.chunk}
        summary["best_concurrency"] = best.get("concurrency")
    return summary | {k: best[k] for k in ("gpus_needed", "cost_per_million_tokens") if k in best}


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


def _server_columns(rows: list[Row]) -> list[str]:
    """A ranking has many rows, so its ranges are left to the verdict and the JSON."""
    flaws = [
        *["dtype"] * (len({row["dtype"] for row in rows}) > 1),
        *["fits"] * (not all(row["fits"] for row in rows)),
        *["waiting"] * any(row["waiting"] for row in rows),
        *["meets_limits"] * any(row["meets_limits"] is False for row in rows),
    ]
    if "rank" in rows[0]:
        amount = _present(rows, "gpus_needed") or ["tokens_per_s"]
        return [*flaws, "ttft_s", "tpot_s", *amount, *_present(rows, "cost_per_million_tokens")]
    return [*flaws, "max_batch", *_TTFT, "", *_TPOT, "tokens_per_s", "requests_per_s"]
