"""`perfcalc llm`: the memory, prefill and decode of a model on a chip."""

import math
from collections.abc import Iterable, Iterator

from perfcalc import display, units
from perfcalc.api.common import inputs
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.trust import uncalibrated
from perfcalc.api.llm import report as view
from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.batch import Limits, Point, best_batch
from perfcalc.models.llm.server import Server
from perfcalc.report.report import Report
from perfcalc.units import Quantity
from perfcalc.workloads.llm.decoder import MOST_CHIPS, Decoder
from perfcalc.workloads.llm.parts.attention import Heads
from perfcalc.workloads.llm.parts.base import Types
from perfcalc.workloads.llm.weights import Weights
from perfcalc.workloads.readers.model_config import read_decoder
from perfcalc.workloads.weight_formats import WeightFormat, parse_weight_format

Counts = int | str | Iterable[int] | None

MAX_POINTS = 2000
_MOST_TOKENS, _MOST_SEQUENCES = 2**26, 2**20
_SAME_BYTES = 0.03
_USUAL_PROMPT, _USUAL_ANSWER = 1024, 1024


def llm(
    config: FilePath,
    *,
    chip: Chips = None,
    batch: Counts = None,
    prompt: int | str | None = None,
    context: int | str | None = None,
    tp: Counts = None,
    dtype: str | None = None,
    weight_dtype: str | None = None,
    kv_dtype: str | None = None,
    memory_fraction: Quantity = 0.9,
    max_tpot: Quantity | None = None,
    max_ttft: Quantity | None = None,
    by: str | None = None,
    measure: bool = False,
) -> Report:
    """A row per chip, `tp` and batch, for a Hugging Face `config.json` or model name.

    With a limit and no `batch`, each row has the best batch within it.
    """
    decoder = read_decoder(config)
    by_op = by is not None and choose(by, ("op",), "--by") == "op"
    prompt, context = _lengths(decoder, prompt, context)
    batches, splits = _counts(batch, "--batch", _MOST_SEQUENCES), _splits(decoder, tp)
    limits = Limits(_limit(max_ttft, "--max-ttft"), _limit(max_tpot, "--max-tpot"))
    fraction = units.parse_quantity(memory_fraction, units.SHARE, "--memory-fraction")
    if fraction > 1:
        raise InputError("--memory-fraction: that is more than all of it; write it like 0.9")
    if measure and by_op:
        raise InputError("--measure: it times whole passes; drop --by")
    chosen, warnings = inputs.chips_with_dtype(
        inputs.several_chips(inputs.or_present(chip, measure)), dtype
    )
    if len(chosen) * len(splits) * len(batches) > MAX_POINTS:
        raise InputError(f"--batch: past the limit of {MAX_POINTS:,} rows; choose fewer")
    given = None if weight_dtype is None else parse_weight_format(weight_dtype)
    servers = [
        Server(each, calibration_of(each), weights, types, context, fraction)
        for each, kind in chosen
        for weights, types in [
            _stored_and_run(decoder, each, kind if dtype else None, given, kv_dtype)
        ]
    ]
    points = [
        point
        for server in servers
        for split in splits
        if split == 1 or server.chip.get("link_bandwidth") or len(servers) == 1
        for point in (
            [best_batch(server, split, prompt, limits)]
            if any(limits) and not batches
            else [Point(server, split, size, prompt) for size in batches or [1]]
        )
    ]
    if not points:
        servers[0].chip.need("link_bandwidth")
    warnings += [
        f"{server.chip.name} has no link_bandwidth, and is left out where tp is over 1."
        for server in servers
        if max(splits) > 1 and not server.chip.get("link_bandwidth")
    ]
    if len({server.types for server in servers}) > 1:
        kinds = (f"{server.chip.name} {server.types.matmul.name}" for server in servers)
        warnings.append(
            f"Each chip runs its own type: {', '.join(kinds)}. The rows have what differs."
        )
    report = view.build_report(points, limits, by_op, [*warnings, *_warnings(points)])
    if measure:
        from perfcalc.api.llm.measured import with_measurements

        return with_measurements(report, points)
    return report


