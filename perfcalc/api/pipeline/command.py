"""`perfcalc pipeline`: how many stages hide the latency."""

from collections.abc import Iterable
from dataclasses import replace

from perfcalc import display, units
from perfcalc.api.common.inputs import Chips, gpu, optional_count, or_present, refuse_unused
from perfcalc.api.pipeline.matmul import USUAL_GEMM, with_matmul
from perfcalc.api.tile.shapes import one_gemm
from perfcalc.errors import InputError, choose
from perfcalc.models.gpu import LEVEL_KEYS
from perfcalc.models.pipeline import MAX_STAGES, NEARLY_BEST, Pipeline
from perfcalc.models.tile.block import Block, Tile
from perfcalc.models.tile.chip import TileChip
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record, Row
from perfcalc.report.drawings import timeline
from perfcalc.report.report import Report, View
from perfcalc.units import Quantity
from perfcalc.workloads.ops.matmul import Gemm

_USUAL_STAGES = 8
_TRACED_TILES = 12


def pipeline(
    *op: str,
    chip: Chips = None,
    block: str | tuple[int, int, int] = "128x128x64",
    dtype: str | None = None,
    stages: int | str | Iterable[int] | None = None,
    warps: int | str | None = None,
    registers: int | str | None = None,
    source: str | None = None,
    latency: Quantity | None = None,
    transfer: Quantity | None = None,
    compute: Quantity | None = None,
    jitter: Quantity = 0,
    seed: int | str = 0,
    trace: bool = False,
    measure: bool = False,
) -> Report:
    """Returns a row for each depth. `utilization` is that of one block alone on an SM.

    With a matmul, or with `measure`, each row also has the time of a whole kernel.
    """
    gemm = one_gemm(op, "pipeline") or (USUAL_GEMM if measure else None)
    if gemm:
        times = {"latency": latency, "transfer": transfer, "compute": compute, "source": source}
        refuse_unused("a real matmul sets that itself; drop one of the two", **times)
    if measure:
        refuse_unused("Triton chooses that for the kernel that --measure runs", registers=registers)
    device = gpu(or_present(chip, measure), "pipeline").with_figure(
        "memory.latency", latency, "--latency"
    )
    tile = Tile(Gemm(*units.parse_shape(block, "128x128x64", "--block")), device.dtype(dtype))
    if transfer is not None:
        refuse_unused("--transfer already sets that time; drop one of the two", source=source)
    source = choose(source or "l2", ("l2", "dram"), "--source")
    spread = units.parse_quantity(jitter, units.SHARE, "--jitter", allow_zero=True)
    seed = units.parse_count(seed, "--seed", minimum=0)
    setting = TileChip(device, tile.dtype)
    loop, working, keys = _loop(setting, tile, source, transfer, compute)
    smem_per_block = device.need("sm.smem_per_block")
    max_stages = tile.max_stages(smem_per_block)
    needed = loop.stages_for(spread, seed)
    depths = _depths(stages, needed)
    first, no_occupancy = _block(setting, tile, warps, registers, is_needed=bool(gemm))
    resident = [replace(first, stages=depth).blocks_per_sm if first else None for depth in depths]
    if any(
        blocks == 0 and depth <= max_stages for blocks, depth in zip(resident, depths, strict=True)
    ):
        max_stages = 0  # shared memory has the room, but the SM lacks registers or warps
    rows: list[Row] = [
        {
            "stages": depth,
            "utilization": loop.simulated_utilization(depth, spread, seed),
            "closed_form_utilization": loop.utilization(depth),
            "smem_bytes": depth * tile.stage_bytes,
            "fits": depth <= max_stages and blocks != 0,
            "blocks_per_sm": blocks,
            "sm_utilization": blocks and loop.shared_utilization(blocks, depth, spread, seed),
        }
        for depth, blocks in zip(depths, resident, strict=True)
    ]
    summary: Record = {
        "chip": device.name,
        "dtype": tile.dtype.name,
        "block": display.shape(tile.shape),
        "source": source,
        "stage_bytes": tile.stage_bytes,
        "latency_s": loop.latency_s,
        "transfer_s": loop.transfer_s,
        "compute_s": loop.compute_s,
        "jitter": spread,
        "seed": seed,
        "stages_needed": needed,
        "smem_bytes": needed * tile.stage_bytes,
        "max_stages": max_stages,
        "max_utilization": loop.max_utilization,
    }
    traced = depths if stages is not None else [min(needed, MAX_STAGES)]
    origin = "a given transfer time" if transfer is not None else source.upper()
    report = Report(
        "pipeline",
        summary,
        rows,
        _verdict(loop, tile, needed, max_stages, _cheaper_depth(loop, rows, needed)),
        View(
            f"{device.title}: {summary['block']} {tile.dtype.name} tiles from {origin}",
            summary=["stage_bytes", "latency_s", "transfer_s", "compute_s"]
            + (["jitter", "seed"] if spread else [])
            + ["stages_needed", "max_stages"],
            columns=list(rows[0]),
            chart=_chart(rows),
            drawing=_trace(loop, traced, spread, seed) if trace else (),
        ),
        warnings=device.caveats(keys) + no_occupancy,
        explanation=[*working, *_working(loop, tile, smem_per_block)],
    )
    return with_matmul(report, setting, first, gemm, measure) if first and gemm else report


