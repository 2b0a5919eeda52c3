"""The sentence that ends a report of `llm` for inference."""

from perfcalc import display
from perfcalc.api.llm.ranking import doubt
from perfcalc.api.llm.rows import Goal, place_of
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.steady import Steady
from perfcalc.models.step.costs import Cost
from perfcalc.models.totals import largest_first
from perfcalc.report.columns import Row
from perfcalc.workloads.llm.ops import Scan
from perfcalc.workloads.ops.attention import Attention

Pair = tuple[Point, Row]

_CAUSES = {
    **{"compute": "arithmetic", "link": "all-reduces", "launch": "small kernels"},
    **{"host": "the host", "prefill": "other requests' prefills"},
}
_REMEDIES = {
    "reading weights": "a larger batch or narrower weights",
    "the KV cache": "a narrower or shorter cache",
    "the recurrent state": "a narrower state",
    "arithmetic": "a narrower --dtype",
    "all-reduces": "a smaller --tp",
    "small kernels": "a larger batch",
    "the host": "more copies, each with fewer requests,",
    "other requests' prefills": "shorter or cached prompts, or a narrower --dtype,",
}


def demerit(row: Row) -> tuple[float, ...]:
    """What rows are ranked by: the cost, else the cards that a load needs, else the rate."""
    known = (row[key] for key in ("cost_per_million_tokens", "gpus_needed") if key in row)
    return *known, row["tpot_s"] if "gpus_needed" in row else 1 / row["tokens_per_s_per_chip"]


def verdict(pairs: list[Pair], goal: Goal) -> str:
    limits, rows = goal.limits, [row for _, row in pairs]
    if not any(row["fits"] for row in rows):
        row = min(rows, key=lambda row: row["chips_needed"])
        remedy = f"{display.counted(row['chips_needed'], 'chip')} of {row['chip']} would hold it"
        if row["min_tp"]:
            remedy = f"{row['chip']} needs --tp {row['min_tp']}"
        smaller = f"a batch of {row['max_batch']:,}" if row["max_batch"] else "narrower weights"
        return f"It does not fit, so the times are a what-if; {remedy}, or {smaller}."
    if not (kept := [(point, row) for point, row in pairs if point.meets(limits)]):
        fitting = (pair for pair in pairs if pair[0].fits)
        point, near = min(fitting, key=lambda pair: _excess(pair[0], limits))
        return (
            f"Nothing here keeps the limits; the nearest is {place_of(near)}, with "
            f"{_latencies(near)}{_held_by_ttft(point, limits)}."
        )
    point, best = min(kept, key=lambda pair: demerit(pair[1]))
    rows = [row for _, row in kept]
    if goal.is_ranked or (isinstance(point, Steady) and len(set(map(place_of, rows))) > 1):
        text = _ranking(point, best, rows, goal)
    elif isinstance(point, Steady):
        text = _of_a_server(point, best)
    elif len({row["chip"] for _, row in pairs}) > 1:
        text = _by_phase(best, rows)
    else:
        text = f"At batch {best['batch']:,}, {place_of(best)} decodes {_rate(best)}, {_why(point)}"
    return f"{text}{_held_by_ttft(point, limits)}."


def _excess(point: Point, limits: Limits) -> float:
    pairs = zip((point.ttft_s, point.tpot_s), limits, strict=True)
    return max(time_s / limit_s for time_s, limit_s in pairs if limit_s)


def _latencies(row: Row) -> str:
    ttft, tpot = display.seconds(row["ttft_s"]), display.seconds(row["tpot_s"])
    return f"a TTFT of {ttft} and a TPOT of {tpot}"


def _rate(row: Row) -> str:
    return f"{display.number(row['tokens_per_s_per_chip'], 3)} tokens/s a chip"


def _held_by_ttft(point: Point, limits: Limits) -> str:
    if isinstance(point, Steady) or not limits.ttft_s:
        return ""
    larger = point.resized(point.batch + 1) if point.meets(limits) else point
    if larger.batch == 1 or larger.meets(limits) or not larger.meets(Limits(None, limits.tpot_s)):
        return ""
    return (
        ". The TTFT limit holds the batch back, as all its prompts are prefilled at once; a "
        "server takes them in turn, so see --concurrency"
    )


def _doubt(best: Row, rows: list[Row], time: str) -> str:
    def chip_s(row: Row) -> float:
        return float(row[f"{time}_s"] * row["gpus"] / row["batch"])

    return doubt(best, rows, time, lambda row: str(row["chip"]), chip_s)


def _by_phase(decode: Row, rows: list[Row]) -> str:
    prefill = max(rows, key=lambda row: row["prompt_tokens_per_s_per_chip"])
    prompts = f"{display.number(prefill['prompt_tokens_per_s_per_chip'], 3)} prompt tokens/s"
    early, late = _doubt(prefill, rows, "ttft"), _doubt(decode, rows, "tpot")
    if early and early == late and prefill["chip"] == decode["chip"]:
        early, late = "", late.replace("but", "but in both", 1)
    return (
        f"For prefill {place_of(prefill)} leads, with {prompts} a chip{early}; "
        f"for decode {place_of(decode)}, with {_rate(decode)} at batch {decode['batch']:,}{late}"
    )


def _ranking(point: Point, best: Row, rows: list[Row], goal: Goal) -> str:
    size = f"{'concurrency' if isinstance(point, Steady) else 'batch'} {point.size:,}"
    text = f"{place_of(best)} gives {_rate(best)} at {size}"
    if goal.requests_per_s:
        text = (
            f"{display.number(goal.requests_per_s, 3)} requests/s need "
            f"{best['gpus_needed']:,} of {place_of(best)}, with {_latencies(best)}"
            + f" when {point.gpus:,} of them serve {size}"
            * (not goal.is_sized)
        )
    if goal.prices:
        text += f", for {display.money(best['cost_per_million_tokens'])} a million tokens"
    if len(set(map(place_of, rows))) > 1:
        text += f"; that is the {'cheapest' if goal.prices else 'best'}"
        text += doubt(best, rows, "tpot", place_of, lambda row: demerit(row)[0])
    is_free = isinstance(point, Steady) and not any(goal.limits)
    return text + ". --max-ttft and --max-tpot would limit the latencies" * is_free


def _of_a_server(point: Steady, row: Row) -> str:
    text = (
        f"At concurrency {point.concurrency:,}, {place_of(row)} serves "
        f"{display.number(point.tokens_per_s, 3)} tokens/s"
    )
    if point.waiting:
        return (
            f"{text}, but its cache holds only {point.batch * point.replicas:,} requests, and the "
            "others wait; more cards or a narrower cache would end that"
        )
    if point.queues_for_chunks:
        return f"{text}, but prompts queue for the steps' chunks; a larger --chunk would cut that"
    return f"{text}, with {_why(point)}"


def _cause(cost: Cost) -> str:
    op = cost.call and cost.call.op
    if cost.limit and cost.limit in _CAUSES and (cost.bound_s or cost.limit != "compute"):
        return _CAUSES[cost.limit]
    if isinstance(op, Attention | Scan):
        return "the KV cache" if isinstance(op, Attention) else "the recurrent state"
    return "reading weights" if cost.bound_s else "small kernels"


def _why(point: Point) -> str:
    (cause, time_s), *_ = largest_first((_cause(c), c.estimate_s) for c in point.decode).items()
    return (
        f"{display.percent(time_s / point.tpot_s)} of the time on {cause}; "
        f"{_REMEDIES[cause]} would raise that rate"
    )
