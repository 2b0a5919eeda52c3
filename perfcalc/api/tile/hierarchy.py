"""`tile --block`: one tile, down the hierarchy from DRAM to the arithmetic."""

import operator
from dataclasses import replace
from typing import NamedTuple

from perfcalc import display
from perfcalc.api.common.charts import roofline_chart
from perfcalc.api.tile.measured import triton_config, with_times
from perfcalc.api.tile.shapes import Shape, parse_patch
from perfcalc.errors import InputError
from perfcalc.models.tile.block import Block, Patch, Tile
from perfcalc.models.tile.chip import Level, TileChip
from perfcalc.models.tile.tiled_gemm import NO_CLUSTER, TiledGemm
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Record, Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.matmul import Gemm

_USUAL_STAGES = 3
_ALIGNMENT = 16
_MOST_GRID_LINES = 128
_CLUSTERS_SINCE = 9.0
_REMEDIES = {
    "padding": "a tile that divides the sizes",
    "idle SMs": "a tile whose count is nearer a multiple of the SMs",
    "shared-memory reads": "a larger warp tile",
    "a slower instruction": "a tile of 64 rows or more",
    "barriers and loads": "a second block on each SM, or TMA loads,",
    "launch": "fusing it with its neighbours",
    "L2 traffic": "a larger tile or a cluster",
    "exposed latency": "more stages",
    "fill and store": "a persistent kernel that overlaps them",
    "DRAM traffic": "larger sizes or another --group",
}
_SHOWN = (
    *("stage_bytes", "max_stages", "stages", "smem_bytes", "warps", "accumulators_per_thread"),
    *("tensor_memory_bytes", "blocks_per_sm", "limiter", "dram_fraction_of_peak"),
    *("operands_per_mac", "tiles", "tile_efficiency", "waves", "wave_efficiency", "l2_hit_rate"),
    *("estimate_s", "time_s", "error"),
)


class Choices(NamedTuple):
    stages: int | None
    warps: int | None
    registers: int | None
    warp_tile: Shape | None
    thread_tile: Shape | None
    mma: Gemm | None
    cluster: Patch
    group: int


def mma_record(shape: Gemm) -> Record:
    return {
        "mma": f"m{shape.m}n{shape.n}k{shape.k}",
        "macs": shape.macs,
        "operands_per_mac": Patch(shape.m, shape.n).operands_per_mac,
        "a_reuse": shape.n,
        "b_reuse": shape.m,
    }


def tile_record(setting: TileChip, tile: Tile) -> tuple[Row, list[str]]:
    """Returns the figures that follow from the tile's shape alone, and their working."""
    smem, dram = setting.roof("smem"), setting.roof("dram")
    (m, n, k), most = tile.shape, tile.max_stages(setting.smem_per_block)
    record = {
        "chip": setting.chip.name,
        "dtype": tile.dtype.name,
        "block": display.shape(tile.shape),
        "flops_per_byte": tile.flops_per_byte,
        "smem_ridge_flops_per_byte": smem.ridge_flops_per_byte,
        "dram_ridge_flops_per_byte": dram.ridge_flops_per_byte,
        "smem_fraction_of_peak": smem.fraction_of_peak(tile.flops_per_byte),
        "dram_fraction_of_peak": dram.fraction_of_peak(tile.flops_per_byte),
        "stage_bytes": tile.stage_bytes,
        "max_stages": most,
    }
    working = [
        f"{source} needs {display.rate(roof.flops_per_s)} / {display.bandwidth(roof.bytes_per_s)} "
        f"= {display.intensity(roof.ridge_flops_per_byte)}"
        for source, roof in (("shared memory", smem), ("DRAM", dram))
    ]
    working.append(
        f"stage = ({m} + {n}) × {k} × {display.number(tile.dtype.size_bytes)} B = "
        f"{display.size(tile.stage_bytes)}, for {display.intensity(tile.flops_per_byte)}; "
        f"{display.size(setting.smem_per_block)} holds {most}"
    )
    return record, [display.in_ops(line, tile.dtype.name) for line in working]


