"""One chip, split and batch of `llm`, and the search for the best batch."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from perfcalc.models.library.serving import Cost, Server
from perfcalc.report.columns import Row
from perfcalc.workloads.passes import experts_read

_LARGEST_SEARCHED = 2**16


class Limits(NamedTuple):
    ttft_s: float | None
    tpot_s: float | None


@dataclass(frozen=True)
class Point:
    server: Server
    tp: int
    batch: int
    prompt: int

    @cached_property
    def prefill(self) -> list[Cost]:
        return self.server.prefill(self.tp, self.batch, self.prompt)

    @cached_property
    def decode(self) -> list[Cost]:
        return self.server.decode(self.tp, self.batch)

    @property
    def ttft_s(self) -> float:
        return sum(cost.estimate_s for cost in self.prefill)

    @property
    def tpot_s(self) -> float:
        return sum(cost.estimate_s for cost in self.decode)

    @property
    def fits(self) -> bool:
        return self.batch <= self.server.max_batch(self.tp)

    def meets(self, limits: Limits) -> bool:
        return (
            self.fits
            and not (limits.tpot_s and self.tpot_s > limits.tpot_s)
            and not (limits.ttft_s and self.ttft_s > limits.ttft_s)
        )

    @property
    def labels(self) -> Row:
        return {"chip": self.server.chip.name, "tp": self.tp, "batch": self.batch}

    def row(self, limits: Limits) -> Row:
        server, batch, decoder = self.server, self.batch, self.server.weights.decoder
        unwindowed = server.types.kv.bytes_of(decoder.kv_elements_per_token * server.context)
        tpot_bound_s = sum(cost.bound_s for cost in self.decode)
        return {
            **self.labels,
            "dtype": server.types.matmul.name,
            "weight_bytes": server.weights.bytes,
            "fits": self.fits,
            "max_batch": server.max_batch(self.tp),
            "min_tp": server.min_tp(batch),
            "chips_needed": server.chips_needed(batch),
            "kv_bytes": batch * server.sequence_bytes,
            "kv_unwindowed_bytes": batch * unwindowed,
            "bytes_per_chip": server.bytes_per_chip(self.tp, batch),
            "experts_read": experts_read(decoder, batch),
            "ttft_s": self.ttft_s,
            "ttft_bound_s": sum(cost.bound_s for cost in self.prefill),
            "tpot_s": self.tpot_s,
            "tpot_bound_s": tpot_bound_s,
            "tokens_per_s": batch / self.tpot_s,
            "bound_tokens_per_s": batch / tpot_bound_s,
            "tokens_per_s_per_chip": batch / self.tpot_s / self.tp,
            "prompt_tokens_per_s_per_chip": batch * self.prompt / self.ttft_s / self.tp,
            "meets_limits": self.meets(limits) if any(limits) else None,
        }

    def op_rows(self) -> list[Row]:
        return [
            {
                **self.labels,
                "phase": phase,
                "name": cost.name,
                "op": cost.call.op.name if cost.call else None,
                "shape": cost.call.op.shape if cost.call else None,
                "calls": cost.calls,
                "flops": cost.calls * cost.call.flops if cost.call else None,
                "bytes": cost.calls * cost.call.kept_bytes if cost.call else None,
                "estimate_s": cost.estimate_s,
                "bound_s": cost.bound_s,
                "share": cost.estimate_s / total_s,
                "limit": cost.limit,
            }
            for phase, costs, total_s in (
                ("prefill", self.prefill, self.ttft_s),
                ("decode", self.decode, self.tpot_s),
            )
            for cost in costs
        ]


def best_batch(server: Server, tp: int, prompt: int, limits: Limits) -> Point:
    """The most tokens a second within the limits; a batch of one if none keeps them."""
    at = cache(lambda batch: Point(server, tp, batch, prompt))
    sizes = range(1, min(server.max_batch(tp), _LARGEST_SEARCHED) + 1)
    largest = bisect_left(sizes, True, key=lambda batch: not at(batch).meets(limits))
    # One more sequence can start another tile or wave, so a rounder batch may do better.
    nearby = {*range(largest - 3, largest + 1), *(largest // n * n for n in (8, 16, 32, 64, 128))}
    allowed = (at(batch) for batch in sorted(nearby) if batch > 0 and at(batch).meets(limits))
    return max(allowed, key=lambda point: point.batch / point.tpot_s, default=at(1))
