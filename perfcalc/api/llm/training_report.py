"""Builds the report of `llm --train`."""

from collections.abc import Iterator
from dataclasses import replace

from perfcalc import display
from perfcalc.api.common import trust
from perfcalc.api.llm.charts import ops_chart
from perfcalc.api.llm.ranking import doubt
from perfcalc.api.llm.report import BY_OP
from perfcalc.api.llm.rows import OP_FACTS, cost_rows, place_of
from perfcalc.api.llm.working import MOST_EXPLAINED, summed
from perfcalc.models.llm.price import SECONDS_PER_HOUR, cost_per_million
from perfcalc.models.llm.training import MFU_CONVENTION, Memory, TrainingRun
from perfcalc.models.step.costs import total_s
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.conditions import DOES_NOT_FIT
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.attention import Attention

_LABELS = ("chip", "gpus", "tp", "ep", "pp", "sequence", "batch", "accumulate", "zero")
_KINDS = ("weights", "gradients", "optimizer state", "activations")
_SECONDS_PER_DAY, _WORTH_NAMING = 24 * SECONDS_PER_HOUR, 0.15
_CREDIT = "The constants of training rest on MosaicML's runs of 2023, with PyTorch's FSDP."


def build_report(
    runs: list[TrainingRun],
    prices: dict[str, float],
    tokens: float | None,
    by_op: bool,
    warnings: list[str],
) -> Report:
    rows = [_row(run, prices.get(run.chip.name), tokens) for run in runs]
    micro, decoder = runs[0].micro, runs[0].micro.weights.decoder
    pairs = sorted(
        zip(runs, rows, strict=True), key=lambda pair: (not pair[0].fits, _demerit(pair[1]))
    )
    summary: Row = {
        "model": decoder.name,
        "family": decoder.family,
        "train": True,
        "parameters": decoder.parameters,
        "active_parameters": decoder.active_parameters,
        "trained_parameters": micro.adapter_parameters or decoder.parameters,
        "layers": len(decoder.layers),
        "tokens": tokens,
        "memory_fraction": runs[0].memory_fraction,
        "mfu_convention": MFU_CONVENTION,
        "best_chip": pairs[0][1]["chip"] if pairs[0][0].fits else None,
    }
    varying = [key for key in _LABELS if len({row[key] for row in rows}) > 1]
    labels = varying if by_op else varying or ["chip"]
    same = {key: rows[0][key] for key in _LABELS[1:] if key not in varying}
    totals = [key for key in ("days", "cost", "cost_per_million_tokens") if rows[0][key]]
    shown = [*Memory._fields, "bytes_per_chip", "fits", ""]
    shown += ["step_s", "exposed_communication_s", "tokens_per_s", "mfu"]
    shown += ["", *totals] if len(totals) > 1 else totals
    dtypes = display.listing(dict.fromkeys(row["dtype"] for row in rows))
    used = {run.chip.name: (run.chip, [c.each for c in run.costs if c.each]) for run in runs}
    return Report(
        "llm",
        summary | same | (rows[0] if len(rows) == 1 else {}),
        [row for run in runs for row in _op_rows(run)] if by_op else list(rows),
        _verdict(pairs, varying, tokens),
        View(
            f"{decoder.name} ({decoder.family}): training in {dtypes}"
            + ", with recomputation" * runs[0].recompute,
            summary=[
                *("parameters", *["trained_parameters"] * bool(micro.lora_rank)),
                *(key for key, x in same.items() if x > 1 or key in ("batch", "zero")),
            ],
            columns=[*labels, *(BY_OP if by_op else shown)],
            labels=len(labels) + 2 * by_op,
            notes=[f"MFU is as in {MFU_CONVENTION}.", *trust.credits_of(used.values()), _CREDIT],
            chart=_chart(rows, varying) if varying and not by_op else _phases_chart(runs[0]),
        ),
        warnings=list(dict.fromkeys(warnings)),
        explanation=[line for run in runs[:MOST_EXPLAINED] for line in _working(run, varying)],
        facts={*summary, *_fact_row(runs[0]), *OP_FACTS},
    )


