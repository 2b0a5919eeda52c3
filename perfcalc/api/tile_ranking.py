"""`tile matmul ...`: the tiles that fit, ranked, with the reason that each loses."""

from collections.abc import Iterator
from itertools import product

from perfcalc import display
from perfcalc.api.tile_hierarchy import Choices, Figures, gemm_record, gemm_working, warnings_for
from perfcalc.errors import InputError
from perfcalc.models.tile import Block, Tile
from perfcalc.models.tile_chip import TileChip
from perfcalc.models.tiled_gemm import TIE, TiledGemm
from perfcalc.report.chart import Chart, Series
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops import Gemm

_ROWS, _COLUMNS = (16, 32, 64, 128, 256), (32, 64, 128, 256)
_STAGES = range(2, 9)


def ranking_report(setting: TileChip, gemm: Gemm, choices: Choices) -> Report:
    plans, too_large = [], []
    for m, n in product(_ROWS, _COLUMNS):
        blocks = list(_variants(setting, m, n, choices))
        fitting = [
            TiledGemm(gemm, b, setting.reader(b).patch, setting.gpu, choices.cluster, choices.group)
            for b in blocks
            if b.blocks_per_sm
        ]
        if fitting:  # of those that tie, the first: the usual k, and the fewest stages
            best_s = min(plan.estimate_s for plan in fitting)
            plans.append(next(plan for plan in fitting if plan.estimate_s <= TIE * best_s))
        else:
            too_large += blocks[:1]
    if not plans:
        raise InputError("--stages, --warps: no tile fits an SM with these; choose smaller ones")
    plans.sort(key=lambda plan: (float(f"{plan.estimate_s:.9g}"), plan.l2_read_bytes))
    best = plans[0]
    rows = [_row(plan, best, rank) for rank, plan in enumerate(plans, 1)]
    blank = dict.fromkeys(rows[0])
    rows += [
        blank
        | _block_record(block)
        | {"reason": f"too large for {block.limiter.replace('_', ' ')}"}
        for block in too_large
    ]
    dram = setting.roof("DRAM")
    assert dram
    bound_s = dram.bound_s(gemm.flops, setting.dtype.bytes_of(gemm.operands + gemm.m * gemm.n))
    summary = {
        "chip": setting.chip.name,
        "dtype": setting.dtype.name,
        **rows[0],
        "bound_s": bound_s,
    }
    bars = list(enumerate(plan.estimate_s * 1e6 for plan in plans))
    names = [row["block"] for row in rows[: len(plans)]]
    return Report(
        "tile",
        summary,
        list(rows),
        f"{summary['block']} with {best.block.stages} stages and {best.block.warps} warps is best, "
        f"at {display.seconds(best.estimate_s)} against a bound of {display.seconds(bound_s)}; its "
        f"main cost is {best.main_loss}.",
        View(
            f"{setting.chip.title}: {setting.dtype.name} tiles for m={gemm.m} n={gemm.n} "
            f"k={gemm.k}",
            columns=("block", "stages", "warps", "blocks_per_sm", "waves", "estimate_s", "reason"),
            chart=Chart("tile", "µs", [Series("estimate", bars, "bars", names)]),
        ),
        warnings=warnings_for(setting, choices, gemm),
        explanation=[
            f"{name}: {line}"
            for name, plan in zip(names[:3], plans, strict=False)
            for line in gemm_working(plan)
        ],
    )


def _variants(setting: TileChip, m: int, n: int, choices: Choices) -> Iterator[Block]:
    depths = (setting.usual_k, setting.usual_k // 2, setting.usual_k * 2)
    for k, stages in product(depths, [choices.stages] if choices.stages else _STAGES):
        yield setting.block(Tile(Gemm(m, n, k), setting.dtype), choices.warps, stages)


def _block_record(block: Block) -> Figures:
    return {
        "block": display.shape(block.tile.shape),
        "stages": block.stages,
        "warps": block.warps,
        "smem_bytes": block.smem_bytes,
        "blocks_per_sm": block.blocks_per_sm,
        "fits": block.blocks_per_sm > 0,
    }


def _row(plan: TiledGemm, best: TiledGemm, rank: int) -> Figures:
    reason = "ties" if plan.estimate_s <= TIE * best.estimate_s else plan.main_loss_against(best)
    return {
        "rank": rank,
        **_block_record(plan.block),
        **gemm_record(plan),
        "reason": "best" if plan is best else reason,
    }