def gemm_record(plan: TiledGemm) -> Row:
    return {
        "tiles": plan.tiles,
        "tile_efficiency": plan.tile_efficiency,
        "waves": plan.waves,
        "wave_efficiency": plan.wave_efficiency,
        "group": plan.group,
        "l2_hit_rate": plan.l2_hit_rate,
        "l2_bytes": plan.l2_read_bytes,
        "dram_bytes": plan.dram_bytes,
        "estimate_s": plan.estimate_s,
    }


def gemm_working(plan: TiledGemm) -> list[str]:
    factors = (f"{x:.3f} ({cause})" for cause, x in plan.slowdowns.items() if round(x, 3) != 1)
    return [
        f"waves = ceil({plan.grid.m:,} × {plan.grid.n:,} tiles / ({plan.gpu.sms} SMs × "
        f"{plan.block.blocks_per_sm})) = {plan.waves:,}, each about "
        f"{display.shape(map(round, plan.wave))} tiles",
        f"L2 hit rate = 1 − {display.size(plan.dram_read_bytes)} from DRAM / "
        f"{display.size(plan.l2_read_bytes)} read = {display.percent(plan.l2_hit_rate)}",
        f"estimate = {' × '.join([f'{display.seconds(plan.peak_s)} at peak', *factors])} = "
        f"{display.seconds(plan.estimate_s)}",
    ]


def warnings_for(setting: TileChip, choices: Choices, gemm: Gemm | None) -> list[str]:
    keys = ["sm.smem_per_block", "memory.bandwidth", "l2.bytes_per_clock"]
    is_probed = setting.chip.get("measured.dram.latency")
    warnings = setting.chip.caveats(keys + ["memory.latency"] * (bool(gemm) and not is_probed))
    if choices.cluster != NO_CLUSTER and not setting.chip.at_least(_CLUSTERS_SINCE):
        warnings.append(f"{setting.chip.name} has no clusters; the multicast is a what-if.")
    return warnings + (estimate_warnings(setting, gemm) if gemm else [])


def estimate_warnings(setting: TileChip, gemm: Gemm) -> list[str]:
    sizes = (("k", gemm.k, "loads"), ("n", gemm.n, "stores"))
    warnings = [
        f"{name} is no multiple of {_ALIGNMENT}, so Triton {does} one element at a time and may "
        f"take several times the estimate; pad {name}."
        for name, size, does in sizes
        if size % _ALIGNMENT
    ]
    if not setting.has_wgmma or setting.dtype.bits != 16:
        warnings.append(
            "The estimate is fitted to 16-bit matmuls on Hopper, and is a first guess for "
            f"{setting.dtype.name} on {setting.chip.name}; --measure checks it."
        )
    return warnings