def _labels(run: TrainingRun) -> Row:
    (own,) = run.micro.step.sequences
    labels: Row = {"chip": run.chip.name, "gpus": run.gpus, **run.split._asdict()}
    labels["chip_family"] = run.chip.family
    sizes = {"sequence": own.length, "batch": own.batch, "accumulate": run.accumulate}
    return labels | sizes | {"zero": run.zero}


def _fact_row(run: TrainingRun) -> Row:
    """Gives the keys that hold whether or not the run can happen."""
    return {
        **_labels(run),
        "recompute": run.recompute,
        "dtype": run.micro.matmul.name,
        "dp": run.data_parallel_size,
        "global_batch": run.tokens // run.micro.step.sequences[0].length,
        **run.memory._asdict(),
        "bytes_per_chip": sum(run.memory),
        "fits": run.fits,
        "max_batch": run.max_batch,
        "what_if": None if run.fits else DOES_NOT_FIT,
    }


def _row(run: TrainingRun, price: float | None, tokens: float | None) -> Row:
    hourly, whole_s = price and price * run.gpus, tokens and tokens / run.tokens_per_s
    return _fact_row(run) | {
        "step_s": run.step_s,
        **dict(zip(("step_low_s", "step_high_s"), run.step_range_s, strict=True)),
        "bound_s": sum(cost.bound_s for cost in run.costs),
        "communication_s": run.communication_s,
        "exposed_communication_s": run.exposed_communication_s,
        "tokens_per_s": run.tokens_per_s,
        "tokens_per_s_per_chip": run.tokens_per_s / run.gpus,
        "mfu": run.mfu,
        "days": whole_s and whole_s / _SECONDS_PER_DAY,
        "cost": hourly and whole_s and hourly * whole_s / SECONDS_PER_HOUR,
        "cost_per_million_tokens": hourly and cost_per_million(hourly, run.tokens_per_s),
    }


def _op_rows(run: TrainingRun) -> Iterator[Row]:
    for phase, costs in run.phases.items():
        for row in cost_rows(phase, costs, run.step_s):
            yield (
                _labels(run)
                | row
                | {"fits": run.fits, "what_if": None if run.fits else DOES_NOT_FIT}
            )


def _demerit(row: Row) -> float:
    return float(row["cost_per_million_tokens"] or 1 / row["tokens_per_s"])


def _name(row: Row, varying: list[str]) -> str:
    sizes = [f"{key}={row[key]}" for key in varying if key in _LABELS[5:]]
    cards = f"{row['gpus']:,} of " * (row["gpus"] > 1)
    return f"{cards}{place_of(row)}" + f" ({' '.join(sizes)})" * bool(sizes)


def _to_fit(run: TrainingRun) -> str:
    """Finds the least change that makes a run fit, and leaves its batch as it is."""
    for recompute in dict.fromkeys((run.recompute, True)):
        for zero in range(run.zero, 4):
            if replace(run, recompute=recompute, zero=zero).fits:
                flags = [f"--zero {zero}"] * (zero > run.zero)
                flags += ["--recompute"] * (recompute > run.recompute)
                return f"with {' '.join(flags)} it would"
    if size := replace(run, recompute=True, zero=3).max_batch:
        return f"with --zero 3 --recompute, a batch of {size:,} would"
    each_bytes = replace(run, recompute=True).memory.activation_bytes / _labels(run)["batch"]
    if each_bytes > run.room_bytes:
        return "one sequence's activations are too large, so shorten it or raise --tp"
    return "it needs more cards, a split or " + (
        "narrower weights" if run.micro.lora_rank else "--lora"
    )


