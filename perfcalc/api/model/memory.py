"""Where a step's memory goes, and what would free some of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from perfcalc import display
from perfcalc.api.model.runs import ModelRun
from perfcalc.dtypes import DTYPES
from perfcalc.errors import InputError
from perfcalc.models.step.advice import Advice
from perfcalc.models.totals import largest_first
from perfcalc.workloads.dry_run import Holder
from perfcalc.workloads.ops.custom import Uncounted
from perfcalc.workloads.ops.streams import Fused
from perfcalc.workloads.timeline import Place

_LEAST_SHARE = 0.02
_LOSS_CHUNKS = 16
"""A fused loss is assumed to make the logits of this share of the tokens at a time."""


class Saving(NamedTuple):
    advice: Advice
    freed_bytes: int


def held_by_module(run: ModelRun) -> dict[str | None, float]:
    """Returns the bytes at the peak, the most first. An activation counts where it was made."""
    live = [x for x in run.step.allocations if x.born <= run.peak_index < x.died]
    sharded = run.held_bytes[run.peak_index] / run.step.held_bytes[run.peak_index].clip(min=1)
    sizes = [(x.module, x.bytes * sharded[x.holder]) for x in live if x.holder != Holder.GRADIENTS]
    # A gradient is as large as its weight, wherever it was made.
    weights = [x for x in live if x.holder == Holder.WEIGHTS]
    gradient_share = run.memory.gradient_bytes / max(1, sum(x.bytes for x in weights))
    sizes += [(x.module, x.bytes * gradient_share) for x in weights]
    return {module: round(size) for module, size in largest_first(sizes).items()}


def savings(run: ModelRun) -> list[Saving]:
    """Returns the changes that would free memory, each found by trying it alone."""
    found = []
    for change, other in _changed_runs(run):
        with suppress(InputError):  # the module does not run with that change
            if (freed_bytes := run.peak_bytes - other.peak_bytes) > _LEAST_SHARE * run.peak_bytes:
                outcome = "it fits" if other.fits else f"{display.size(other.peak_bytes)} are left"
                text = f"{change}: that frees {display.size(freed_bytes)}, and {outcome}"
                advice = Advice("memory", text, run.step_s, other.step_s, Place())
                found.append(Saving(advice, freed_bytes))
    return sorted(found, key=lambda each: -each.freed_bytes)


def _changed_runs(run: ModelRun) -> Iterator[tuple[str, ModelRun]]:
    if run.mode.train:
        checkpointed = run.mode._replace(is_checkpointed=True)
        yield "Checkpoint each block", replace(run, mode=checkpointed)
    if run.step.weight_dtype.bits > 16:
        narrowed = run.mode._replace(is_narrowed=True)
        yield "Keep the weights in bf16", replace(run, mode=narrowed)
    if run.step.logits:
        yield "Fuse the last matmul with the loss", _with_fused_loss(run)


def _with_fused_loss(run: ModelRun) -> ModelRun:
    """The matmuls stay. One kernel turns each chunk of logits into its gradient, in place."""
    step, other = run.step, replace(run)

    def is_logits(elements: int) -> bool:
        return step.logits <= elements <= 1.1 * step.logits  # shifted labels drop a position

    on_logits = [
        index
        for index, call in enumerate(step.calls)
        if call.op.unit == "vector" and call.phase != "optimizer"
        if is_logits(getattr(call.op, "elements", 0))
    ]
    moved = 2 * DTYPES["bf16"].bytes_of(step.logits)
    loss = Fused(called="loss", bytes=moved, elements=step.logits, kernel="compiled_costly")
    calls = list(step.calls)
    for index in on_logits:
        calls[index] = calls[index]._replace(
            op=loss if index == on_logits[0] else Uncounted("fused")
        )
    other.step = replace(
        step,
        calls=calls,
        allocations=[
            replace(x, bytes=x.bytes // _LOSS_CHUNKS)
            if x.holder == Holder.ACTIVATIONS and is_logits(x.elements)
            else x
            for x in step.allocations
        ],
    )
    return other
