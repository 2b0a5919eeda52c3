"""`tile matmul ...`: the tiles that fit, ranked, with the reason that each loses."""

from dataclasses import replace

from perfcalc import display
from perfcalc.api.tile.hierarchy import Choices, gemm_record, gemm_working, warnings_for
from perfcalc.api.tile.measured import config_lines, triton_config, with_times
from perfcalc.errors import InputError
from perfcalc.models.tile.block import Block
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.hopper_choice import fastest_on_hopper
from perfcalc.models.tile.hopper_time import STEP_BYTES
from perfcalc.models.tile.search import plain_plan, rank_tiles, spills
from perfcalc.models.tile.tiled_gemm import TiledGemm
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.matmul import Gemm, Matmul

_TIE = 1.02
"""The model cannot tell apart two estimates that are closer than this."""
_SHOWN = ("block", "stages", "warps", "blocks_per_sm", "waves", "estimate_s", "reason")
_SHOWN_MEASURED = ("block", "stages", "warps", "estimate_s", "time_s", "error", "reason")


def ranking_report(setting: TileChip, gemm: Gemm, choices: Choices, measure: bool) -> Report:
    plans, too_large = rank_tiles(
        setting, gemm, choices.stages, choices.warps, choices.cluster, choices.group
    )
    if not plans:
        raise InputError("--stages, --warps: no tile fits an SM with these; choose smaller ones")
    best = plans[0]
    rows = [_row(plan, best, rank) for rank, plan in enumerate(plans, 1)]
    blank = dict.fromkeys(rows[0])
    rows += [
        blank
        | _block_record(block)
        | {"reason": f"too large for {block.limiter.replace('_', ' ')}"}
        for block in too_large
    ]
    bound_s = setting.roof().bound_s(gemm.flops, Matmul(*gemm).bytes_moved(setting.dtype))
    ours = _our_kernel(setting, gemm)
    report = Report(
        "tile",
        {"chip": setting.chip.name, "dtype": setting.dtype.name, **rows[0], "bound_s": bound_s}
        | ours,
        list(rows),
        f"{_named(rows[0])} is best, at {display.seconds(best.estimate_s)} against a bound of "
        f"{display.seconds(bound_s)}; its main cost is {best.main_loss}.",
        View(
            f"{setting.chip.title}: {setting.dtype.name} tiles for m={gemm.m} n={gemm.n} "
            f"k={gemm.k}",
            columns=_SHOWN,
            lead=config_lines(rows[0]["triton_config"]),
            notes=[_ours_in_words(ours)],
            chart=_chart(rows),
        ),
        warnings=warnings_for(setting, choices, gemm),
        explanation=[
            f"{row['block']}: {line}"
            for row, plan in zip(rows[:3], plans, strict=False)
            for line in gemm_working(plan)
        ],
    )
    if not measure:
        return report
    return _with_winner(
        with_times(report, setting.chip, list(zip(rows, plans, strict=False))), rows
    )


def _our_kernel(setting: TileChip, gemm: Gemm) -> Row:
    """Describes the kernel that `perfcalc.ops.matmul` runs, which is not among those ranked."""
    chip, dtype, chosen = setting.chip, setting.dtype, None
    is_aligned = dtype.bytes_of(gemm.k) % 16 == dtype.product.bytes_of(gemm.n) % 16 == 0
    has_tma = chip.get("compute_capability") == "9.0" and is_aligned and dtype.name != "fp32"
    if has_tma and dtype.name in ("bf16", "fp16", "fp8"):
        chosen = fastest_on_hopper(chip.get("cores"), gemm, dtype)
    if chosen is None:
        block = plain_plan(setting, gemm, has_tma).block.tile.shape
        return {
            "kernel": "persistent" if has_tma else "portable",
            "kernel_block": display.shape(block),
            "kernel_splits": 1,
        }
    tiling = chosen[1]
    depth = int(tiling.steps_at_once * STEP_BYTES / dtype.size_bytes)
    return {
        "kernel": tiling.kernel.removesuffix("_fp8"),
        "kernel_block": display.shape((tiling.rows, tiling.columns, depth)),
        "kernel_splits": tiling.splits,
    }


def _ours_in_words(ours: Row) -> str:
    split = f", with k split {ours['kernel_splits']} ways" * (ours["kernel_splits"] > 1)
    kernel, block = ours["kernel"], ours["kernel_block"]
    return f"perfcalc's own matmul runs this in its {kernel} kernel, on {block} tiles{split}."


def _with_winner(report: Report, rows: list[Row]) -> Report:
    """The summary, and the configuration to paste, become those of the fastest that was run."""
    if not (timed := [row for row in rows if row["time_s"]]):
        return report
    winner, pick = min(timed, key=lambda row: row["time_s"]), rows[0]
    share = winner["time_s"] / pick["time_s"] if pick["time_s"] else None
    verdict = f"{_named(winner)} ran fastest, in {display.seconds(winner['time_s'])}"
    if winner is pick:
        verdict += ", as the model said."
    else:
        fate = f"reached {display.percent(share)} of that speed" if share else "did not run"
        verdict += f"; the model's pick, {pick['block']}, {fate}."
    return replace(
        report,
        summary=report.summary | winner | {"fraction_of_best": share},
        verdict=verdict,
        view=report.view._replace(
            summary=["mean_error"],
            columns=_SHOWN_MEASURED,
            lead=config_lines(winner["triton_config"]),
            chart=_chart(rows),
        ),
    )


def _named(row: Row) -> str:
    return f"{row['block']} with {display.counted(row['stages'], 'stage')} and {row['warps']} warps"


def _chart(rows: list[Row]) -> Chart:
    def points(key: str) -> list[tuple[float, float]]:
        return [(index, row[key] * 1e6) for index, row in enumerate(rows) if row.get(key)]

    names = [row["block"] for row in rows if row["fits"]]
    series = [Series("estimate", points("estimate_s"), "bars", names)]
    if measured := points("time_s"):
        series.append(Series("measured", measured, "points"))
    return Chart("tile", "µs", series)


def _block_record(block: Block) -> Row:
    return {
        "block": display.shape(block.tile.shape),
        "stages": block.stages,
        "warps": block.warps,
        "smem_bytes": block.smem_bytes,
        "blocks_per_sm": block.blocks_per_sm,
        "fits": block.blocks_per_sm > 0,
    }


def _row(plan: TiledGemm, best: TiledGemm, rank: int) -> Row:
    reason = "ties" if plan.estimate_s <= _TIE * best.estimate_s else plan.main_loss_against(best)
    return {
        "rank": rank,
        **_block_record(plan.block),
        **gemm_record(plan),
        "reason": "best" if plan is best else "spills registers" if spills(plan.block) else reason,
        "triton_config": triton_config(plan),
    }
