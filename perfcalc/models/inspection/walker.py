"""Runs the integer arithmetic of a kernel's IR for many programs at once, with no data.

Only what decides an address, a mask, a branch or a trip count is computed.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from perfcalc.models.inspection import arithmetic, sites
from perfcalc.models.inspection.arithmetic import Certainty, IrValue, with_rank
from perfcalc.models.inspection.followed import ACROSS_LANES, FollowedKernel
from perfcalc.models.inspection.records import (
    SLOT_BITS,
    CannotFollowError,
    LaunchArguments,
)
from perfcalc.models.inspection.sampling import sampled_iterations
from perfcalc.models.inspection.sites import AccessSite
from perfcalc.models.inspection.tensor_maps import tensor_map, tile_addresses
from perfcalc.models.inspection.ttgir import IrOp, nested_ops

_IN_ORDER, _LONGEST_WHILE, _MOST_STEPS = 48, 2**12, 400_000
_IN_ORDER_WITH_BRANCHES, _IN_ORDER_WITH_LOOPS, _MOST_OBSERVED = 2**11, 320, 2**10


class Execution(NamedTuple):
    """One execution of an access site, in each of the programs."""

    op: IrOp
    addresses: Any
    mask: Any
    weights: Any
    """How many executions each program's stands for."""
    certainty: Certainty
    clock_bytes: float
    """What a program has moved so far, which measures the distance to a reuse."""


