"""The figures of one layer on a systolic array, and of a whole network."""

from collections.abc import Sequence

from perfcalc.dtypes import DType
from perfcalc.hardware.energy import EnergyTable
from perfcalc.models.systolic.machine import Machine
from perfcalc.models.systolic.memory import dram_is_the_limit, memory_use, stall_cycles
from perfcalc.models.systolic.schedule import ScaleSimSchedule, Schedule
from perfcalc.models.totals import total_of_key
from perfcalc.report.columns import Row

_SUMMED = (
    *("macs", "tiles", "cycles", "stall_cycles", "estimate_s", "energy_j"),
    *("sram_input_reads", "sram_weight_reads", "sram_output_writes", "weight_bytes", "dram_bytes"),
)


class Costs:
    """This prices the schedules of one data type on one machine."""

    def __init__(self, machine: Machine, dtype: DType, table: EnergyTable) -> None:
        self._dtype = dtype
        self._speed = machine.speed(dtype)
        self._stall_free = machine.scalesim
        self._memories = machine.memories(dtype)
        self.energy_keys = (f"multiply_add.{dtype.name}", "per_byte.buffer", "per_byte.dram")
        self.lacking = [key for key in self.energy_keys if key not in table.figures]
        self._joules = None if self.lacking else [table.joules(key) for key in self.energy_keys]

    def of(self, name: str, schedule: Schedule) -> Row:
        cycles_per_s, bytes_per_cycle = self._speed
        use = memory_use(schedule, self._dtype, self._memories)
        cycles, traffic, efficiency = schedule.cycles, schedule.traffic, schedule.mapping_efficiency
        stalled, limit, energy_j = 0.0 if self._stall_free else None, None, None
        if bytes_per_cycle:
            stalled = stall_cycles(schedule, use, bytes_per_cycle)
            limit = "memory" if dram_is_the_limit(schedule, use, bytes_per_cycle) else "compute"
        if self._joules:
            mac_j, sram_j, dram_j = self._joules
            energy_j = schedule.macs * mac_j + use.sram_bytes * sram_j + use.dram_bytes * dram_j
        sums_bytes = schedule.accumulator_bytes * min(schedule.arrays, schedule.tiles)
        figures = {
            "name": name,
            "op": schedule.op.name,
            **schedule.gemm._asdict(),
            "macs": schedule.macs,
            "tiles": schedule.tiles,
            "cycles": cycles,
            "utilization": schedule.utilization,
            "mapping_efficiency": efficiency,
            "padding": 1 - efficiency,
            "sram_input_reads": traffic.input_reads,
            "sram_weight_reads": traffic.weight_reads,
            "sram_output_writes": traffic.output_writes,
            "weight_bytes": use.weight_bytes,
            "dram_bytes": use.dram_bytes,
            "stall_cycles": stalled,
            "estimate_s": (cycles + (stalled or 0)) / cycles_per_s if cycles_per_s else None,
            "limit": limit,
            "energy_j": energy_j,
            "buffer_bytes": use.buffer_bytes,
            "fits_buffer": _fits(use.buffer_bytes, self._memories.buffer_bytes),
            "pieces": use.pieces,
            "accumulator_bytes": sums_bytes,
            "fits_accumulators": _fits(sums_bytes, self._memories.accumulator_bytes),
        }
        if isinstance(schedule, ScaleSimSchedule):
            figures["compute_utilization"] = schedule.compute_utilization
        return figures


def _fits(needed_bytes: int, room_bytes: float | None) -> bool | None:
    return None if room_bytes is None else needed_bytes <= room_bytes


def spent_cycles(figures: Row) -> float:
    return float(figures["cycles"] + (figures["stall_cycles"] or 0))


def total(layers: Sequence[Row], cells: int) -> Row:
    """Layers run one after another, with no overlap. Every call is counted."""
    if len(layers) == 1 and layers[0]["calls"] == 1:
        return {key: value for key, value in layers[0].items() if key not in ("name", "share")}
    figures: Row = {key: total_of_key(layers, key) for key in _SUMMED}
    padding = sum(x["padding"] * x["tiles"] * x["calls"] for x in layers) / figures["tiles"]
    figures["utilization"] = figures["macs"] / (figures["cycles"] * cells)
    figures |= {"mapping_efficiency": 1 - padding, "padding": padding, "limit": None}
    if layers[0]["limit"]:
        starved_s = sum(x["calls"] * x["estimate_s"] for x in layers if x["limit"] == "memory")
        figures["limit"] = "memory" if starved_s > figures["estimate_s"] / 2 else "compute"
    for size, fits in (("buffer_bytes", "fits_buffer"), ("accumulator_bytes", "fits_accumulators")):
        largest = max(layers, key=lambda layer: layer[size])
        figures |= {size: largest[size], fits: largest[fits]}
    return figures | {"pieces": max(layer["pieces"] for layer in layers)}
