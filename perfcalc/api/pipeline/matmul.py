"""`pipeline matmul ...` and `pipeline --measure`: what each depth does to a whole matmul."""

from collections.abc import Iterator
from dataclasses import replace

from perfcalc import display
from perfcalc.api.tile.hierarchy import estimate_warnings, gemm_working
from perfcalc.api.tile.measured import with_times
from perfcalc.errors import InputError
from perfcalc.models.tile.block import Block
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.tiled_gemm import TiledGemm
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report
from perfcalc.workloads.ops.matmul import Gemm

USUAL_GEMM = Gemm(4096, 4096, 4096)
_SHOWN = ("stages", "smem_bytes", "blocks_per_sm", "utilization", "estimate_s", "time_s", "error")


def with_matmul(
    report: Report, setting: TileChip, block: Block, gemm: Gemm, measure: bool
) -> Report:
    """Adds a whole matmul's estimates to `report`, which has a row for each depth of `block`."""
    rows: list[Row] = [{**row, "estimate_s": None} for row in report.rows]
    planned = [
        (row, setting.plan(gemm, replace(block, stages=row["stages"])))
        for row in rows
        if row["fits"]
    ]
    if not planned:
        raise InputError("--block: it fits an SM at none of these depths; `perfcalc tile` says why")
    for row, plan in planned:
        row["estimate_s"] = plan.estimate_s
    report = replace(report, rows=list(rows))
    if measure:
        report = with_times(report, setting.chip, planned)
    pick, plan = min(planned, key=lambda pair: pair[1].estimate_s)
    best = min((r for r in rows if r.get("time_s")), key=lambda row: row["time_s"], default=None)
    summary: Row = {"shape": f"m={gemm.m} n={gemm.n} k={gemm.k}", "picked_stages": pick["stages"]}
    if best:
        share = best["time_s"] / pick["time_s"] if pick["time_s"] else None
        summary |= {"best_stages": best["stages"], "fraction_of_best": share}
    return replace(
        report,
        summary=report.summary | summary,
        verdict=f"{_outcome(pick, best)}; {_why_no_deeper(plan)}.",
        view=report.view._replace(
            title=f"{setting.chip.title}: {report.summary['block']} {setting.dtype.name} tiles "
            f"with {block.warps} warps",
            summary=["shape", "stage_bytes", "max_stages", "mean_error"],
            columns=_SHOWN,
            chart=_chart(rows, gemm),
        ),
        warnings=report.warnings + estimate_warnings(setting, gemm),
        explanation=[*report.explanation, *_working(planned)],
    )


def _working(planned: list[tuple[Row, TiledGemm]]) -> Iterator[str]:
    for row, plan in planned:
        yield f"{display.counted(row['stages'], 'stage')}: {gemm_working(plan)[-1]}"


def _outcome(pick: Row, best: Row | None) -> str:
    text = f"The model picks {display.counted(pick['stages'], 'stage')}"
    if best is pick:
        text += ", which ran fastest"
    elif best:
        text += f", and {best['stages']} ran fastest"
        if pick["time_s"]:
            text += f", by {display.percent(pick['time_s'] / best['time_s'] - 1)}"
    return text


def _why_no_deeper(plan: TiledGemm) -> str:
    """Says what one more stage would do, whether or not the sweep holds it."""
    block = plan.block
    deeper = replace(plan, block=replace(block, stages=block.stages + 1))
    if not (blocks := deeper.block.blocks_per_sm):
        return "no deeper one fits"
    if deeper.estimate_s < plan.estimate_s:
        return f"it expects {deeper.block.stages} to be faster, so add that to --stages"
    if block.stages >= plan.k_steps:
        return f"a loop of {display.counted(plan.k_steps, 'step')} cannot use more"
    cause = deeper.main_loss_against(plan)
    if cause == "L2 traffic":
        return "one more would slow the L2 by more than the latency that it hides"
    if blocks < block.blocks_per_sm:
        return (
            f"from {block.stages} to {deeper.block.stages}, shared memory holds "
            f"{display.counted(blocks, 'block')} on an SM and not {block.blocks_per_sm}, so less "
            "work covers each block's barriers, loads and stores"
        )
    return "one more would take longer to fill than the latency that it hides"


def _chart(rows: list[Row], gemm: Gemm) -> Chart:
    def rates(key: str) -> list[tuple[float, float]]:
        return [(row["stages"], gemm.flops / row[key] / 1e12) for row in rows if row.get(key)]

    series = [
        Series("estimate", rates("estimate_s")),
        Series("measured", rates("time_s"), "points"),
    ]
    return Chart("stages", "TFLOP/s", [each for each in series if each.points])
