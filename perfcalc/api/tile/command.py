"""`perfcalc tile`: whether a GEMM tile feeds the tensor cores and fits, and which tile is best."""

from perfcalc import display, units
from perfcalc.api.common.inputs import Chips, gpu, optional_count, or_present, refuse_unused
from perfcalc.api.tile.hierarchy import Choices, hierarchy_report, mma_record, tile_record
from perfcalc.api.tile.ranking import ranking_report
from perfcalc.api.tile.shapes import Shape, one_gemm, parse_mma
from perfcalc.errors import InputError
from perfcalc.models.tile.block import Patch, Tile
from perfcalc.models.tile.chip import TileChip
from perfcalc.models.tile.tiled_gemm import USUAL_GROUP
from perfcalc.report.chart import Chart, Series
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.matmul import Gemm

_LARGEST_CLUSTER = 16
_USUAL_TILES = ((32, 32), (64, 64), (64, 128), (128, 128), (128, 256), (256, 256))


def tile(
    *op: str,
    chip: Chips = None,
    block: Shape | None = None,
    dtype: str | None = None,
    stages: int | str | None = None,
    warps: int | str | None = None,
    registers: int | str | None = None,
    warp_tile: Shape | None = None,
    thread_tile: Shape | None = None,
    mma: Shape | None = None,
    cluster: Shape | None = None,
    group: int | str | None = None,
    measure: bool = False,
) -> Report:
    """Follows a `block` level by level, or else ranks the tiles for a matmul.

    `mma` alone gives an instruction's operand reuse, and needs no chip.
    """
    gemm = one_gemm(op, "tile")
    if gemm is None:
        refuse_unused(
            "it is about a whole matmul; add one, like matmul m=64 n=64 k=64",
            group=group,
            measure=measure,
        )
    if block is None:
        reason = "it describes one tile; add --block, like --block 128x128x64"
        refuse_unused(reason, warp_tile=warp_tile, thread_tile=thread_tile, registers=registers)
        if gemm is None:
            refuse_unused(reason, stages=stages, warps=warps, cluster=cluster)
            if mma is not None:
                if chip is not None:  # it changes nothing here, but a slip is still refused
                    gpu(chip, "tile").dtype(dtype)
                return _mma_report(parse_mma(mma))
        refuse_unused(reason, mma=mma)
    if measure:
        reason = "Triton chooses that for the kernel that --measure runs; drop one of the two"
        refuse_unused(
            reason, warp_tile=warp_tile, thread_tile=thread_tile, mma=mma, registers=registers
        )
    device = gpu(or_present(chip, measure), "tile")
    setting = TileChip(device, device.dtype(dtype))
    choices = Choices(
        optional_count(stages, "--stages", maximum=256),
        optional_count(warps, "--warps", maximum=1024),
        optional_count(registers, "--registers", maximum=65536),
        warp_tile,
        thread_tile,
        parse_mma(mma) if mma is not None else None,
        Patch(*units.parse_shape(cluster or "1x1", "2x1", "--cluster")),
        optional_count(group, "--group") or USUAL_GROUP,
    )
    if choices.cluster.outputs > _LARGEST_CLUSTER:
        raise InputError(
            f"--cluster: past the limit of {_LARGEST_CLUSTER} blocks; write it like 2x1"
        )
    if block is not None:
        shape = Gemm(*units.parse_shape(block, "128x128x64", "--block"))
        return hierarchy_report(setting, Tile(shape, setting.dtype), choices, gemm, measure)
    return ranking_report(setting, gemm, choices, measure) if gemm else _usual_report(setting)


def _usual_report(setting: TileChip) -> Report:
    tiles = [Tile(Gemm(m, n, setting.usual_k), setting.dtype) for m, n in _USUAL_TILES]
    records, working = zip(*(tile_record(setting, each) for each in tiles), strict=True)
    shared = ("chip", "dtype", "smem_ridge_flops_per_byte", "dram_ridge_flops_per_byte")
    rows = [{key: value for key, value in r.items() if key not in shared} for r in records]
    fed = next((row for row in rows if row["smem_fraction_of_peak"] == 1), None)
    verdict = "Shared memory keeps up with none of these tiles; try a larger one with --block."
    if fed:
        verdict = (
            f"Shared memory keeps up from {fed['block']} on, and what DRAM alone cannot supply "
            "must come from L2; add a matmul to rank the tiles for it."
        )
    series = [
        Series(
            f"from {source}", [(r["flops_per_byte"], 100 * r[key]) for r in rows], "curve", names
        )
        for source, key, names in (
            ("shared memory", "smem_fraction_of_peak", [r["block"] for r in rows]),
            ("DRAM alone", "dram_fraction_of_peak", []),
        )
    ]
    return Report(
        "tile",
        {key: records[0][key] for key in shared},
        list(rows),
        verdict,
        View(
            f"{setting.chip.title}: the usual {setting.dtype.name} GEMM tiles",
            summary=shared[2:],
            columns=list(rows[0]),
            chart=Chart("the tile's intensity, FLOP/B", "% of peak", series),
        ),
        warnings=setting.chip.caveats(["sm.smem_per_block", "memory.bandwidth"]),
        explanation=[*working[0][:2], *(line for lines in working for line in lines[2:])],
    )


def _mma_report(shape: Gemm) -> Report:
    record, (m, n, k) = mma_record(shape), shape
    per_mac = display.number(Patch(m, n).operands_per_mac)
    return Report(
        "tile",
        record,
        [],
        f"{record['mma']} reads {per_mac} inputs a multiply-add, where a scalar FMA reads 2 and "
        "its accumulator; a larger m or n reuses each input more.",
        View("Operand reuse of one matrix instruction", summary=list(record)),
        explanation=[f"({m} × {k} + {k} × {n}) / ({m} × {n} × {k}) = {per_mac}"],
    )
