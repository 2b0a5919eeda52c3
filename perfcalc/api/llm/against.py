"""`llm --against` plays a saved benchmark's load, and scales the other rows by our error on it."""

from dataclasses import replace
from statistics import geometric_mean
from typing import NamedTuple

from perfcalc import display
from perfcalc.api.llm.fleet import Fleet
from perfcalc.api.llm.rows import Answer, labels_of, place_of
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.models.llm.deployment import Deployment, ServerPlan
from perfcalc.workloads.llm.split import Split
from perfcalc.workloads.llm.traffic import Request, RequestMix
from perfcalc.workloads.readers.server_benchmark import ServerBenchmark, read_benchmarks

_MATCHING_ROUNDS, _SUSPECT_FACTOR = 4, 2


class BenchmarkScaling(NamedTuple):
    """Scales estimates to match a user's benchmark runs, or leaves them if there are none."""

    measured: tuple[Answer, ...] = ()
    step_factor: float = 1
    ttft_factor: float = 1

    @property
    def run(self) -> ServerBenchmark | None:
        """The last run gives the load and the lengths that no flag gives."""
        return self.measured[-1].measured if self.measured else None

    def scaled(self, plan: ServerPlan) -> ServerPlan:
        return plan._replace(ttft_factor=self.ttft_factor)

    def beside(self, answers: list[Answer]) -> list[Answer]:
        """Puts the measured runs first, in place of any rows that only repeat them."""
        known = [_identity(answer) for answer in self.measured]
        others = (answer for answer in answers if _identity(answer) not in known)
        return [*self.measured, *(x._replace(is_scaled=bool(self.measured)) for x in others)]


def _identity(answer: Answer) -> object:
    point = answer.point
    assert isinstance(point, Deployment)
    load = point.requests_per_s if point.is_open else point.concurrency
    kinds = point.server.chip.name, point.server.types, point.split, point.replicas
    return *kinds, point.prompt, point.generate, load


def compare_with(path: FilePath, fleet: Fleet) -> BenchmarkScaling:
    """The runs are taken to be of the first chip, type, split and number of cards."""
    runs, cluster = read_benchmarks(path), fleet.cluster
    (chip, dtype), split = cluster.chips[0], cluster.splits[0] if cluster.splits else Split()
    gpus = cluster.gpus[0] if cluster.gpus else split.gpus
    if gpus % split.gpus or (gpus > 1 and not cluster.splits):
        raise InputError("--against: name the split that was measured first, with --tp")
    replicas = gpus // split.gpus
    cluster.can_join(chip, split.gpus)

    def played(run: ServerBenchmark, factor: float) -> Deployment:
        mix = RequestMix((Request(run.prompt, run.generate),))
        plan = fleet.plan(fleet.server(chip, dtype, mix.context), dtype, split, mix, factor)
        if not plan.engine.fits:
            raise InputError(
                f"--against: the model does not fit {split.gpus} of {chip.name}; give the --tp "
                "and the types that were measured"
            )
        if run.requests_per_s:
            return plan.at_rate(run.requests_per_s, replicas)
        plan = plan._replace(engine=replace(plan.engine, rounds=run.completed / run.clients))
        return plan.with_clients(run.clients, replicas)

    factor, points = 1.0, [played(run, 1) for run in runs]
    measured = tuple(Answer(point, measured=run) for point, run in zip(points, runs, strict=True))
    # At a given rate, slower steps make a larger batch, so the TPOT grows faster than they do.
    power = 0.6 if any(run.requests_per_s for run in runs) else 1
    for _ in range(_MATCHING_ROUNDS if power < 1 else 1):
        ratios = (run.tpot_s / point.tpot_s for run, point in zip(runs, points, strict=True))
        factor *= geometric_mean(ratios) ** power
        points = [played(run, factor) for run in runs]
    if not 1 / _SUSPECT_FACTOR < factor < _SUSPECT_FACTOR:
        cluster.warnings.append(
            f"The measured steps take {display.times(factor)} ours; check that the run was of "
            f"this model and these types, on {place_of(labels_of(points[0]))}."
        )
    ratios = (run.ttft_s / point.ttft_s for run, point in zip(runs, points, strict=True))
    return BenchmarkScaling(measured, factor, geometric_mean(ratios))
