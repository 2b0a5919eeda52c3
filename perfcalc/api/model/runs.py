"""A module's step at one choice of sizes, on one chip or on several."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perfcalc.api.common.device_checks import progress_printer
from perfcalc.errors import InputError
from perfcalc.hardware import fitted
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.llm.costs import pass_costs
from perfcalc.models.llm.sharding import Sharding, exposed_share
from perfcalc.models.llm.training import Memory
from perfcalc.models.step import advice as advisor
from perfcalc.models.step.advice import Advice
from perfcalc.models.step.capacity import USABLE_SHARE, largest_batch
from perfcalc.models.step.costs import Cost, Pricer, total_s
from perfcalc.models.step.host import HOST_DOUBT, IN_A_GRAPH, HostWork
from perfcalc.workloads.dry_run import DryRun, Holder
from perfcalc.workloads.ops.custom import Streaming
from perfcalc.workloads.readers.module import dry_run
from perfcalc.workloads.readers.module.builder import ModuleBuilder
from perfcalc.workloads.readers.module.errors import FailedRunError
from perfcalc.workloads.readers.module.step import Mode
from perfcalc.workloads.workload import OpCall


class DataParallel(NamedTuple):
    gpus: int = 1
    zero: int = 0


class DryRuns:
    """Each size is run once, however many chips and searches ask for it."""

    def __init__(self) -> None:
        self._known = dict[object, DryRun]()

    def of(self, builder: ModuleBuilder, mode: Mode) -> DryRun:
        if (key := (builder.all_sizes, builder.resized_to, mode)) not in self._known:
            label, say = f"{builder.name} {builder.all_sizes}".strip(), progress_printer()
            try:
                self._known[key] = dry_run(
                    builder.build, mode, lambda n: say(label, f"{n:,} ops so far")
                )
            except FailedRunError as error:
                if builder.has_made_up_inputs:
                    raise InputError(
                        f"{builder.name}: the inputs that perfcalc made up may not suit it "
                        f"({error}); write a function that returns the model and its inputs"
                    ) from error
                raise
        return self._known[key]


@dataclass
class ModelRun:
    builder: ModuleBuilder
    mode: Mode
    pricer: Pricer
    parallel: DataParallel
    dry_runs: DryRuns
    sustained: bool

    @property
    def chip(self) -> Chip:
        return self.pricer.chip

    @cached_property
    def step(self) -> DryRun:
        return self.dry_runs.of(self.builder, self.mode)

    @property
    def batch(self) -> int | None:
        key = self.builder.batch_key
        return self.builder.sizes[key] if key else self.step.leading_size

    @property
    def is_compiled(self) -> bool:
        return any(each.is_compiled for each in self.step.dispatches)

    @cached_property
    def sharding(self) -> Sharding:
        step, weight_bytes = self.step, int(self.step.held_bytes[0, Holder.WEIGHTS])
        sizes = weight_bytes, step.trained_bytes, step.trained_bytes
        return Sharding(*sizes, step.weight_dtype, step.blocks, *self.parallel)

    @cached_property
    def costs(self) -> list[Cost]:
        """The costs of the step's own kernels, without the collectives that run beside them."""
        share = self.sharding.share(1)
        calls = [_part_of(c, share) if c.phase == "optimizer" else c for c in self.step.calls]
        return self.pricer.costs(calls, sustained=self.sustained)

    @cached_property
    def estimate_s(self) -> float:
        return total_s(self.costs)

    @cached_property
    def exchanges(self) -> list[Cost]:
        """Each call of a collective has an entry, and its whole time, as if nothing hid it."""
        calls = [
            call._replace(calls=1, phase="communication")
            for call in self.sharding.exchanges(self.chip)
            for _ in range(call.calls)
        ]
        return pass_costs(self.pricer, calls)

    @cached_property
    def exposed_communication_s(self) -> float:
        if not (sync_s := total_s(self.exchanges)):
            return 0
        forward_s, backward_s = (
            total_s(cost for cost in self.costs if cost.call and cost.call.phase == phase)
            for phase in ("forward", "backward")
        )
        times_s = sync_s, forward_s + backward_s, backward_s
        return sync_s * exposed_share(*times_s, self.parallel.zero, fitted.training())

    @cached_property
    def host(self) -> HostWork:
        return HostWork.of(self.step)

    @property
    def host_cost(self) -> fitted.HostCost:
        return IN_A_GRAPH if self.mode.cuda_graph else fitted.host_cost()

    @property
    def host_s(self) -> float:
        return self.host.host_s(self.host_cost)

    def clock_s(self, kernels_s: Sequence[float], host_factor: float = 1) -> float:
        """Returns the step's time on the clock, if its kernels took these times."""
        cost = fitted.HostCost(*(host_factor * each for each in self.host_cost))
        host = (
            self.host._replace(waits=[False] * len(kernels_s))
            if self.mode.cuda_graph
            else self.host
        )
        return host.step_s(cost, kernels_s) + self.exposed_communication_s

    @cached_property
    def step_s(self) -> float:
        return self.clock_s([cost.estimate_s for cost in self.costs])

    @property
    def step_range_s(self) -> tuple[float, float]:
        lows_s, highs_s = zip(*(cost.range_s for cost in self.costs), strict=True)
        return self.clock_s(lows_s, 1 / HOST_DOUBT), self.clock_s(highs_s, HOST_DOUBT)

    @cached_property
    def held_bytes(self) -> NDArray[np.int64]:
        """A card's bytes as each op ends: a row for each of `step.calls`, a column for a Holder."""
        held, sharding = self.step.held_bytes.copy(), self.sharding
        if sharding.cards > 1:  # the buffers that gradients are summed in last through the step
            held[:, Holder.WEIGHTS] = sharding.held_weight_bytes
            held[:, Holder.GRADIENTS] = sharding.held_gradient_bytes
            held[:, Holder.OPTIMIZER] = held[:, Holder.OPTIMIZER] * sharding.share(1)
            held[:, Holder.ACTIVATIONS] += self._gathered_bytes()
        return held

    def _gathered_bytes(self) -> int:
        """A weight that is larger than the blocks, like a table, is whole while it is used."""
        sharding, excess = self.sharding, 0.0
        kinds = (
            (Holder.WEIGHTS, 3, sharding.weight_bytes, sharding.held_weight_bytes),
            (Holder.GRADIENTS, 2, sharding.gradient_bytes, sharding.held_gradient_bytes),
        )
        for holder, stage, whole, held in kinds:
            largest = max((x.bytes for x in self.step.allocations if x.holder == holder), default=0)
            excess += max(0, min(whole, whole * sharding.share(stage) + largest) - held)
        return round(excess)

    @cached_property
    def peak_index(self) -> int:
        return int(self.held_bytes.sum(axis=1).argmax())

    @property
    def memory(self) -> Memory:
        """It is taken at the peak."""
        return Memory(*self.held_bytes[self.peak_index].tolist())

    @property
    def peak_bytes(self) -> int:
        return int(sum(self.memory))

    @property
    def room_bytes(self) -> float:
        return float(USABLE_SHARE * self.chip.get("memory.size", 0))

    @property
    def fits(self) -> bool | None:
        return self.peak_bytes <= self.room_bytes if self.room_bytes else None

    @cached_property
    def max_batch(self) -> int | None:
        if (
            self.room_bytes
            and self.held_bytes[:, : Holder.ACTIVATIONS].sum(1).max() > self.room_bytes
        ):
            return 0

        def held_at(batch: int) -> list[int]:
            run = (
                self
                if batch == self.batch
                else replace(self, builder=self.builder.with_batch(batch))
            )
            return list(run.held_bytes.sum(axis=1).tolist())

        if self.room_bytes and self.batch:
            with suppress(InputError):  # the module takes no other batch
                return largest_batch(held_at, self.batch, self.room_bytes)
        return None

    @cached_property
    def advice(self) -> list[Advice]:
        """Ops that are compiled already are not offered for fusing, or for another layout."""
        pairs = zip(self.costs, self.step.dispatches, strict=True)
        eager_s = sum(cost.estimate_s for cost, host in pairs if not host.is_compiled)
        found = [
            each
            for each in advisor.on_ops(self.costs, self.pricer)
            if not (self.is_compiled and each.kind in ("fusion", "channels_last"))
            or (not self.mode.compile and each.before_s < eager_s and each.kind == "fusion")
        ]
        if not self.mode.cuda_graph:
            graphed = self.host._replace(waits=[False] * len(self.costs))
            graphed_s = graphed.step_s(IN_A_GRAPH, [cost.estimate_s for cost in self.costs])
            times_s = self.step_s, graphed_s + self.exposed_communication_s
            found.append(advisor.graph_advice(*times_s, advisor.commonest_place(self.costs)))
        kernels_part_s = self.step_s - self.clock_s([0] * len(self.costs))
        return advisor.worth_giving(found, self.step_s, kernels_part_s)