def _remedy(run: TrainingRun) -> str:
    is_older = run.micro.attention_library
    attention = (c for c in run.costs if c.call and isinstance(c.call.op, Attention) and is_older)
    cure = "a smaller split would cut" if run.split.gpus > 1 else "a larger --batch would dilute"
    waits_s = {
        f"waits for communication, which {cure}": run.exposed_communication_s,
        "is the pipeline's bubble, which more --accumulate would cut": total_s(
            run.phases.get("pipeline", ())
        ),
        "is recomputation": total_s(run.phases.get("recompute", ())),
        "is attention, which newer kernels run faster (--fast-attention)": total_s(attention),
        "follows the passes, which more --accumulate would spread out": total_s(
            run.phases["optimizer"]
        ),
    }
    text, time_s = max(waits_s.items(), key=lambda pair: pair[1])
    share = time_s / run.step_s
    return f"; {display.percent(share)} of a step {text}" * (share > _WORTH_NAMING)


def _verdict(pairs: list[tuple[TrainingRun, Row]], varying: list[str], tokens: float | None) -> str:
    (run, best), fitting = pairs[0], [row for run, row in pairs if run.fits]
    if not fitting:
        run = min((run for run, _ in pairs), key=lambda run: sum(run.memory) / run.room_bytes)
        return (
            f"It does not fit, with {display.size(sum(run.memory))} for {run.chip.name}'s "
            f"{display.size(run.room_bytes)}, so the times are a what-if; {_to_fit(run)}."
        )
    text = (
        f"{_name(best, varying)} would train {display.number(run.tokens_per_s, 3)} tokens/s, at "
        f"{display.percent(run.mfu)} MFU"
    )
    if tokens:
        text += f", and take {display.number(best['days'], 3)} days"
        text += f" and a cost of {display.money(best['cost'])}" if best["cost"] else ""
    if len(fitting) == 1:
        return f"{text}{_remedy(run)}."
    unsure = doubt(best, fitting, "step", lambda row: _name(row, varying), _demerit)
    kind = "cheapest" if best["cost_per_million_tokens"] else "fastest"
    return f"{text}; that is the {kind} that fits{unsure}."


def _working(run: TrainingRun, varying: list[str]) -> Iterator[str]:
    held = (
        f"{display.size(size)} of {kind}" for size, kind in zip(run.memory, _KINDS, strict=True)
    )
    peak = display.rate(run.chip.peak(run.micro.matmul).flops_per_s)
    yield f"{_name(_labels(run), varying)}:"
    yield f"a card holds {' + '.join(held)}, in {display.size(run.room_bytes)}"
    yield from (f"{phase} = {summed(costs)}" for phase, costs in run.phases.items())
    yield (
        f"tokens/s = {run.micro.step.tokens:,} tokens × {run.accumulate:,} in turn × "
        f"{run.data_parallel_size:,} side by side / {display.seconds(run.step_s)} = "
        f"{display.number(run.tokens_per_s)}"
    )
    yield (
        f"MFU = {display.flops(run.micro.model_flops_per_token)} × that / ({run.gpus:,} × {peak}) "
        f"= {display.percent(run.mfu)}"
    )


def _phases_chart(run: TrainingRun) -> Chart:
    """Both passes have the same ops, so they are drawn as one."""
    rows: dict[str, Row] = {}
    for row in _op_rows(run):
        own = rows.setdefault(row["name"], row | {"phase": "a step", "estimate_s": 0, "bound_s": 0})
        own |= {key: own[key] + row[key] for key in ("estimate_s", "bound_s")}
    return ops_chart(list(rows.values()))


def _chart(rows: list[Row], varying: list[str]) -> Chart:
    order = ("gpus", "batch", "sequence", "accumulate", "tp", "ep", "pp", "zero")
    across = next((key for key in order if key in varying), "gpus")
    curves: dict[str, list[tuple[float, float]]] = {}
    for row in sorted(rows, key=lambda row: row[across]):
        sizes = (f"{key}={row[key]}" for key in varying if key not in ("chip", across))
        name = " ".join([row["chip"], *sizes]) + ", does not fit" * (not row["fits"])
        curves.setdefault(name, []).append((row[across], row["tokens_per_s_per_chip"]))
    series = [Series(name, points, "curve") for name, points in curves.items()]
    return Chart(across, "tokens/s per chip", series, log_x=across != "zero")