def hierarchy_report(
    setting: TileChip, tile: Tile, choices: Choices, gemm: Gemm | None, measure: bool
) -> Report:
    summary, working = tile_record(setting, tile)
    stages = choices.stages or max(1, min(_USUAL_STAGES, summary["max_stages"]))
    block = setting.block(tile, choices.warps, stages, choices.registers)
    block, inner = _inner_levels(setting, block, choices)
    _check_possible(block, choices)
    shared = Patch(tile.shape.m * choices.cluster.m, tile.shape.n * choices.cluster.n)
    levels = [Level("block", tile.patch, "L2"), *inner]
    if choices.cluster != NO_CLUSTER:
        levels[:1] = [Level("cluster", shared, "L2"), Level("block", tile.patch, "multicast")]
    summary |= {
        "cluster_flops_per_byte": shared.flops_per_byte(tile.dtype),
        "stages": stages,
        "smem_bytes": block.smem_bytes,
        "warps": block.warps,
        "accumulators_per_thread": block.accumulators_per_thread,
        "tensor_memory_bytes": tile.accumulator_bytes if block.tensor_memory_bytes else None,
        "registers": block.registers,
        "blocks_per_sm": block.blocks_per_sm,
        "limiter": block.limiter,
        "fits": block.blocks_per_sm > 0,
        **(mma_record(choices.mma) if choices.mma else {}),
    }
    if not choices.registers:
        working.append(
            f"registers = {block.accumulators_per_thread} accumulators + {block.other_registers} "
            f"(estimated) for each of {block.threads:,} threads"
        )
    rows = [_level_row(setting, level, gemm) for level in levels]
    plan = None
    if gemm and block.blocks_per_sm:
        plan = setting.plan(gemm, block, choices.cluster, choices.group, inner[0])
        summary |= gemm_record(plan) | {"triton_config": triton_config(plan)}
        wave = Patch(round(plan.wave[0]) * tile.shape.m, round(plan.wave[1]) * tile.shape.n)
        rows.insert(0, _level_row(setting, Level("wave", wave, "DRAM"), gemm, plan.dram_bytes))
        working += gemm_working(plan)
    report = Report(
        "tile",
        summary,
        list(rows),
        _verdict(block, plan, summary, rows),
        View(
            f"{setting.chip.title}: a {summary['block']} {tile.dtype.name} tile",
            summary=_SHOWN,
            columns=list(rows[0]),
            chart=_chart(setting, rows)._replace(beside=[_nesting(tile.patch, inner)]),
        ),
        warnings=warnings_for(setting, choices, gemm),
        explanation=working,
    )
    if not measure or plan is None:
        return report
    measured: Row = {}
    report = with_times(report, setting.chip, [(measured, plan)])
    verdict = _timed_verdict(plan, measured["time_s"])
    return replace(report, summary=report.summary | measured, verdict=verdict)


def _check_possible(block: Block, choices: Choices) -> None:
    if choices.registers and choices.registers < block.accumulators_per_thread:
        raise InputError(
            f"--registers: its accumulators alone take {block.accumulators_per_thread}; give more"
        )
    if choices.mma and any(map(operator.gt, choices.mma, block.tile.shape)):
        raise InputError("--mma: it is larger than the block; choose a smaller one")