def _part_of(call: OpCall, share: float) -> OpCall:
    """Under ZeRO, each card updates only its own share of the weights."""
    if share == 1 or not call.dtype:
        return call
    if not isinstance(op := call.op, Streaming):  # one of Adafactor's, each a pass over a weight
        moved = op.bytes_moved(call.dtype)
        elements = int(moved // call.dtype.bytes_of(1))
        op = Streaming(
            called=op.label, flops=op.flops, bytes=moved, pattern="vectorized", elements=elements
        )
    flops, moved, elements = (max(1, round(x * share)) for x in (op.flops, op.bytes, op.elements))
    rows = op.rows and max(1, round(op.rows * share))
    return call._replace(
        op=replace(
            op, rows=rows, flops=flops, bytes=moved, elements=elements, shapes=((elements,),)
        )
    )


def predicted_runs(
    builders: Sequence[ModuleBuilder],
    chips: Sequence[Chip],
    mode: Mode,
    sustained: bool = False,
    layouts: Sequence[DataParallel] = (DataParallel(),),
) -> list[ModelRun]:
    pricers, dry_runs = [Pricer(calibration_of(chip)) for chip in chips], DryRuns()
    runs = [
        ModelRun(builder, mode, pricer, layout, dry_runs, sustained)
        for builder in builders
        for pricer in pricers
        for layout in layouts
    ]
    if idle := next((run for run in runs if not run.step.calls), None):
        raise InputError(f"{idle.builder.name}: its step runs no op that perfcalc can count")
    return runs
