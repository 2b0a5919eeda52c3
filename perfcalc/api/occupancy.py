"""`perfcalc occupancy`: resident blocks and warps, and what limits them."""

from dataclasses import replace

from perfcalc import display, units
from perfcalc.api.common.inputs import Chips, gpu
from perfcalc.errors import InputError, suggest
from perfcalc.hardware.catalogue import capability_chip, compute_capabilities
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.schema import parse_compute_capability
from perfcalc.models.gpu import sm_of
from perfcalc.models.occupancy import Occupancy
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View

_RESIDENT = ("blocks_per_sm", "warps_per_sm", "occupancy")


def occupancy(
    *,
    chip: Chips = None,
    cc: str | float | None = None,
    threads: int | str = 256,
    registers: int | str = 32,
    smem: units.Quantity = 0,
    barriers: int | str = 1,
) -> Report:
    """Returns the blocks that each resource would allow. `cc` stands in for a chip."""
    device = _device(chip, cc)
    smem_bytes = units.parse_quantity(smem, units.BYTES, "--smem", allow_zero=True)
    kernel = Occupancy(
        sm_of(device),
        units.parse_count(threads, "--threads", maximum=2**20),
        units.parse_count(registers, "--registers", minimum=0, maximum=2**20),
        units.parse_count(-int(-smem_bytes // 1), "--smem", minimum=0),
        units.parse_count(barriers, "--barriers", minimum=0, maximum=16),
    )
    cuts = kernel.one_more_block()
    summary: Record = {
        "chip": device.name if cc is None else None,
        "cc": device.get("compute_capability"),
        "threads": kernel.threads,
        "registers": kernel.registers,
        "smem_bytes": kernel.smem_bytes,
        "blocks_per_sm": kernel.blocks,
        "warps_per_sm": kernel.blocks * kernel.warps,
        "occupancy": kernel.share,
        "limiter": ", ".join(kernel.limiters),
        **{f"next_{key}": cuts.get(key) for key in ("threads", "registers", "smem_bytes")},
    }
    return Report(
        "occupancy",
        summary,
        [
            {"resource": name, "blocks_per_sm": blocks, "limiting": blocks == kernel.blocks}
            for name, blocks in kernel.limits.items()
        ],
        _verdict(kernel, cuts),
        View(
            f"{device.title}: occupancy",
            summary=("threads", "registers", "smem_bytes", *_RESIDENT),
            columns=("resource", "blocks_per_sm", "limiting"),
            chart=_chart(kernel),
        ),
        warnings=device.caveats(["sm.smem_per_block"])
        + [f"--smem {smem} is read as bytes; write {smem}KiB for those."]
        * (isinstance(smem, str) and smem.isdigit() and 0 < int(smem) < 256),
        explanation=_working(kernel),
    )


def _device(chip: Chips, cc: object) -> Chip:
    if cc is None:
        if chip is None:
            raise InputError("--chip: name a GPU, like --chip h100, or give --cc 9.0")
        return gpu(chip, "occupancy")
    if chip is not None:
        raise InputError("--cc: give either --cc or --chip, and not both")
    name = parse_compute_capability(cc, "--cc")
    if (found := capability_chip(name)) is None:
        raise InputError(f"--cc: no figures for {name}; {suggest('', compute_capabilities())}")
    return found


def _verdict(kernel: Occupancy, cuts: dict[str, int]) -> str:
    limiters = display.listing(name.replace("_", " ") for name in kernel.limiters)
    state = (
        f"An SM holds {display.counted(kernel.blocks, 'block')}, {display.percent(kernel.share)} "
        f"of its warps, limited by {limiters}"
    )
    if not kernel.blocks:
        state = f"This block cannot launch, because of its {limiters}"
    if kernel.share == 1:
        return f"{state}; it is full."
    if not cuts:
        return f"{state}; only larger blocks would bring more warps."
    nouns = {"smem_bytes": "bytes of shared memory"}
    changes = display.listing(f"{value:,} {nouns.get(key, key)}" for key, value in cuts.items())
    return f"{state}; going down to {changes} gains a block."


def _working(kernel: Occupancy) -> list[str]:
    sm, limits = kernel.sm, kernel.limits
    lines = {
        "warps": f"{sm.max_warps} warps / {kernel.warps} a block, of at most "
        f"{sm.max_threads_per_block:,} threads",
        "shared_memory": f"{sm.smem:,} B / {kernel.smem_allocated:,} B ({kernel.smem_bytes:,} of "
        f"at most {sm.smem_per_block:,}, + {sm.smem_reserved:,} reserved, in units of "
        f"{sm.smem_unit})",
        "blocks": "the SM's own limit",
        "barriers": f"{sm.barriers} / {kernel.barriers} a block",
        "registers": f"{sm.partitions} partitions × floor({sm.registers // sm.partitions:,} / "
        f"{kernel.registers_per_warp:,} a warp, in units of {sm.register_unit}) / {kernel.warps} "
        f"warps a block, with at most {sm.max_registers_per_thread} a thread",
    }
    return [f"{name}: {lines[name]}, so {blocks}" for name, blocks in limits.items()]


def _chart(kernel: Occupancy) -> Chart:
    counts = range(8, min(kernel.sm.max_registers_per_thread, 512) + 1)
    curve = [(count, 100 * replace(kernel, registers=count).share) for count in counts]
    here = Series("this kernel", [(kernel.registers, 100 * kernel.share)], "points")
    label = f"{kernel.threads} threads, {display.size(kernel.smem_bytes)} of shared memory"
    return Chart("registers per thread", "occupancy, %", [Series(label, curve, "line"), here])
