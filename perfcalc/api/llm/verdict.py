"""Writes the sentence that ends a report of `llm` for inference."""

import math
from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.llm.ranking import doubt
from perfcalc.api.llm.rows import Answer, Goal, is_served, place_of
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.deployment import OVERLOADED_S, Deployment
from perfcalc.models.llm.engine import USUAL_CHUNK
from perfcalc.models.step.costs import Cost
from perfcalc.models.totals import largest_first
from perfcalc.report.columns import Row
from perfcalc.workloads.llm.ops import Scan, unavoidable_work
from perfcalc.workloads.ops.attention import Attention
from perfcalc.workloads.ops.collectives import AllReduce, AllToAll

_BUSY_SHARE, _FEW_SHARE = 0.9, 0.02
_WAITS = {
    **{"host": "the host", "prefill": "other requests' prefills"},
    **{"draft": "drafting", "queue": "preemptions"},
}
_REMEDIES = {
    "reading weights": "a larger batch or narrower weights",
    "the KV cache": "a narrower or shorter cache",
    "the recurrent state": "a narrower state",
    "arithmetic": "a narrower --dtype",
    "all-reduces": "a smaller --tp",
    "all-to-alls": "a faster link, or an --ep that stays within one node,",
    "sends between stages": "a smaller --pp",
    "kernels too small to fill the chip": "a larger batch, or fewer cards for each copy,",
    "norms and activations": "a server that fuses them",
    "the host": "more copies, each with fewer requests,",
    "other requests' prefills": "a cached --prefix, or a --prefill-chip,",
    "drafting": "a smaller draft, or fewer --draft-tokens,",
    "preemptions": "a lower --max-running",
}


def demerit(row: Row) -> tuple[float, ...]:
    """Rows are ranked by their cost, else by the cards that a load needs, else by their rate."""
    known = [row["cost_per_million_tokens"] or math.inf] if "cost_per_million_tokens" in row else []
    if "gpus_needed" not in row:
        return *known, 1 / row["tokens_per_s_per_chip"]
    cards = (row["gpus_needed"] or math.inf) + (row.get("prefill_gpus_needed") or 0)
    return *known, cards, row["tpot_s"]


def verdict(pairs: list[tuple[Answer, Row]], goal: Goal, is_one_of_several: bool) -> str:
    """All the rows have the same lengths, which are named if the report has others too."""
    measured = [row for answer, row in pairs if answer.measured]
    others = [pair for pair in pairs if not pair[0].measured]
    texts = [_of_measured(measured)] if measured else []
    if others and (not measured or goal.limits or goal.is_ranked):
        texts.append(_of_estimates(others, goal))
    lengths = f"prompts of {pairs[0][1]['prompt']:,} and answers of {pairs[0][1]['generate']:,}"
    return f"For {lengths}: " * is_one_of_several + " ".join(texts)


def _of_measured(rows: list[Row]) -> str:
    tpot, ttft, rate = (
        max((row[f"{key}_error"] for row in rows), key=abs)
        for key in ("tpot", "ttft", "throughput")
    )
    return (
        f"On the measured {place_of(rows[0])}, our TPOT is off by {'up to ' * (len(rows) > 1)}"
        f"{tpot:+.0%}, our TTFT by {ttft:+.0%}, and our tokens/s by {rate:+.0%}."
    )


def _of_estimates(pairs: list[tuple[Answer, Row]], goal: Goal) -> str:
    limits, rows = goal.limits, [row for _, row in pairs]
    if not any(row["fits"] for row in rows):
        row = min(rows, key=lambda row: row["chips_needed"])
        remedy = f"{display.counted(row['chips_needed'], 'chip')} of {row['chip']} would hold it"
        if row["min_tp"]:
            remedy = f"{row['chip']} needs --tp {row['min_tp']}"
        is_smaller = row["max_batch"] and "concurrency" not in row
        smaller = f"a batch of {row['max_batch']:,}" if is_smaller else "narrower weights"
        return f"It does not fit, so the times are a what-if; {remedy}, or {smaller}."
    if not (kept := [pair for pair in pairs if is_served(pair[0], goal)]):
        return _of_a_miss([pair for pair in pairs if pair[1]["fits"]], goal)
    answer, best = min(kept, key=lambda pair: demerit(pair[1]))
    point, rows = answer.point, [row for _, row in kept]
    if goal.is_ranked or (isinstance(point, Deployment) and len(set(map(place_of, rows))) > 1):
        text = _ranking(answer, best, rows, goal)
    elif isinstance(point, Deployment):
        text = _of_a_server(point, best)
    elif len({row["chip"] for _, row in pairs}) > 1:
        text = _by_phase(best, rows)
    else:
        text = f"At batch {best['batch']:,}, {place_of(best)} decodes {_rate(best)}, {_why(point)}"
    return f"{text}{_held_by_ttft(point, limits)}."


def _of_a_miss(pairs: list[tuple[Answer, Row]], goal: Goal) -> str:
    if grown := [pair for pair in pairs if pair[0].enough]:
        answer, row = min(grown, key=lambda pair: demerit(pair[1]))
        point, load = answer.point, display.number(goal.requests_per_s or 0, 3)
        fault = f"misses the limits at {load} requests/s, with {_latencies(point, goal.limits)}"
        if isinstance(point, Deployment) and point.is_overloaded:
            most = display.number(row["max_requests_per_s"], 3)
            fault = (
                f"keeps up with {most} requests/s at most, so at {load} its queue only grows (the "
                f"TTFT is that of the first {OVERLOADED_S // 60} minutes)"
            )
        return (
            f"On {display.counted(row['gpus'], 'card')}, {place_of(row)} {fault}; that load needs "
            f"{row['gpus_needed']:,} cards."
        )
    answer, near = min(pairs, key=lambda pair: pair[0].point.excess(goal.limits))
    return (
        f"Nothing here keeps the limits; the nearest is {place_of(near)}, with "
        f"{_latencies(answer.point, goal.limits)}{' for a lone request' * goal.is_sized}"
        f"{_held_by_ttft(answer.point, goal.limits)}."
    )


