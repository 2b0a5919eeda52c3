"""A module's step at one choice of sizes, on one chip."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from perfcalc.errors import InputError
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.step import advice as advisor
from perfcalc.models.step.advice import Advice
from perfcalc.models.step.capacity import USABLE_SHARE, largest_batch
from perfcalc.models.step.costs import Cost, Pricer
from perfcalc.models.step.host import Host
from perfcalc.workloads.readers.module import DryRun, dry_run
from perfcalc.workloads.readers.module.builder import Builder
from perfcalc.workloads.readers.module.step import Mode


class DryRuns:
    """Each size is run once, however many chips and searches ask for it."""

    def __init__(self, mode: Mode) -> None:
        self.mode, self._known = mode, dict[object, DryRun]()

    def of(self, builder: Builder) -> DryRun:
        if (key := (builder.all_sizes, builder.resized_to)) not in self._known:
            self._known[key] = dry_run(builder.build, self.mode)
        return self._known[key]


@dataclass
class ModelRun:
    builder: Builder
    pricer: Pricer
    dry_runs: DryRuns
    sustained: bool

    @property
    def chip(self) -> Chip:
        return self.pricer.chip

    @property
    def step(self) -> DryRun:
        return self.dry_runs.of(self.builder)

    @cached_property
    def costs(self) -> list[Cost]:
        return self.pricer.costs(self.step.calls, sustained=self.sustained)

    @cached_property
    def estimate_s(self) -> float:
        return sum(cost.estimate_s for cost in self.costs)

    @property
    def host(self) -> Host:
        return Host.of(self.step.calls, self.estimate_s)

    @property
    def batch(self) -> int | None:
        key = self.builder.batch_key
        return self.builder.sizes[key] if key else self.step.leading_size

    @property
    def room_bytes(self) -> float:
        return float(USABLE_SHARE * self.chip.get("memory.size", 0))

    @property
    def fits(self) -> bool | None:
        return max(self.step.held_bytes) <= self.room_bytes if self.room_bytes else None

    @cached_property
    def max_batch(self) -> int | None:
        if self.room_bytes and self.step.weight_bytes > self.room_bytes:
            return 0

        def held_at(batch: int) -> list[int]:
            builder = self.builder if batch == self.batch else self.builder.with_batch(batch)
            return self.dry_runs.of(builder).held_bytes

        if self.room_bytes and self.batch:
            with suppress(InputError):  # the module takes no other batch
                return largest_batch(held_at, self.batch, self.room_bytes)
        return None

    @property
    def wall_s(self) -> float:
        return max(self.host)

    @cached_property
    def advice(self) -> list[Advice]:
        found, gap_s = (
            list(advisor.on_ops(self.costs, self.pricer)),
            self.pricer.gpu(self.chip.dtype()).launch_s,
        )
        graphed_s, place = (
            self.estimate_s + len(self.costs) * gap_s,
            advisor.commonest_place(self.costs),
        )
        found.append(advisor.graph_advice(self.wall_s, graphed_s, place))
        return advisor.worth_giving(found, self.wall_s)


def predicted_runs(
    builders: Sequence[Builder], chips: Sequence[Chip], mode: Mode, sustained: bool = False
) -> list[ModelRun]:
    pricers, dry_runs = [Pricer(calibration_of(chip)) for chip in chips], DryRuns(mode)
    runs = [
        ModelRun(builder, pricer, dry_runs, sustained) for builder in builders for pricer in pricers
    ]
    if idle := next((run for run in runs if not run.estimate_s), None):
        raise InputError(f"{idle.builder.name}: its step runs no op that perfcalc can count")
    return runs
