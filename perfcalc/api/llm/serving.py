"""Chooses the rows of `llm` for inference: their chips, splits, lengths and loads."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from perfcalc.api.common import inputs
from perfcalc.api.common.device_checks import progress_printer
from perfcalc.api.llm import arguments, warnings
from perfcalc.api.llm.against import BenchmarkScaling, compare_with
from perfcalc.api.llm.arguments import MOST_SEQUENCES, Cluster, Counts
from perfcalc.api.llm.fleet import Fleet
from perfcalc.api.llm.options import ServingOptions
from perfcalc.api.llm.report import build_report
from perfcalc.api.llm.rows import Answer, Goal
from perfcalc.errors import InputError
from perfcalc.models.llm.batch import Point
from perfcalc.models.llm.deployment import ServerPlan
from perfcalc.models.llm.engine import MOST_REPLAYED
from perfcalc.models.llm.search import best_batch, fewest_copies, fullest_servers
from perfcalc.report.report import Report
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.traffic import Request, RequestMix
from perfcalc.workloads.readers.requests import read_requests

_MOST_SEARCHES, _SERVERS_A_LINE = 600, 20
_MOST_PLAYED_IN_FULL, _BEST_PLAYED_IN_FULL, _DOUBTFUL = 50, 3, 1.2


def serving(decoder: Decoder, cluster: Cluster, batch: Counts, options: ServingOptions) -> Report:
    batches = arguments.counts(batch, "--batch", MOST_SEQUENCES)
    if batches or options.measure:
        reason = f"it is for a server, and {'--batch' if batches else '--measure'} for a lone batch"
        inputs.refuse_unused(f"{reason}; drop one of the two", **options.for_a_server)
    asked = (*options.for_a_server.values(), options.generate)
    is_asked = any(each is not None for each in asked) or cluster.gpus or cluster.prices
    is_served = bool(is_asked) and not (batches or options.measure)
    fleet = Fleet(decoder, cluster, options, is_served)
    answers, goal = _servers(fleet, options) if is_served else _batches(fleet, batches, options)
    if not answers:
        cluster.chips[0][0].need("link_bandwidth", "--link-bandwidth")
    points = [answer.point for answer in answers]
    report = build_report(
        answers, goal, cluster.by_op, [*cluster.warnings, *warnings.of_points(points)]
    )
    if options.measure:
        from perfcalc.api.llm.measured import with_measurements

        return with_measurements(report, points)
    return report


def _batches(fleet: Fleet, sizes: list[int], options: ServingOptions) -> tuple[list[Answer], Goal]:
    cluster, limits = fleet.cluster, fleet.limits
    ways = [
        Point(server, split, 1, prompt, replicas)
        for prompt, answer in options.lengths(fleet.decoder)
        for server in (fleet.server(*chip, prompt + answer) for chip in cluster.chips)
        for split, replicas in fleet.ways(server)
    ]
    arguments.check_size(len(ways), len(sizes) or 1, flag="--batch")
    if limits and not sizes:
        points = [best_batch(way, limits) for way in ways]
    else:
        points = [way.resized(size) for way, size in product(ways, sizes or [1])]
    is_ranked = bool(cluster.gpus or cluster.prices)
    goal = Goal(limits, cluster.prices, is_ranked=is_ranked, is_shortlisted=not cluster.splits)
    return list(map(Answer, points)), goal


def _servers(fleet: Fleet, options: ServingOptions) -> tuple[list[Answer], Goal]:
    cluster, rate = fleet.cluster, options.requests_per_s()
    sizes = arguments.counts(options.concurrency, "--concurrency", MOST_SEQUENCES)
    against = (
        BenchmarkScaling() if options.against is None else compare_with(options.against, fleet)
    )
    mixes = _mixes(fleet, options, against)
    if sizes and mixes[0].requests_per_s:
        cluster.warnings.append("With --concurrency, the requests' arrival times are not used.")
    elif not sizes:
        rate = rate or mixes[0].requests_per_s
    if against.run and not (sizes or rate or fleet.limits):
        sizes, rate = [against.run.clients] * bool(against.run.clients), against.run.requests_per_s
    # With only the load of a measured run, the other rows keep its cards.
    is_sized = bool(rate) and not (sizes or cluster.gpus or (against.run and not options.rate))
    ways = [
        (against.scaled(fleet.plan(server, dtype, split, mix, against.step_factor)), replicas)
        for mix in mixes
        for chip, dtype in cluster.chips
        for server in [fleet.server(chip, dtype, mix.context)]
        for split, replicas in fleet.ways(server, is_sized)
    ]
    arguments.check_size(len(ways), len(sizes) or 1, flag="--concurrency")
    if len(ways) > _MOST_SEARCHES:
        raise InputError(f"--gpus: past the limit of {_MOST_SEARCHES} searches; choose fewer")
    if sizes:
        points = [plan.with_clients(n, copies) for plan, copies in _in_turn(ways) for n in sizes]
        answers = [Answer(point, point.grown_for(rate) if rate else None) for point in points]
    elif rate:
        answers = _all_at_rate(ways, rate, is_sized)
    else:
        answers = list(map(Answer, fullest_servers(_in_turn(ways), len(ways) > _SERVERS_A_LINE)))
    is_search = not (sizes or against.run) and len(ways) > len(mixes)
    is_ranked = bool(rate or cluster.gpus or cluster.prices) or is_search
    goal = Goal(fleet.limits, cluster.prices, rate, is_ranked, is_sized, not cluster.splits)
    return against.beside(answers), goal


def _in_turn(ways: list[tuple[ServerPlan, int]]) -> Iterator[tuple[ServerPlan, int]]:
    progress = progress_printer(quiet=len(ways) <= _SERVERS_A_LINE)
    for index, (plan, replicas) in enumerate(ways):
        if index % _SERVERS_A_LINE == 0:
            progress(plan.engine.server.chip.name, f"server {index + 1} of {len(ways)}")
        yield plan, replicas


def _all_at_rate(ways: list[tuple[ServerPlan, int]], rate: float, is_sized: bool) -> list[Answer]:
    """A wide search plays each split briefly, and then each chip's best in full."""
    is_wide, answers = len(ways) > _MOST_PLAYED_IN_FULL, list[Answer]()
    rivals = defaultdict[object, list[int]](list)
    for at, (plan, copies) in enumerate(_in_turn(ways)):
        engine = plan.engine
        own = plan._replace(engine=replace(engine, is_rough=True)) if is_wide else plan
        # A rough capacity is low, so it cannot say whether a load just past it is too much.
        if is_wide and not is_sized and 1 <= rate / copies / own.engine.capacity_per_s < _DOUBTFUL:
            own = plan
        answers.append(_at_rate(own, rate, None if is_sized else copies))
        rivals[engine.server, engine.mix, is_sized or copies * engine.split.gpus].append(at)

    def cards(at: int) -> tuple[float, float]:
        point, enough = answers[at][:2]
        return enough.all_gpus if enough else math.inf, point.tpot_s

    def place(at: int) -> tuple[float, ...]:
        """Among servers that miss the limits, the one that comes nearest ranks first."""
        point, limits = answers[at].point, ways[at][0].limits
        return 0 if point.meets(limits) else max(1, point.excess(limits)), *cards(at)

    def leaders(group: list[int]) -> set[int]:
        return {*sorted(group, key=place)[:_BEST_PLAYED_IN_FULL], min(group, key=cards)}

    rough = set(range(len(ways)) if is_wide else ())
    for group in rivals.values():
        while best := rough & leaders(group):
            rough -= best
            for at in best:
                plan, copies = ways[at]
                answers[at] = _at_rate(plan, rate, None if is_sized else copies)
    return answers