def _inner_levels(setting: TileChip, block: Block, choices: Choices) -> tuple[Block, list[Level]]:
    """Returns the block with its final warp count, and the levels inside it."""
    patch, warp_size = block.tile.patch, block.sm.warp_size
    if choices.warp_tile is not None:
        reader = Level(
            "warp", parse_patch(choices.warp_tile, patch, "--warp-tile"), "shared memory"
        )
        warps = patch.outputs // reader.patch.outputs
        if choices.warps not in (None, warps):
            raise InputError(f"--warps: that --warp-tile makes {warps} warps; drop one of the two")
        block = replace(block, warps=warps)
    elif choices.thread_tile is not None and choices.warps is None:
        threads = patch.outputs // parse_patch(choices.thread_tile, patch, "--thread-tile").outputs
        block = replace(block, warps=-(-threads // warp_size))
        reader = Level("warp", patch.split(block.warps) or patch, "shared memory")
    else:
        if choices.warps is None and patch.split(block.warps) is None:
            block = replace(block, warps=1)
        reader = setting.reader(block)
    innermost = setting.innermost(reader.patch, warp_size) if reader.name == "warp" else None
    if choices.thread_tile is not None:
        thread = parse_patch(choices.thread_tile, reader.patch, "--thread-tile")
        innermost = Level("thread", thread, "registers")
    elif choices.mma:
        innermost = Level("MMA", Patch(choices.mma.m, choices.mma.n), "registers")
    return block, [reader, *([innermost] if innermost else [])]


def _level_row(
    setting: TileChip, level: Level, gemm: Gemm | None, moved: float | None = None
) -> Row:
    intensity = level.patch.flops_per_byte(setting.dtype)
    if gemm and moved:
        intensity = gemm.flops / moved
    elif gemm:
        moved = level.patch.read_bytes(gemm, setting.dtype)
    roof = setting.fed_from(level.source)
    return {
        "level": level.name,
        "tile": display.shape(level.patch),
        "source": level.source,
        "flops_per_byte": intensity,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte if roof else None,
        "fraction_of_peak": roof.fraction_of_peak(intensity) if roof else None,
        "bytes": moved,
    }


def _verdict(block: Block, plan: TiledGemm | None, summary: Row, rows: list[Row]) -> str:
    if not summary["fits"]:
        remedy = {"shared_memory": "fewer stages or a smaller k", "warps": "fewer warps"}.get(
            block.limiter, "a smaller m and n"
        )
        if (
            block.limiter == "registers"
            and replace(block, warps=2 * block.warps).limits["registers"]
        ):
            remedy = "more warps"
        return f"This block does not fit an SM's {block.limiter.replace('_', ' ')}; use {remedy}."
    if plan:
        return _timed_verdict(plan)
    starved = min(rows, key=lambda row: row["fraction_of_peak"] or 1)
    if (starved["fraction_of_peak"] or 1) < 1:
        return (
            f"It fits, but {starved['source']} feeds each {starved['level']} at only "
            f"{display.percent(starved['fraction_of_peak'])} of peak; a larger tile there would "
            "help."
        )
    if summary["dram_fraction_of_peak"] == 1:
        return "It fits and every level keeps up, even if nothing hits in L2."
    return (
        "It fits and the chip's own memories keep up; DRAM alone would give "
        f"{display.percent(summary['dram_fraction_of_peak'])} of peak, so the rest must hit in L2."
    )


def _timed_verdict(plan: TiledGemm, time_s: float | None = None) -> str:
    share = display.percent(plan.peak_s / plan.estimate_s)
    pace = f"It fits, and should run at {share} of peak"
    if time_s:
        reached = display.percent(plan.peak_s / time_s)
        pace = f"It ran at {reached} of peak, where the model says {share}"
    cost = plan.main_loss
    return f"{pace}; its main cost is {cost}, which {_REMEDIES[cost]} would cut."


def _nesting(block: Patch, inner: list[Level]) -> Chart:
    """Draws the block's outputs, with each level's grid inside one tile of the level above."""
    series = [Series(f"block {display.shape(block)}", _grid(block, block), "line", colour=1)]
    outer = block
    for colour, level in zip((2, 0), inner, strict=False):
        patch = Patch(min(level.patch.m, outer.m), min(level.patch.n, outer.n))
        label = f"{level.name} {display.shape(level.patch)}"
        series.insert(0, Series(label, _grid(outer, patch), "line", colour=colour))
        outer = patch
    return Chart("n: columns of outputs", "m: rows of outputs", series)


def _grid(whole: Patch, part: Patch) -> list[tuple[float, float]]:
    """Returns one line that snakes along every row and column of the grid."""
    rows = [*range(0, whole.m, max(part.m, whole.m // _MOST_GRID_LINES)), whole.m]
    columns = [*range(0, whole.n, max(part.n, whole.n // _MOST_GRID_LINES)), whole.n]
    across = [(x, y) for y in rows for x in (0, whole.n, 0)]
    return [*across, (0, 0), *((x, y) for x in columns for y in (0, whole.m, 0))]


def _chart(setting: TileChip, rows: list[Row]) -> Chart:
    roofs, marks = [], []
    for colour, source in enumerate(("DRAM", "L2", "shared memory")):
        if roof := setting.fed_from(source):
            roofs.append((Series(f"from {source}", (), "line", colour=colour), roof))
            for row in (row for row in rows if row["source"] == source):
                point = (row["flops_per_byte"], roof.bound_flops_per_s(row["flops_per_byte"]))
                marks.append(Series(row["level"], [point], "points", [row["tile"]], colour))
    return roofline_chart(roofs, marks, setting.dtype.name)