def _latencies(point: Point, limits: Limits) -> str:
    ttft, tpot = map(display.seconds, point.latencies_s(limits.percentile))
    kind = f"p{limits.percentile:g} " if limits.percentile else ""
    return f"a {kind}TTFT of {ttft} and a {kind}TPOT of {tpot}"


def _rate(row: Row) -> str:
    return f"{display.number(row['tokens_per_s_per_chip'], 3)} tokens/s a chip"


def _held_by_ttft(point: Point, limits: Limits) -> str:
    if isinstance(point, Deployment) or not limits.ttft_s:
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


def _ranking(answer: Answer, best: Row, rows: list[Row], goal: Goal) -> str:
    point, enough = answer.point, answer.enough
    is_server, place = isinstance(point, Deployment), place_of(best)
    place += f" in {best['dtype']}" * (
        len({x["dtype"] for x in rows if x["chip"] == best["chip"]}) > 1
    )
    size = f"{'concurrency' if is_server else 'batch'} {point.size:,}"
    text = f"{place} gives {_rate(best)} at {size}{_beside_a_pool(point)}"
    if goal.requests_per_s and enough:
        text = (
            f"{display.number(goal.requests_per_s, 3)} requests/s need {enough.gpus:,} of {place}"
            f"{_beside_a_pool(enough)}, with {_latencies(point, goal.limits)}"
        )
        if not enough.is_open:
            text += f" at {size} on {display.counted(point.gpus, 'card')}"
        elif point.gpus != enough.gpus:
            text += f" on all {point.gpus:,}"
    if cost := best.get("cost_per_million_tokens"):
        text += f", for {display.money(cost)} a million tokens"
    if len(set(map(place_of, rows))) > 1:
        text += f"; that is the {'cheapest' if goal.prices else 'best'}"
        text += doubt(best, rows, "tpot", place_of, lambda row: demerit(row)[0])
    busy = (goal.requests_per_s or 0) / best.get("max_requests_per_s", 1)
    if busy > _BUSY_SHARE and enough and enough.is_open:
        text += f". That is {display.percent(busy)} of the most that those cards keep up with"
    return text + ". --max-ttft and --max-tpot would limit the latencies" * (
        is_server and not goal.limits
    )


def _beside_a_pool(point: Point) -> str:
    if not (isinstance(point, Deployment) and (pool := point.pool)):
        return ""
    place = place_of({"chip": pool.engine.server.chip.name, **pool.engine.split._asdict()})
    return f", behind {pool.gpus:,} of {place} for prefill"


def _of_a_server(point: Deployment, row: Row) -> str:
    text = (
        f"At concurrency {point.concurrency:,}, {place_of(row)} serves "
        f"{display.number(point.tokens_per_s, 3)} tokens/s{_beside_a_pool(point)}"
    )
    engine, outcome = point.engine, point.outcome
    is_full = point.waiting > _FEW_SHARE * point.concurrency
    if is_full and point.batch >= (engine.max_running or math.inf):
        return f"{text}, but {point.waiting:,} requests wait, as --max-running lets no more in"
    if is_full:
        return (
            f"{text}, but its cache holds only about {point.batch * point.replicas:,} requests, "
            "and the others wait; more cards or a narrower cache would end that"
        )
    # Most requests in flight are then not decoding, and each step is short of prompt tokens.
    is_queued = outcome.batch < 0.75 * point.batch and point.batch > 4 and not point.pool
    if is_queued and engine.chunk < min(USUAL_CHUNK, point.prompt):
        return f"{text}, but prompts queue for the steps' chunks; a larger --chunk would cut that"
    return f"{text}, with {_why(point)}"


def _causes(cost: Cost) -> Iterator[tuple[str, float]]:
    """An op is blamed on its bytes or its FLOPs only for as long as those take."""
    call, each = cost.call, cost.each
    if not (call and each):
        yield _WAITS[cost.limit or "host"], cost.estimate_s
    elif cost.limit == "link":
        kinds = ((AllReduce, "all-reduces"), (AllToAll, "all-to-alls"))
        named = (name for kind, name in kinds if isinstance(call.op, kind))
        yield next(named, "sends between stages"), cost.estimate_s
    else:
        needed_s = each.bound_s + each.steps_s.get("reachable rates", 0)
        held = {Attention: "the KV cache", Scan: "the recurrent state"}
        cause = next(
            (x for kind, x in held.items() if isinstance(call.op, kind)), "reading weights"
        )
        cause = "arithmetic" if each.matrix_s > _BUSY_SHARE * needed_s else cause
        share = min(1, (needed_s + each.throttling_s) / each.estimate_s)
        yield (
            cause if any(unavoidable_work(call)) else "norms and activations",
            share * cost.estimate_s,
        )
        yield "kernels too small to fill the chip", (1 - share) * cost.estimate_s


def _why(point: Point) -> str:
    causes = largest_first(each for cost in point.decode for each in _causes(cost))
    (cause, time_s), *_ = causes.items()
    return (
        f"{display.percent(time_s / point.tpot_s)} of the time on {cause}; "
        f"{_REMEDIES[cause]} would raise that rate"
    )
