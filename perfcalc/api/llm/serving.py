"""`llm` for inference: which chips, splits and sizes get a row."""

from collections.abc import Iterator
from itertools import product

from perfcalc import units
from perfcalc.api.common import inputs
from perfcalc.api.llm import arguments, warnings
from perfcalc.api.llm.arguments import MOST_SEQUENCES, MOST_TOKENS, Cluster, Counts
from perfcalc.api.llm.report import build_report
from perfcalc.api.llm.rows import Goal
from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.models.llm.batch import Limits, Point, best_within
from perfcalc.models.llm.server import Server
from perfcalc.models.llm.steady import USUAL_CHUNK, Steady
from perfcalc.report.report import Report
from perfcalc.units import Quantity
from perfcalc.workloads.llm.decoder import MOST_CHIPS, Decoder
from perfcalc.workloads.llm.split import Split, splits_of
from perfcalc.workloads.weight_formats import parse_weight_format

_USUAL_PROMPT, _USUAL_ANSWER, _USUAL_MEMORY_FRACTION = 1024, 1024, 0.9
_RATE = units.Dimension(
    "rate", "20 (a second) or 600/min", {"/s": 1, "/min": 1 / 60, "/h": 1 / 3600, "/day": 1 / 86400}
)
_ROOMIER, _MOST_GPUS_A_COPY, _MOST_SEARCHES = 4, 64, 400
"""A search takes copies of up to four times the fewest cards, or of up to a node."""
_NODE_GPUS, _MOST_REQUESTS_PER_S = 8, 10**7


def serving(
    decoder: Decoder,
    cluster: Cluster,
    batch: Counts,
    weight_dtype: str | None,
    by_op: bool,
    *,
    prompt: int | str | None,
    context: int | str | None,
    generate: int | str | None,
    chunk: int | str | None,
    concurrency: Counts,
    rate: Quantity | None,
    max_tpot: Quantity | None,
    max_ttft: Quantity | None,
    kv_dtype: str | None,
    measure: bool,
) -> Report:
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
        load = {"concurrency": 1, "generate": context - prompt, "chunk": chunk}
        return Steady(server, split, 1, prompt, replicas, **load)  # type: ignore[arg-type]

    servers = list(_servers(decoder, cluster, weight_dtype, kv_dtype, context, is_steady))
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
    report = build_report(points, goal, by_op, [*cluster.warnings, *warnings.of_points(points)])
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
        prompt = prompt or (max(1, context - answer) if context else _USUAL_PROMPT)
        if context not in (None, prompt + answer):
            raise InputError("--context: it is --prompt and --generate together; give two of them")
        return prompt, prompt + answer
    if context is None:
        wanted = (prompt or _USUAL_PROMPT) + _USUAL_ANSWER
        context = max(prompt or 1, min(wanted, decoder.max_context or wanted))
    prompt = prompt or max(1, min(_USUAL_PROMPT, context // 2))
    if prompt > context:
        raise InputError(f"--context: it includes the prompt, so give {prompt:,} or more")
    return prompt, context


def _servers(
    decoder: Decoder,
    cluster: Cluster,
    stored: str | None,
    kv: str | None,
    context: int,
    steady: bool,
) -> Iterator[Server]:
    given = None if stored is None else parse_weight_format(stored)
    for chip, dtype in cluster.chips:
        weights, types = arguments.stored_and_run(decoder, chip, dtype, given, kv)
        served = arguments.as_served(weights, types, chip, kv) if steady else types
        if served.kv != types.kv:
            cluster.warnings.append(
                "The KV cache is taken to be in fp8, as is usual with narrow matmuls; pass "
                f"--kv-dtype {types.kv.name} if yours is not."
            )
        fraction = cluster.memory_fraction or _USUAL_MEMORY_FRACTION
        yield Server(chip, calibration_of(chip), weights, served, context, fraction)


def _ways(server: Server, cluster: Cluster, has_rate: bool) -> Iterator[tuple[Split, int]]:
    """Each split, with the copies of it that the cards hold."""
    for gpus in cluster.gpus or [0]:
        splits = cluster.splits or (_tried(server, gpus) if gpus or has_rate else [Split()])
        for split in arguments.filling(splits, gpus):
            if cluster.can_join(server.chip, split.gpus):
                yield split, gpus // split.gpus or 1


def _tried(server: Server, gpus: int) -> list[Split]:
    """Those that hold the model; or else the one that comes nearest."""
    decoder = server.weights.decoder
    sizes = decoder.even_splits, arguments.expert_count(decoder), len(decoder.layers)
    most = max(_NODE_GPUS, _ROOMIER * server.chips_needed(1), min(gpus, _MOST_GPUS_A_COPY))
    counts = range(1, min(gpus or most, most, MOST_CHIPS) + 1)
    counts_tried = [n for n in counts if (gpus % n == 0 if gpus else n.bit_count() == 1)]
    splits = [split for count in counts_tried for split in splits_of(count, *sizes)]
    nearest = min(splits, key=lambda split: server.bytes_per_chip(split, 1))
    return [split for split in splits if server.max_batch(split)] or [nearest]
