"""`perfcalc tile`: whether a GEMM tile feeds the tensor cores and fits."""

import re
from typing import NamedTuple

from perfcalc import display, units
from perfcalc.api.inputs import Chips, gpu, per_core_bytes_per_s
from perfcalc.api.roofs import memory_roof
from perfcalc.dtypes import DType
from perfcalc.hardware.chip import Chip
from perfcalc.models.roofline import Roof
from perfcalc.models.tile import Tile, operands_per_mac
from perfcalc.report.columns import Record
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops import Gemm

Shape = str | tuple[int, ...]
_USUAL_TILES = ((32, 32), (64, 64), (64, 128), (128, 128), (128, 256), (256, 256))
_USUAL_K_BYTES = 128


class Supply(NamedTuple):
    """What a chip can give one tile."""

    smem: Roof
    dram: Roof
    smem_per_block: float


def tile(
    *,
    chip: Chips = None,
    block: Shape | None = None,
    dtype: str | None = None,
    mma: Shape | None = None,
) -> Report:
    """One `block` in the summary, or the usual tiles as rows; `mma` alone needs no chip."""
    if mma is not None and chip is None and block is None:
        return _mma_report(parse_mma(mma))
    device = gpu(chip, "tile")
    kind = device.dtype(dtype)
    supply = _supply(device, kind)
    k = int(_USUAL_K_BYTES // kind.size_bytes)
    shapes = [Gemm(m, n, k) for m, n in _USUAL_TILES]
    if block is not None:
        shapes = [Gemm(*units.parse_shape(block, "128x128x64", "--block"))]
    tiles = [Tile(shape, kind) for shape in shapes]
    rows = [_row(each, supply) for each in tiles]
    summary: Record = {
        "chip": device.name,
        "dtype": kind.name,
        "smem_ridge_flops_per_byte": supply.smem.ridge_flops_per_byte,
        "dram_ridge_flops_per_byte": supply.dram.ridge_flops_per_byte,
    }
    summary |= _mma_record(parse_mma(mma)) if mma is not None else {}
    shown = [key for key in summary if key not in ("chip", "dtype")]
    best = next(
        (t for t in tiles if t.flops_per_byte >= supply.smem.ridge_flops_per_byte), tiles[-1]
    )
    return Report(
        "tile",
        summary | (rows[0] if block is not None else {}),
        rows,
        _verdict(best, supply),
        View(f"{device.title}: {kind.name} GEMM tiles", shown, list(rows[0])),
        warnings=device.caveats(["sm.smem_per_block", "memory.bandwidth"]),
        explanation=[_working(each, supply) for each in tiles],
    )


def _supply(chip: Chip, dtype: DType) -> Supply:
    peak = chip.peak(dtype)
    smem_bytes_per_s = per_core_bytes_per_s(chip, peak, "sm.smem_bytes_per_clock")
    smem = Roof(peak.flops_per_s / chip.need("cores"), smem_bytes_per_s)
    return Supply(smem, memory_roof(chip, peak, None), chip.need("sm.smem_per_block"))


def _row(tile: Tile, supply: Supply) -> Record:
    return {
        "block": display.shape(tile.shape),
        "flops_per_byte": tile.flops_per_byte,
        "smem_fraction_of_peak": supply.smem.fraction_of_peak(tile.flops_per_byte),
        "dram_fraction_of_peak": supply.dram.fraction_of_peak(tile.flops_per_byte),
        "stage_bytes": tile.stage_bytes,
        "max_stages": tile.max_stages(supply.smem_per_block),
    }


def _working(tile: Tile, supply: Supply) -> str:
    m, n, k = tile.shape
    return (
        f"stage = ({m} + {n}) × {k} × {display.number(tile.dtype.size_bytes)} B = "
        f"{display.size(tile.stage_bytes)}; 2 × {m} × {n} × {k} / that = "
        f"{display.intensity(tile.flops_per_byte)}; {display.size(supply.smem_per_block)} holds "
        f"{tile.max_stages(supply.smem_per_block)}"
    )


def _verdict(tile: Tile, supply: Supply) -> str:
    name = display.shape(tile.shape)
    if not tile.max_stages(supply.smem_per_block):
        return f"One stage of {name} is larger than shared memory; choose a smaller k."
    if (fed := supply.smem.fraction_of_peak(tile.flops_per_byte)) < 1:
        return f"Shared memory feeds {name} at only {display.percent(fed)} of peak; raise m and n."
    from_dram = display.percent(supply.dram.fraction_of_peak(tile.flops_per_byte))
    return (
        f"Shared memory keeps up with {name}, but DRAM alone gives {from_dram} of peak; "
        "the rest must come from L2."
    )


def parse_mma(value: Shape) -> Gemm:
    match = re.search(r"m(\d+)n(\d+)k(\d+)", str(value), re.IGNORECASE)
    return Gemm(*units.parse_shape(match.groups() if match else value, "16x8x16", "--mma"))


def _mma_record(shape: Gemm) -> Record:
    return {
        "mma": f"m{shape.m}n{shape.n}k{shape.k}",
        "macs": shape.macs,
        "operands_per_mac": operands_per_mac(shape),
        "a_reuse": shape.n,
        "b_reuse": shape.m,
    }


def _mma_report(shape: Gemm) -> Report:
    record, (m, n, k) = _mma_record(shape), shape
    per_mac = display.number(operands_per_mac(shape))
    return Report(
        "tile",
        record,
        [],
        f"{record['mma']} reads {per_mac} inputs a multiply-add, where a scalar FMA reads 2 and "
        "its accumulator; a larger m or n reuses each input more.",
        View("Operand reuse of one matrix instruction", summary=list(record)),
        explanation=[f"({m} × {k} + {k} × {n}) / ({m} × {n} × {k}) = {per_mac}"],
    )
