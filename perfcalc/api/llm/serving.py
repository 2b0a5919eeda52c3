"""`llm` for inference: which chips, splits and sizes get a row."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from perfcalc import units
from perfcalc.api.common import inputs
from perfcalc.api.llm import arguments, warnings
from perfcalc.api.llm.arguments import MOST_SEQUENCES, MOST_TOKENS, Cluster, Counts
from perfcalc.api.llm.report import build_report
from perfcalc.api.llm.rows import Goal
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.models.llm.batch import Limits, Point
from perfcalc.models.llm.search import best_within, candidate_splits
from perfcalc.models.llm.server import Server, as_served
from perfcalc.models.llm.steady import USUAL_CHUNK, Steady
from perfcalc.models.step.costs import Pricer
from perfcalc.report.report import Report
from perfcalc.units import Quantity
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.passes import USUAL_PROMPT, usual_lengths
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.weights import stored_and_run

_USUAL_MEMORY_FRACTION, _MOST_SEARCHES, _MOST_REQUESTS_PER_S = 0.9, 400, 10**7
_RATE = units.Dimension(
    "rate", "20 (a second) or 600/min", {"/s": 1, "/min": 1 / 60, "/h": 1 / 3600, "/day": 1 / 86400}
)


class ServingOptions(NamedTuple):
    """The flags that only serving takes, as they were given."""

    prompt: int | str | None
    context: int | str | None
    generate: int | str | None
    chunk: int | str | None
    concurrency: Counts
    rate: Quantity | None
    max_tpot: Quantity | None
    max_ttft: Quantity | None
    kv_dtype: str | None
    measure: bool


def serving(decoder: Decoder, cluster: Cluster, batch: Counts, options: ServingOptions) -> Report:
    prompt, context, generate, chunk, concurrency, rate, max_tpot, max_ttft, kv, measure = options
    sizes, flag = arguments.counts(batch, "--batch", MOST_SEQUENCES), "--batch"
    for_a_server = {"concurrency": concurrency, "rate": rate, "chunk": chunk}
    if sizes or measure:
        reason = f"it is for a server, and {flag if sizes else '--measure'} for a lone batch"
        inputs.refuse_unused(f"{reason}; drop one of the two", **for_a_server)
    is_asked = any(each is not None for each in (*for_a_server.values(), generate))
    if is_steady := not (sizes or measure) and bool(is_asked or cluster.gpus or cluster.prices):
        sizes = arguments.counts(concurrency, flag := "--concurrency", MOST_SEQUENCES)
    prompt, context = _lengths(decoder, prompt, context, generate)
    if is_steady and prompt == context:
        raise InputError(
            f"--prompt: it fills the context of {context:,}, and leaves no room for an answer; "
            "shorten it, or pass --generate"
        )
    limits = Limits(_limit(max_ttft, "--max-ttft"), _limit(max_tpot, "--max-tpot"))
    rate = None if rate is None else units.parse_quantity(rate, _RATE, "--rate")
    if rate and rate > _MOST_REQUESTS_PER_S:
        raise InputError(f"--rate: past the limit of {_MOST_REQUESTS_PER_S:,} requests a second")
    chunk = inputs.optional_count(chunk, "--chunk", MOST_TOKENS) or USUAL_CHUNK
    is_sized = bool(rate) and not (sizes or cluster.gpus)
    goal = Goal(
        limits, cluster.prices, rate, bool(rate or cluster.gpus or cluster.prices), is_sized
    )

    def like(server: Server, split: Split, replicas: int) -> Point:
        if not is_steady:
            return Point(server, split, 1, prompt, replicas)
        answer = context - prompt
        return Steady(
            server, split, 1, prompt, replicas, concurrency=1, generate=answer, chunk=chunk
        )

    servers = list(_servers(decoder, cluster, kv, context, is_steady))
    ways = [like(s, *way) for s in servers for way in _ways(s, cluster, bool(rate))]
    if not ways:
        servers[0].chip.need("link_bandwidth", "--link-bandwidth")
    arguments.check_size(len(ways), len(sizes) or 1, flag=flag)
    if not sizes and (is_steady or any(limits)):
        if is_steady and len(ways) > _MOST_SEARCHES:
            raise InputError(f"--gpus: past the limit of {_MOST_SEARCHES} searches; choose fewer")
        points = [best_within(way, limits) for way in ways]
    else:
        points = [way.resized(size) for way, size in product(ways, sizes or [1])]
    if rate and is_sized:
        points = [point.for_load(rate) for point in points if isinstance(point, Steady)]
    report = build_report(
        points, goal, cluster.by_op, [*cluster.warnings, *warnings.of_points(points)]
    )
    if measure:
        from perfcalc.api.llm.measured import with_measurements

        return with_measurements(report, points)
    return report


def _limit(value: Quantity | None, flag: str) -> float | None:
    dimension = units.TIME._replace(example="30ms")
    return None if value is None else units.parse_quantity(value, dimension, flag)


def _lengths(decoder: Decoder, prompt: object, context: object, answer: object) -> tuple[int, int]:
    prompt = inputs.optional_count(prompt, "--prompt", MOST_TOKENS)
    context = inputs.optional_count(context, "--context", MOST_TOKENS)
    if answer := inputs.optional_count(answer, "--generate", MOST_TOKENS):
        prompt = prompt or (max(1, context - answer) if context else USUAL_PROMPT)
        if context not in (None, prompt + answer):
            raise InputError("--context: it is --prompt and --generate together; give two of them")
        return prompt, prompt + answer
    prompt, context = usual_lengths(decoder, prompt, context)
    if prompt > context:
        raise InputError(f"--context: it includes the prompt, so give {prompt:,} or more")
    return prompt, context


def _servers(
    decoder: Decoder, cluster: Cluster, kv_dtype: str | None, context: int, steady: bool
) -> Iterator[Server]:
    kv = None if kv_dtype is None else parse_dtype(kv_dtype, "--kv-dtype")
    for chip, dtype in cluster.chips:
        weights, types = stored_and_run(
            decoder, chip.dtype(), chip.dtypes, dtype, cluster.stored, kv
        )
        served = as_served(weights, types, chip, kv) if steady else types
        if served.kv != types.kv:
            cluster.warnings.append(
                "The KV cache is taken to be in fp8, as is usual with narrow matmuls; pass "
                f"--kv-dtype {types.kv.name} if yours is not."
            )
        fraction = cluster.memory_fraction or _USUAL_MEMORY_FRACTION
        yield Server(Pricer(calibration_of(chip)), weights, served, context, fraction)


def _ways(server: Server, cluster: Cluster, has_rate: bool) -> Iterator[tuple[Split, int]]:
    """Each split, with the copies of it that the cards hold."""
    for gpus in cluster.gpus or [0]:
        splits = cluster.splits or (
            candidate_splits(server, gpus) if gpus or has_rate else [Split()]
        )
        for split in arguments.filling(splits, gpus):
            if cluster.can_join(server.chip, split.gpus):
                yield split, gpus // split.gpus or 1