def _loop(
    gpu: TileChip, tile: Tile, source: str, transfer: Quantity | None, compute: Quantity | None
) -> tuple[Pipeline, list[str], list[str]]:
    """Returns a step's three times, their working, and the spec's figures that they rest on."""
    chip, working, keys = gpu.chip, [], ["memory.latency", "sm.smem_per_block"]
    if compute is None:
        compute_s, flops_per_s = gpu.compute_s(tile), gpu.core_flops_per_s
        line = f"{display.flops(tile.shape.flops)} / {display.rate(flops_per_s)} per SM"
        working.append(
            f"compute = {display.in_ops(line, tile.dtype.name)} = {display.seconds(compute_s)}"
        )
    else:
        compute_s = units.parse_quantity(compute, units.TIME, "--compute")
    if transfer is None:
        bytes_per_s = gpu.core_bytes_per_s(source, "--transfer")
        transfer_s = gpu.transfer_s(tile, source)
        keys.append(LEVEL_KEYS[source])
        working.append(
            f"transfer = {display.size(tile.stage_bytes)} / {display.bandwidth(bytes_per_s)} "
            f"per SM = {display.seconds(transfer_s)}"
        )
    else:
        transfer_s = units.parse_quantity(transfer, units.TIME, "--transfer")
    return Pipeline(chip.need("memory.latency", "--latency"), transfer_s, compute_s), working, keys


def _block(
    setting: TileChip, tile: Tile, warps: object, registers: object, is_needed: bool
) -> tuple[Block | None, list[str]]:
    warp_count = optional_count(warps, "--warps", maximum=1024)
    register_count = optional_count(registers, "--registers", maximum=65536)
    try:
        return setting.block(tile, warp_count, 1, register_count), []
    except InputError as missing:
        if is_needed:
            raise
        return None, [f"No blocks per SM: {missing}."]


def _cheaper_depth(loop: Pipeline, rows: list[Row], needed: int) -> str | None:
    """Finds a shallower pipeline that does as well, because more blocks then share the SM."""
    for row in rows:
        stages, shared = row["stages"], row["sm_utilization"] or 0
        if stages < needed and shared >= NEARLY_BEST * loop.max_utilization:
            return f"so do {stages} with {row['blocks_per_sm']} blocks on each SM"
    return None


def _depths(stages: object, needed: int) -> list[int]:
    if stages is None:
        usual = range(1, min(max(_USUAL_STAGES, needed), 2 * _USUAL_STAGES) + 1)
        return sorted({*usual, min(needed, MAX_STAGES)})
    if not (depths := units.parse_counts(stages, "--stages", MAX_STAGES)):
        raise InputError("--stages: it names no depth; write it like 4, 2,4,6 or 1-12")
    return depths


def _working(loop: Pipeline, tile: Tile, smem_per_block: float) -> list[str]:
    times = (loop.latency_s, loop.transfer_s, loop.compute_s)
    trip, step = display.seconds(loop.round_trip_s), display.seconds(loop.shortest_step_s)
    return [
        f"a tile holds its buffer for {' + '.join(map(display.seconds, times))} = {trip}",
        f"stages with no jitter = {trip} / {step} (the slower of transfer and compute) = "
        f"{display.number(loop.round_trip_s / loop.shortest_step_s, 3)}, so {loop.stages_needed}",
        f"closed form = min(stages × {display.seconds(loop.compute_s)} / {trip}, "
        f"{display.percent(loop.max_utilization)})",
        f"stages that fit = {display.size(smem_per_block)} / {display.size(tile.stage_bytes)}, "
        f"so {tile.max_stages(smem_per_block)}",
    ]


def _verdict(loop: Pipeline, tile: Tile, needed: int, max_stages: int, cheaper: str | None) -> str:
    cost = f"{display.counted(needed, 'stage')} ({display.size(needed * tile.stage_bytes)})"
    if max_stages == 0:
        return "This block does not fit an SM even with one stage; `perfcalc tile` says why."
    if needed > max_stages:
        return (
            f"Hiding the latency takes {cost}, but shared memory holds {max_stages}, for at most "
            f"{display.percent(loop.utilization(max_stages))}; a larger m and n do more per byte."
        )
    if loop.max_utilization < NEARLY_BEST:
        return (
            f"{cost} hide the latency, but a transfer takes "
            f"{display.times(1 / loop.max_utilization)} as long as its compute, so no depth passes "
            f"{display.percent(loop.max_utilization)}; only more reuse or bandwidth would."
        )
    rest = cheaper or "more only cost shared memory"
    return f"{cost} let one block hide the latency and keep the cores busy; {rest}."


def _trace(loop: Pipeline, depths: list[int], jitter: float, seed: int) -> list[str]:
    lines: list[str] = []
    for depth in depths[:_USUAL_STAGES]:
        steps = loop.simulate(depth, _TRACED_TILES, jitter, seed)
        lines += ["", *timeline(display.counted(depth, "stage"), steps)]
    return lines[1:]


def _chart(rows: list[Row]) -> Chart:
    def curve(label: str, key: str) -> Series:
        return Series(label, [(row["stages"], 100 * row[key]) for row in rows if row[key]])

    series = [
        curve("closed form", "closed_form_utilization")._replace(style="dashed"),
        curve("one block", "utilization"),
        curve("every block that fits", "sm_utilization"),
    ]
    return Chart("stages", "utilization, %", [each for each in series if each.points])
