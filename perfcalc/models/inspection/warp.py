"""Counts a warp's instructions by the unit that runs them, and times one warp that runs alone."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from perfcalc.models.inspection.banks import Conflicts
from perfcalc.models.inspection.sass import NO_SCOREBOARD, BasicBlock, SassInstruction
from perfcalc.models.inspection.schedule import CodeRegion

SMEM_BYTES_PER_CLOCK = 128
_UNITS = {
    name: unit
    for unit, names in {
        "integer": "IADD3 IABS IMNMX VIMNMX ISETP LEA LOP3 SHF SEL PRMT SGXT BMSK FMNMX FSEL "
        "FSETP F2FP I2FP P2R R2P PLOP3 MOV",
        "multiply": "IMAD",
        "fp32": "FFMA FADD FMUL HFMA2 HADD2 HMUL2",
        "fp64": "DFMA DADD DMUL DSETP",
        "special": "MUFU F2I I2F F2F FRND POPC FLO",
        "smem": "LDS STS LDSM STSM SHFL ATOMS LDGSTS",
        "local": "LDL STL",
    }.items()
    for name in names.split()
}
# Assumed, from the published microbenchmarks of Volta to Hopper.
_RESULT_CLOCKS, _BARRIER_CLOCKS, _SPECIAL_CLOCKS, _WGMMA_CLOCKS = 24, 20, 8, 64
_MMA_TYPES = {
    "TF32": "tf32",
    "BF16": "bf16",
    "E4M3": "fp8",
    "E5M2": "fp8",
    "S8": "int8",
    "U8": "int8",
}
_CLOCKS_A_TURN = {"special": _SPECIAL_CLOCKS, "wgmma": 4}  # four warps read a wgmma's operands
_WIDTHS = {"64": 2, "128": 4, "2": 2, "4": 4, "WIDE": 2, "HI": 2}
_TENSOR_CORES = 4
_WARM_UP, _STEADY = 2, 4


class InstructionCost(NamedTuple):
    unit: str
    turns: float
    """The turns that it takes on its unit: more than one for a wide or conflicting instruction."""
    tensor_clocks: float
    """The clocks of the one tensor core that the warp runs on."""


class CostTable(NamedTuple):
    macs_per_clock: Mapping[str, float]
    conflicts: Conflicts

    def cost_of(self, instruction: SassInstruction) -> InstructionCost:
        is_from_registers = (
            "GMMA" in instruction.opcode and ", R" in instruction.operands.partition("gdesc")[0]
        )
        unit, macs, dtype, turns = _decoded(instruction.opcode, is_from_registers)
        if unit == "smem":  # the assembler may have joined accesses of one word
            keys = ((instruction.source, instruction.family, words) for words in (int(turns), 1))
            found = next((self.conflicts[key] for key in keys if key in self.conflicts), turns)
            turns = max(found, turns / 2, 1)
        rate = self.macs_per_clock.get(dtype) or self.macs_per_clock.get("fp16", 1)
        return InstructionCost(unit, turns, _TENSOR_CORES * macs / rate)


@cache
def _decoded(opcode: str, is_from_registers: bool) -> tuple[str, int, str, float]:
    """Returns an instruction's unit, its multiply-adds and their type, and its turns."""
    family, *modifiers = opcode.split(".")
    if not family.endswith("MMA") or family.startswith("UTC"):
        unit = _UNITS.get(family, "other")
        widths = _WIDTHS if unit in ("smem", "local", "multiply") else {}
        return unit, 0, "", next((widths[each] for each in modifiers if each in widths), 1)
    dtype = next((_MMA_TYPES[each] for each in modifiers if each in _MMA_TYPES), "fp16")
    dtype = "fp64" if family == "DMMA" else dtype
    shape = next(
        filter(None, (re.fullmatch(r"(\d+)x(\d+)x(\d+)|(16|8)(8)(\d+)", m) for m in modifiers))
    )
    m, n, k = map(int, filter(None, shape.groups()))
    if not family.endswith("GMMA"):
        return "mma", m * n * k, dtype, 0
    # Four warps share a wgmma, each row of whose operands is 32 bytes of shared memory.
    smem_bytes = 32 * (n + m * (not is_from_registers))
    return "wgmma", m * n * k // 4, dtype, smem_bytes / SMEM_BYTES_PER_CLOCK / 4


def regions_in(region: CodeRegion) -> Iterator[CodeRegion]:
    yield region
    for item in region.items:
        if isinstance(item, CodeRegion):
            yield from regions_in(item)