def _at_rate(plan: ServerPlan, rate: float, replicas: int | None) -> Answer:
    """Serves a rate, on as many copies as it needs if none are given, or else a lone request."""
    enough = fewest_copies(plan, rate)
    point = plan.at_rate(rate, replicas) if replicas else enough or plan.with_clients(1)
    is_enough = enough and point.gpus < enough.gpus and point.meets(plan.limits)
    return Answer(point, point if is_enough else enough)


def _mixes(fleet: Fleet, options: ServingOptions, against: BenchmarkScaling) -> list[RequestMix]:
    if options.requests is not None:
        lengths = {name: getattr(options, name) for name in ("prompt", "generate", "context")}
        inputs.refuse_unused("--requests gives the lengths; drop one of the two", **lengths)
        mix, remarks = read_requests(options.requests)
        fleet.cluster.warnings.extend(remarks)
        if mix.requests_per_s and len(mix.requests) > MOST_REPLAYED:
            fleet.cluster.warnings.append(
                f"A copy replays only its first {MOST_REPLAYED:,} requests."
            )
        return [mix]
    if against.run and options.context is None:
        prompt, answer = (
            options.prompt or against.run.prompt,
            options.generate or against.run.generate,
        )
        options = options._replace(prompt=prompt, generate=answer)
    pairs = options.lengths(fleet.decoder)
    if full := next((prompt for prompt, answer in pairs if not answer), None):
        raise InputError(
            f"--prompt: it fills the context of {full:,}, and leaves no room for an answer; "
            "shorten it, or pass --generate"
        )
    return [RequestMix((Request(*pair),)) for pair in pairs]
