"""Writes the warnings of `llm`."""

import math
from collections.abc import Iterable, Iterator, Sequence

from perfcalc import display
from perfcalc.api.common.links import link_warnings, routes_of
from perfcalc.api.common.trust import uncalibrated
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.deployment import Deployment
from perfcalc.models.llm.training import TrainingRun
from perfcalc.models.step.costs import Cost
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.feed_forward import Experts

_SAME_BYTES = 0.03


def of_the_model(decoder: Decoder, length: int) -> Iterator[str]:
    yield from decoder.remarks
    if length > (decoder.max_context or length):
        yield f"The model takes {display.counted(decoder.max_context or 0, 'token')} at most."


def of_the_chips(runs: Iterable[tuple[Chip, Sequence[Cost]]]) -> Iterator[str]:
    chips, own = dict[str, Chip](), dict[str, list[Cost]]()
    for chip, costs in runs:
        chips[chip.name] = chip
        own.setdefault(chip.name, []).extend(costs)
    known = {name for name in own if any(c.each and c.each.is_calibrated for c in own[name])}
    yield from uncalibrated(*(chip for name, chip in chips.items() if name not in known))
    holders = dict[str, list[str]]()
    for name, chip in chips.items():
        texts = chip.caveats(["memory.size", "memory.bandwidth"])
        for text in (*texts, *link_warnings(chip, (cost.call for cost in own[name] if cost.call))):
            # Those that start with the chip's name are shared by the chips that they hold for.
            holders.setdefault(text.removeprefix(f"{name}:"), []).extend(
                [name] * text.startswith(f"{name}:")
            )
    for text, names in holders.items():
        yield f"{display.listing(names)}:{text}" if names else text


def unvalidated(unchecked: dict[str, object]) -> Iterator[str]:
    if names := [name for name, applies in unchecked.items() if applies]:
        yield f"Times with {display.listing(names)} are unvalidated: no run has checked them."


def crosses_nodes(chip: Chip, costs: Iterable[Cost]) -> bool:
    return any(way.nodes > 1 for way in routes_of(chip, (c.call for c in costs if c.call)))


def of_runs(runs: list[TrainingRun]) -> Iterator[str]:
    micro, weights = runs[0].micro, runs[0].micro.weights
    decoder = weights.decoder
    yield from of_the_model(decoder, max(run.micro.step.sequences[0].length for run in runs))
    yield from weights.remarks
    yield from of_the_chips((run.chip, run.costs) for run in runs)
    yield from unvalidated(
        {
            "--tp in training": any(run.split.tp > 1 for run in runs),
            "pipelines": any(run.split.pp > 1 for run in runs),
            "experts in training": decoder.usual(Experts),
            "recurrent layers": decoder.state_elements,
            "--lora": micro.lora_rank,
        }
    )


def of_points(points: list[Point]) -> Iterator[str]:
    first = points[0].server
    decoder, weights = first.weights.decoder, first.weights
    yield from (*of_the_model(decoder, max(p.longest for p in points)), *weights.remarks)
    pools = [p.pool if isinstance(p, Deployment) else None for p in points]
    prefillers = ((x.engine.server if x else p.server) for p, x in zip(points, pools, strict=True))
    yield from of_the_chips(
        run
        for point, prefiller in zip(points, prefillers, strict=True)
        for run in ((prefiller.chip, point.prefill), (point.server.chip, point.decode))
    )
    kinds = dict.fromkeys(f"{p.server.chip.name} {p.server.types.matmul.name}" for p in points)
    is_swept = len(kinds) > len({point.server.chip.name for point in points})
    if len({point.server.types[:3] for point in points}) > 1 and not is_swept:
        yield f"Each chip runs its own type: {', '.join(kinds)}. The rows have what differs."
    heads = [part for part in decoder.parts if isinstance(part, Heads)]
    is_bare = not isinstance(points[0], Deployment)
    yield from unvalidated(
        {
            "--tp": is_bare and any(point.split.tp > 1 for point in points),
            "pipelines": any(point.split.pp > (1 if is_bare else 2) for point in points),
            "data-parallel attention": is_bare and any(p.split.groups > 1 for p in points),
            "a cached prefix": first.prefix,
            "speculative decoding": first.draft,
            "a prefill pool": any(pools),
            "several nodes": any(crosses_nodes(p.server.chip, p.decode) for p in points),
            "latent attention": is_bare and any(part.latent_width for part in heads),
            "sparse attention": any(part.top_k or part.compression for part in heads),
            "recurrent layers": decoder.state_elements,
            "a narrow cache": is_bare and first.types.kv.bits < 16,
        }
    )
    found = decoder.checkpoint_bytes
    if found and not weights.given and not math.isclose(found, weights.bytes, rel_tol=_SAME_BYTES):
        yield (
            f"The checkpoint's files hold {display.size(found)}, but its config gives "
            f"{display.size(weights.bytes)} in {weights.name}; check how it is stored, and pass "
            "--weight-dtype."
        )