class Walker:
    """Walks these programs. With a `run` of 1 it follows only the first element of each tile.

    A program's turn chooses the iterations that are sampled in it.
    """

    def __init__(
        self,
        kernel: FollowedKernel,
        programs: Any,
        run: int,
        observe: Callable[[Execution], None],
        turns: Any = 0,
    ) -> None:
        self._kernel, self._run, self._observe = kernel, run, observe
        self._turns, self._depth, self._skipped = turns, 0, set[IrOp]()
        self._programs = programs
        self._ids = np.unravel_index(programs, kernel.arguments.grid, order="F")
        self._values: dict[int, Any] = dict(kernel.parameters)
        self._clock_bytes, self._steps, self._is_counting = 0.0, 0, True
        self._executions: dict[int, Any] = defaultdict(lambda: np.zeros(len(programs)))
        self._observed = Counter[IrOp]()
        pending = {"": np.ones(len(programs), bool)}
        with np.errstate(all="ignore"):
            while pending:
                label = next(name for name in self._kernel.blocks if name in pending)
                active = pending.pop(label)
                self._region(self._kernel.blocks[label], active, 1.0 * active)
                self._branch(self._kernel.blocks[label][-1], active, pending)

    def executions_of(self, op: IrOp) -> Any:
        """Returns how often each program has run the op."""
        return self._executions[id(self._kernel.region_of[op])]

    def _branch(self, op: IrOp, active: Any, pending: dict[str, Any]) -> None:
        taken = np.True_
        if op.name == "cf.cond_br":
            taken = self._condition(op, [self._onwards(x) for x, _ in sites.branch_targets(op)])
        ways = (active & taken, active & ~taken)
        for (label, given), going in zip(sites.branch_targets(op), ways, strict=False):
            if going.any():
                self._assign(self._kernel.blocks[label][0].arguments, self._get(given), going)
                pending[label] = pending.get(label, False) | going

    def _onwards(self, label: str) -> set[IrOp]:
        """Returns the ops of a block, and of all that may follow it."""
        targets = sites.branch_targets(self._kernel.blocks[label][-1])
        return set(self._kernel.blocks[label]).union(*(self._onwards(each) for each, _ in targets))

    def _region(self, ops: list[IrOp], active: Any, weights: Any) -> list[Any]:
        """Returns the values that the region yields."""
        kernel, walked = self._kernel, [op for op in ops if op not in self._skipped]
        self._steps += len(walked)
        if self._steps > _MOST_STEPS:
            raise CannotFollowError("its loops are nested too deeply to follow")
        self._executions[id(ops)] += weights * self._is_counting
        for op in walked:
            if op.name in _CONTROL:
                _CONTROL[op.name](self, op, active, weights)
            elif op in kernel.sites:
                self._access(op, kernel.sites[op], active, weights)
            elif op.name == "ttng.tensormap_create":
                self._values[op.operands[0]] = tensor_map(self._get(op.operands[1:]))
            elif not kernel.needed.isdisjoint(op.results):
                self._values.update(dict.fromkeys(op.results, self._evaluated(op)))
        return self._get(ops[-1].operands) if ops else []

    def _get(self, values: list[int]) -> list[Any]:
        return [self._values.get(value) for value in values]

    def _assign(self, values: list[int], given: list[Any], where: Any) -> None:
        """Sets the values in the programs `where`, and leaves them in the others."""
        for value, new in zip(values, given, strict=False):
            old = self._values.get(value)
            if isinstance(old, IrValue) and isinstance(new, IrValue) and not where.all():
                merged = np.where(with_rank(where, new.array.ndim), new.array, old.array)
                new = IrValue(merged, max(old.certainty, new.certainty))
            self._values[value] = new

    def _evaluated(self, op: IrOp) -> Any:
        operands, kernel = self._get(op.operands), self._kernel
        if op.name in ("tt.get_program_id", "tt.get_num_programs"):
            axis = "xyz".index(op.text.split()[1])
            sides = np.array(kernel.arguments.grid[axis : axis + 1])
            return IrValue(self._ids[axis] if "_id" in op.name else sides)
        if op.name == "tt.make_range":
            start, is_whole = (
                op.attribute("start"),
                self._run > 1 or op.results[0] in kernel.kept_whole,
            )
            return IrValue(np.arange(start, op.attribute("end") if is_whole else start + 1)[None])
        if op.name == "ttng.reinterpret_tensor_descriptor":
            return operands[0]
        found = None
        if all(isinstance(each, IrValue) for each in operands):
            if op.name in ACROSS_LANES:
                shape = self._shape_of(op.operands[0])
                found = arithmetic.combined(op, operands[0], shape) if len(operands) == 1 else None
            else:
                found = arithmetic.evaluated(op, operands)
                self._note_overflow(op, operands)
        if found and op.name.startswith("arith.cmp") and found.certainty >= Certainty.LIKELY:
            if op.results[0] in kernel.masks:  # it lets all through, whatever it asks for
                return found._replace(array=found.array | True)
            if all(each.certainty == Certainty.GUESSED for each in (found, *operands)):
                tosses = arithmetic.guessed(3 * operands[0].array + operands[1].array)
                return tosses._replace(array=tosses.array % 2 == 0)  # as in a binary search
        return found or self._unknown(op)

    def _shape_of(self, value: int) -> tuple[int, ...]:
        """Returns the shape of a reduction's operand, which is whole if it varies at all."""
        maker = self._kernel.makers.get(value)
        shape: tuple[int, ...] = self._values[value].array.shape[1:]
        return maker.result_shape if maker and len(maker.result_shape) == len(shape) else shape

    def _unknown(self, op: IrOp) -> IrValue:
        shape = op.result_shape
        if op.regions:
            shape = self._shape_of(op.operands[0])
            axis = op.attribute("axis") if op.name == "tt.reduce" else len(shape)
            shape = shape[:axis] + shape[axis + 1 :]
        shape = (len(self._ids[0]), *(shape if self._run > 1 else [1] * len(shape)))
        return arithmetic.guessed(np.arange(math.prod(shape)).reshape(shape) + (self._steps << 32))

    def _note_overflow(self, op: IrOp, operands: list[IrValue]) -> None:
        """Integers never wrap here, so a 32-bit offset shows what it was meant to hold."""
        if (
            op.name not in ("arith.extsi", "tt.addptr")
            or operands[-1].certainty > Certainty.FROM_DATA
        ):
            return
        is_narrow = re.search(r"[x ]i32\b", op.text.partition(" : ")[2].partition(" to ")[0])
        if is_narrow and operands[-1].array.max() >= 2**31:
            self._kernel.overflows.add(op.source)

    def _condition(self, op: IrOp, ways: Sequence[Iterable[IrOp]]) -> Any:
        """Unknown data is taken to be no special value, unless that would skip the work."""
        taken = self._certain(op, 0, Certainty.LIKELY, "a branch").astype(bool)
        if self._values[op.operands[0]].certainty == Certainty.LIKELY:
            self._kernel.guessed_tests.add(op.source)
            then, otherwise = map(self._kernel.accesses_in, [*ways, []][:2])
            if (then > otherwise and not taken.any()) or (otherwise > then and taken.all()):
                self._certain(op, 0, Certainty.FROM_DATA, "a branch")
        return taken

    def _certain(self, op: IrOp, place: int, worst: Certainty, what: str) -> Any:
        value: IrValue = self._values[op.operands[place]]
        if value.certainty > worst:
            raise CannotFollowError(f"{what} at {op.source} depends on data that is not known")
        return value.array

    def _if(self, op: IrOp, active: Any, weights: Any) -> None:
        taken = self._condition(op, op.regions)
        for region, going in zip(op.regions, (active & taken, active & ~taken), strict=False):
            if going.any():
                self._assign(op.results, self._region(region, going, weights * going), going)

    def _for(self, op: IrOp, active: Any, weights: Any) -> None:
        low, high, step = (
            self._certain(op, place, Certainty.FROM_DATA, "the length of the loop")
            for place in range(3)
        )
        trips = np.maximum(0, -((low - high) // step)) * active
        counter, *carried = op.arguments
        self._values.update(zip(carried, first := self._get(op.operands[3:]), strict=True))

        skipped_bytes = 0.0

        def iterate(index: Any, runs: Any, stands_for: Any) -> list[Any]:
            nonlocal skipped_bytes
            if np.max(stands_for) <= 1:  # a run of consecutive iterations has ended
                self._clock_bytes, skipped_bytes = self._clock_bytes + skipped_bytes, 0
            self._values[counter], before = IrValue(low + index * step), self._clock_bytes
            ends = self._region(op.regions[0], runs, weights * runs * stands_for)
            skipped_bytes += (self._clock_bytes - before) * max(0, np.max(stands_for) - 1)
            return ends

        self._depth += 1
        if not self._kernel.steps_evenly(op):
            self._in_order(op, trips, iterate)
        elif trips.any():
            second, run = (
                None,
                1 if _is_outer(op) else max(min(2, self._run), self._run >> 2 * (self._depth - 1)),
            )
            for index, runs, stands_for in sampled_iterations(trips, run, self._turns, self._depth):
                if runs.any():
                    self._step_to(index, carried, first, second or first)
                    ends = iterate(index, runs, stands_for)
                    second = second or ends
            self._step_to(trips, carried, first, second or first)
        self._depth -= 1
        self._clock_bytes += skipped_bytes
        self._values.update(zip(op.results, self._get(carried), strict=True))

    def _in_order(self, op: IrOp, trips: Any, iterate: Callable[..., list[Any]]) -> None:
        """A flattened loop stores its tile in a branch, so branches are followed much further."""
        kernel, branches = self._kernel, [x for x in op.regions[0] if x.name == "scf.if"]
        most = _IN_ORDER_WITH_LOOPS if _is_outer(op) else _IN_ORDER_WITH_BRANCHES
        walked, rest = (
            np.minimum(trips, most if branches else _IN_ORDER),
            kernel.beside_branches(op),
        )
        stands_for = trips / np.maximum(1, walked)
        rest_bytes = stands_for.max() * sum(
            kernel.sites[x].bytes for x in rest if x in kernel.sites
        )
        for index in range(walked.max()):
            if index == _IN_ORDER:
                self._skipped |= rest
            self._clock_bytes += rest_bytes * (index >= _IN_ORDER)
            ends = iterate(index, index < walked, stands_for)
            self._assign(op.arguments[1:], ends, index < walked)
        self._skipped -= rest
        for region in (region for each in branches for region in each.regions):
            is_unseen = kernel.accesses_in(region) and not self._executions[id(region)].any()
            if is_unseen and self._run == 1 and (trips > walked).any():
                raise CannotFollowError(
                    f"the loop at {op.source} has a branch that its first {most:,} turns never take"
                )

    def _step_to(self, index: Any, carried: list[int], first: list[Any], second: list[Any]) -> None:
        for value, start, after in zip(carried, first, second, strict=False):
            if value in self._kernel.needed and after is not start:
                moved = (after.array - start.array) * with_rank(index, start.array.ndim)
                self._values[value] = IrValue(start.array + moved, after.certainty)

    def _while(self, op: IrOp, active: Any, weights: Any) -> None:
        """A walk of whole tiles counts the trips first, and then observes the early ones."""
        was_counting = self._is_counting
        self._is_counting &= self._run == 1
        trips = self._repeat(op, active, weights, _LONGEST_WHILE)
        if trips.max() == _LONGEST_WHILE:
            raise CannotFollowError(f"a while loop runs over {_LONGEST_WHILE:,} times; use range")
        results, self._is_counting = self._get(op.results), was_counting
        if was_counting and self._run > 1:
            self._repeat(op, active, weights * np.maximum(1, trips / _IN_ORDER), _IN_ORDER)
        self._values.update(zip(op.results, results, strict=True))

    def _repeat(self, op: IrOp, active: Any, weights: Any, most: int) -> Any:
        (test, body), trips = op.regions, 0 * active
        self._values.update(zip(op.arguments, self._get(op.operands), strict=True))
        for _ in range(most):
            _, *handed = self._region(test, active, weights * active)
            self._assign(op.results, handed, active)
            going = self._certain(test[-1], 0, Certainty.FROM_DATA, "the length of the loop")
            if not (active := active & going).any():
                break
            self._assign(body[0].arguments, handed, active)
            self._assign(op.arguments, self._region(body, active, weights * active), active)
            trips = trips + active
        return trips

    def _access(self, op: IrOp, site: AccessSite, active: Any, weights: Any) -> None:
        base, *coordinates = self._get(site.addressing)
        mask = self._values[site.mask] if site.mask else IrValue(np.ones(1, bool))
        if site.layout is None:
            base, inside = tile_addresses(site, base, coordinates, self._run > 1)
            mask = mask._replace(array=with_rank(mask.array, inside.ndim) & inside)
        if mask.certainty >= Certainty.LIKELY:
            self._kernel.guessed_tests.add(site.source)
        addresses, rank = base.array, base.array.ndim
        allowed = with_rank(mask.array.astype(bool), rank) & with_rank(active, rank)
        buffer = self._kernel.arguments.buffers.get(int(addresses.flat[0]) >> SLOT_BITS)
        if base.certainty == Certainty.GUESSED:
            if buffer is None:
                raise CannotFollowError("it loads pointers whose values are not known")
            addresses = buffer.address + (addresses - buffer.address) % max(1, buffer.size_bytes)
        elif buffer and self._run > 1 and max(base.certainty, mask.certainty) < Certainty.LIKELY:
            offsets = addresses - buffer.address
            is_outside = (offsets < 0) | (offsets >= buffer.size_bytes)
            if (
                allowed & is_outside & (addresses >> SLOT_BITS == buffer.address >> SLOT_BITS)
            ).any():
                self._kernel.strays.add(site.source)
        slots = _slots_in(addresses, self._kernel.arguments)
        self._kernel.slots[op] |= slots
        if not self._kernel.needed.isdisjoint(op.results):
            buffer = buffer if len(slots) < 2 else None
            self._values[op.results[0]] = self._loaded(op, site, buffer, base, allowed)
        self._observed[op] += self._is_counting
        self._clock_bytes += site.bytes * self._is_counting
        if self._is_counting and (self._run == 1 or self._observed[op] <= _MOST_OBSERVED):
            self._observe(
                Execution(op, addresses, allowed, weights, base.certainty, self._clock_bytes)
            )

    def _loaded(self, op: IrOp, site: AccessSite, buffer: Any, base: IrValue, mask: Any) -> IrValue:
        if site.kind == "atomic":  # each program finds another value at the same address
            return arithmetic.guessed(base.array + with_rank(self._programs << 20, base.array.ndim))
        is_known = buffer and buffer.contents is not None and op.name == "tt.load"
        if not is_known or base.certainty == Certainty.GUESSED:
            return arithmetic.guessed(base.array)
        contents = buffer.contents.view(f"i{site.element_bytes}")
        places = (base.array - buffer.address) // site.element_bytes
        other = self._values[op.operands[2]].array if len(op.operands) > 2 else 0
        found = np.where(mask, contents.take(places, mode="clip"), other)
        return IrValue(found.astype(np.int64), max(base.certainty, Certainty.FROM_DATA))


_CONTROL = {"scf.if": Walker._if, "scf.for": Walker._for, "scf.while": Walker._while}


def _is_outer(loop: IrOp) -> bool:
    return any(inner.name in sites.LOOPS for inner in nested_ops(loop.regions[0]))


def _slots_in(addresses: Any, arguments: LaunchArguments) -> set[int]:
    """Returns the first and the last of the buffers that these addresses lie in."""
    ends = (int(addresses.min()) >> SLOT_BITS, int(addresses.max()) >> SLOT_BITS)
    return {slot for slot in ends if slot in arguments.buffers}