def _counts(values: Counts, flag: str, maximum: int) -> list[int]:
    given = (units.parse_count(each, flag, maximum=maximum) for each in units.split_list(values))
    return list(dict.fromkeys(given))


def _limit(value: Quantity | None, flag: str) -> float | None:
    dimension = units.TIME._replace(example="30ms")
    return None if value is None else units.parse_quantity(value, dimension, flag)


def _lengths(decoder: Decoder, prompt: object, context: object) -> tuple[int, int]:
    prompt = inputs.optional_count(prompt, "--prompt", _MOST_TOKENS)
    context = inputs.optional_count(context, "--context", _MOST_TOKENS)
    if context is None:
        wanted = (prompt or _USUAL_PROMPT) + _USUAL_ANSWER
        context = max(prompt or 1, min(wanted, decoder.max_context or wanted))
    prompt = prompt or max(1, min(_USUAL_PROMPT, context // 2))
    if prompt > context:
        raise InputError(f"--context: it includes the prompt, so give {prompt:,} or more")
    return prompt, context


def _splits(decoder: Decoder, tp: Counts) -> list[int]:
    for count in (counts := _counts(tp, "--tp", MOST_CHIPS) or [1]):
        if count not in decoder.even_splits:
            found = decoder.usual(Heads)
            heads = f"{found.heads} heads and {found.kv_heads} KV heads" if found else "its heads"
            raise InputError(
                f"--tp: {count} chips cannot share {heads} evenly; choose from "
                f"{', '.join(map(str, decoder.even_splits))}"
            )
    return counts


def _stored_and_run(
    decoder: Decoder, chip: Chip, dtype: DType | None, given: WeightFormat | None, kv: str | None
) -> tuple[Weights, Types]:
    """A narrow type is for the matmuls alone: what lies between them stays in 16 bits."""
    activations, own = dtype if dtype and dtype.bits >= 16 else chip.dtype(), decoder.quantization
    matmul = dtype or activations
    if not given and matmul.bits < 16 and not (own and own.schemes):
        given = parse_weight_format(matmul)
    weights = Weights(decoder, activations, given)
    if matmul != activations and not weights.format.is_quantized:
        raise InputError(
            f"--weight-dtype: {matmul.name} matmuls need narrow weights; drop one of the two"
        )
    cached = parse_dtype(kv, "--kv-dtype") if kv is not None else own and own.kv_dtype
    types = Types(matmul, activations, cached or activations)
    if dtype or activations.bits < 16:
        return weights, types
    as_stored = frozenset(chip.dtypes)
    inputs = weights.scheme.inputs
    return weights, types._replace(
        matmul=inputs if inputs in as_stored else matmul, as_stored=as_stored
    )


def _warnings(points: list[Point]) -> Iterator[str]:
    first = points[0].server
    decoder, weights = first.weights.decoder, first.weights
    yield from (*decoder.remarks, *weights.remarks)
    if first.context > (decoder.max_context or first.context):
        yield f"The model takes {display.counted(decoder.max_context or 0, 'token')} at most."
    for point in {point.server.chip.name: point for point in points}.values():
        chip = point.server.chip
        if not any(each.is_calibrated for each in point.estimates):
            yield from uncalibrated(chip)
        yield from chip.caveats(["memory.size", "memory.bandwidth"])
    heads = [part for part in decoder.parts if isinstance(part, Heads)]
    unchecked = {
        "--tp": any(point.tp > 1 for point in points),
        "latent attention": any(part.latent_width for part in heads),
        "sparse attention": any(part.top_k or part.compression for part in heads),
        "recurrent layers": decoder.state_elements,
        "a narrow cache": first.types.kv.bits < 16,
    }
    if names := [name for name, applies in unchecked.items() if applies]:
        yield f"Times with {display.listing(names)} are unvalidated: no run has checked them."
    found = decoder.checkpoint_bytes
    if found and not weights.given and not math.isclose(found, weights.bytes, rel_tol=_SAME_BYTES):
        yield (
            f"The checkpoint's files hold {display.size(found)}, but its config gives "
            f"{display.size(weights.bytes)} in {weights.name}; check how it is stored, and pass "
            "--weight-dtype."
        )
