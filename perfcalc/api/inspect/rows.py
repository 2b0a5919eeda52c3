"""The rows of `inspect`: one for each launch and config, each of torch's ops, and a total."""

from collections import Counter
from typing import NamedTuple

from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.measure.inspecting.records import InspectedCall, InspectedLaunch
from perfcalc.measure.inspecting.targets import compile_target
from perfcalc.models.accuracy import error_of
from perfcalc.models.inspection.pricing import LaunchEstimate, LaunchPricer
from perfcalc.models.inspection.records import Binary, CompileTarget
from perfcalc.models.inspection.work import FollowedLaunch
from perfcalc.models.step.costs import Pricer
from perfcalc.models.warp import SECTOR_BYTES
from perfcalc.report.columns import Row
from perfcalc.workloads.workload import OpCall

TOTAL = "total"
RESOURCES = ("registers", "spilled_bytes", "smem_bytes", "blocks_per_sm", "occupancy")
TIMES = ("estimate_s", "low_s", "high_s")
_KEYS = (
    *("kernel", "config", "warps", "stages", "programs", "calls", "fits", "reason", *RESOURCES),
    *("waves", "access_bytes", "load_sectors", "store_sectors", "sector_efficiency", "l2_bytes"),
    *("dram_bytes", "l2_hit_rate", "trips", *TIMES, "limit", "calibrated", "time_s", "error"),
)


class PricedLaunch(NamedTuple):
    launch: InspectedLaunch
    estimate: LaunchEstimate | None
    row: Row


class PricedCall(NamedTuple):
    call: InspectedCall
    launches: list[list[PricedLaunch]]
    """Each distinct launch, in its configs from the fastest to the slowest."""
    rows: list[Row]
    whole: Row
    """The row that stands for the call: its total, or its one launch in the best config."""


def config_name(config: str | None, warps: int, stages: int) -> str:
    return "" if config is None else f"{config} warps={warps} stages={stages}".strip()


def resource_record(binary: Binary, target: CompileTarget) -> Row:
    blocks = binary.blocks_per_sm(target.sm)
    share = blocks * binary.occupancy(target.sm).warps / target.sm.max_warps
    figures = (binary.registers, binary.spilled_bytes, binary.smem_bytes, blocks, share)
    return dict(zip(RESOURCES, figures, strict=True))


def resource_summary(rows: list[Row]) -> Row:
    """The worst of the compiled kernels, so that a requirement need not hold of torch's ops."""
    own = [row for row in rows if row["fits"] is not None]
    return {"fits": all(row["fits"] for row in own) if own else None} | {
        key: max((row[key] for row in own if row[key] is not None), default=None)
        for key in ("registers", "spilled_bytes", "smem_bytes")
    }


class CallPricer:
    def __init__(self, chip: Chip) -> None:
        self.chip, self.target, calibration = chip, compile_target(chip), calibration_of(chip)
        self.launches, self._ops = LaunchPricer(calibration), Pricer(calibration)

    def priced(self, call: InspectedCall) -> PricedCall:
        named = {"function": call.function, "chip": self.chip.name, "sizes": call.sizes or None}
        blank: Row = named | {"dtype": call.dtype.name} | dict.fromkeys(_KEYS)
        rows, launches, best = [], [], []
        for place, item, calls in _distinct(call.items):
            if isinstance(item, OpCall):
                rows.append(blank | self._op_record(item) | {"calls": calls})
                best.append(rows[-1])
                continue
            configs = [self._launch(each, blank | {"calls": calls}, place == 0) for each in item]
            rows += [each.row for each in configs]
            configs.sort(
                key=lambda x: (not x.launch.fits, not x.estimate, x.row["estimate_s"] or 0)
            )
            launches.append(configs)
            best.append(configs[0].row)
        if len(call.items) == 1:
            return PricedCall(call, launches, rows, best[0])
        total: Row = blank | {"kernel": TOTAL, "reason": call.error, "time_s": call.time_s}
        if best and all(row["estimate_s"] for row in best):
            total |= {key: sum(row[key] * row["calls"] for row in best) for key in TIMES}
            total["limit"] = max(best, key=lambda row: row["estimate_s"] * row["calls"])["limit"]
            total["error"] = error_of(total["estimate_s"], call.time_s)
        return PricedCall(call, launches, [*rows, total], total)

    def _op_record(self, call: OpCall) -> Row:
        (cost,), record = self._ops.costs([call]), {"kernel": f"torch {call.op.label}"}
        if cost.each is None:
            return record | {"reason": "its work cannot be counted"}
        return record | {key: getattr(cost.each, key) for key in (*TIMES, "limit")}

    def _launch(self, launch: InspectedLaunch, blank: Row, is_first: bool) -> PricedLaunch:
        own = ("kernel", "config", "warps", "stages", "programs", "fits", "reason", "time_s")
        row, estimate = blank | {key: getattr(launch, key) for key in own}, None
        if launch.binary:
            row |= resource_record(launch.binary, self.target)
        if launch.fits:
            row["waves"] = launch.programs / (row["blocks_per_sm"] * self.target.sms)
        if launch.followed:
            estimate = self.launches.estimate(launch.followed.work, is_alone=is_first)
            row |= {key: getattr(estimate, key) for key in (*TIMES, "limit")}
            row |= _traffic_record(launch.followed) | {"calibrated": self.launches.is_calibrated}
            row["error"] = error_of(estimate.estimate_s, launch.time_s)
        return PricedLaunch(launch, estimate, row)


def _distinct(
    items: list[OpCall | list[InspectedLaunch]],
) -> list[tuple[int, OpCall | list[InspectedLaunch], int]]:
    """Returns each distinct item with its first place and its number of calls."""
    keys = [
        item.identity
        if isinstance(item, OpCall)
        else tuple((*x[:8], x.followed and x.followed.work) for x in item)
        for item in items
    ]
    return [(place := keys.index(key), items[place], n) for key, n in Counter(keys).items()]


def _traffic_record(launch: FollowedLaunch) -> Row:
    work, own = launch.work, [each for each in launch.accesses if not each.is_tma]
    read_bytes = work.l2_read_bytes + work.spill_l2_bytes
    moved_bytes = SECTOR_BYTES * sum(each.sectors for each in own)
    return {
        "access_bytes": max(own, key=lambda each: each.sectors).width_bytes if own else None,
        "load_sectors": round(work.load_sectors),
        "store_sectors": round(work.store_sectors),
        "sector_efficiency": sum(each.useful_bytes for each in own) / moved_bytes if own else None,
        "l2_bytes": read_bytes,
        "dram_bytes": work.dram_read_bytes + work.dram_write_bytes + work.spill_dram_bytes,
        "l2_hit_rate": max(0, 1 - work.dram_read_bytes / read_bytes) if read_bytes else None,
        "trips": max(launch.trips.values(), default=None),
    }