def unit_turns(code: CodeRegion, costs: CostTable) -> dict[str, float]:
    """Returns the turns that one warp of the mean program takes on each unit.

    `issue` counts its instructions, and `mma` and `wgmma` the clocks of a whole SM's tensor cores.
    """
    turns: dict[str, float] = defaultdict(float)
    for region in regions_in(code):
        for block, share in (item for item in region.items if isinstance(item, tuple)):
            times = share * float(region.executions.mean())
            for unit, own_turns, tensor_clocks in map(
                costs.cost_of, block.instructions if times else ()
            ):
                turns["issue"] += times
                turns["smem" if tensor_clocks else unit] += times * own_turns
                turns[unit] += times * tensor_clocks / _TENSOR_CORES
    return turns


class LoneWarp:
    """Issues a warp's instructions in order, and waits where their scoreboards say so."""

    def __init__(self, latency_clocks: float, spills_miss: bool, costs: CostTable) -> None:
        self._latency_clocks, self._costs = latency_clocks, costs
        self._slow = ("LDG", "ATOMG", "LD", *(["LDL"] if spills_miss else []))
        self._now, self._ready = 0.0, [0.0] * 8
        self._free_at: dict[str, float] = defaultdict(float)
        self._groups: dict[str, deque[float]] = {kind: deque() for kind in ("copy", "tma", "wgmma")}
        self._clocks: dict[CodeRegion, float] = {}

    def program_clocks(self, code: CodeRegion) -> Any:
        """Returns the clocks of each program."""
        self._clocks[code] = self._pass(code)
        return sum(clocks * region.executions for region, clocks in self._clocks.items())

    def _pass(self, region: CodeRegion) -> float:
        """Returns the clocks of one pass, less the steady state of the loops inside it."""
        own = 0.0
        for item in region.items:
            if isinstance(item, tuple):
                before = self._now
                if item[1]:
                    self._run(item[0])
                own += item[1] * (self._now - before)
            elif item.executions.any():
                is_outer = any(isinstance(inner, CodeRegion) for inner in item.items)
                warm_up, steady = (1, 1) if is_outer else (_WARM_UP, _STEADY)
                passes = [self._pass(item) for _ in range(warm_up + steady)]
                self._clocks[item] = sum(passes[warm_up:]) / steady
                own += max(0, sum(passes) - len(passes) * self._clocks[item])
        return own

    def _run(self, block: BasicBlock) -> None:
        ready, groups, now = self._ready, self._groups, self._now
        for each in block.instructions:
            if each.waits:
                now = max(now, *(ready[bit] for bit in range(6) if each.waits >> bit & 1))
            family, done = each.family, now + _RESULT_CLOCKS
            if family in self._slow:
                done = now + self._latency_clocks
            elif family == "LDGDEPBAR":
                groups["copy"].append(done := now + self._latency_clocks)
            elif each.opcode.startswith("SYNCS.ARRIVE.TRANS"):
                groups["tma"].append(now + self._latency_clocks)
            elif each.opcode.startswith("SYNCS.PHASECHK"):
                now = self._waited(now, "tma", len(groups["tma"]) - 1)
            elif "DEPBAR.LE" in each.opcode:
                kind = "wgmma" if family == "WARPGROUP" else "copy"
                now = self._waited(now, kind, int(each.operands.split(",")[1], 16))
            elif family == "BAR":
                now += _BARRIER_CLOCKS
            elif family == "MEMBAR" and "GPU" in each.opcode:
                now += self._latency_clocks
            elif each.sets != NO_SCOREBOARD or family.endswith("GMMA"):
                cost = self._costs.cost_of(each)
                busy = max(cost.tensor_clocks, cost.turns * _CLOCKS_A_TURN.get(cost.unit, 1))
                self._free_at[cost.unit] = max(now, self._free_at[cost.unit]) + busy
                done = self._free_at[cost.unit] + _RESULT_CLOCKS - min(busy, _SPECIAL_CLOCKS)
                if "gsb0" in each.operands:
                    groups["wgmma"].append(self._free_at[cost.unit] + _WGMMA_CLOCKS)
            ready[each.sets] = max(ready[each.sets], done)
            now += each.stall_clocks or 1
        self._now = now

    def _waited(self, now: float, kind: str, left: int) -> float:
        while len(self._groups[kind]) > max(0, left):
            now = max(now, self._groups[kind].popleft())
        return now
