"""`perfcalc energy`: energy per multiply-add, and where it goes."""

from collections.abc import Iterable
from typing import Any

from perfcalc import display, units
from perfcalc.dtypes import parse_dtype
from perfcalc.files import FilePath
from perfcalc.hardware.energy import load_energy_table
from perfcalc.models.energy import Engines, MacEnergy
from perfcalc.models.systolic.schedule import Array
from perfcalc.report.chart import Chart, Series
from perfcalc.report.report import Report, View
from perfcalc.workloads.ops.matmul import Gemm

_MMA_K_BYTES = 32
_PARTS = ("arithmetic", "operands", "control")


def energy(
    *,
    dtype: str = "fp16",
    array: str | tuple[int, int] = "256x256",
    batch: int | str | Iterable[int] = 256,
    energy_table: FilePath | None = None,
) -> Report:
    """Returns a row for each engine, and for the systolic array one for each batch."""
    kind, table = parse_dtype(dtype), load_energy_table(energy_table)
    keys = [f"multiply_add.{kind.name}", "instruction", "register_access"]
    keys += ["per_byte.shared_memory", "per_byte.buffer", "per_byte.dram"]
    mac_j, instruction_j, register_j, smem_j, buffer_j, dram_j = map(table.joules, keys)
    engines = Engines(mac_j, instruction_j, register_j, smem_j, buffer_j, dram_j, kind.size_bytes)
    grid = Array(*units.parse_shape(array, "256x256", "--array"))
    batches = [units.parse_count(size, "--batch") for size in units.split_list(batch)]
    k = int(_MMA_K_BYTES // kind.size_bytes)
    mma, wgmma = Gemm(16, 8, k), Gemm(64, 256, k)
    rows = [
        _row("scalar", "1x1x1", engines.scalar()),
        _row("ffma", "32 threads", engines.ffma()),
        _row("mma.sync", display.shape(mma), engines.mma(mma)),
        _row("wgmma", display.shape(wgmma), engines.wgmma(wgmma)),
    ]
    rows += [
        _row("systolic", f"{display.shape(grid)} b={size}", engines.systolic(grid, size))
        | {"batch": size, "dram_j": engines.weight_j(size)}
        for size in batches
    ]
    best = max(rows, key=lambda row: row["arithmetic_share"])
    size, register = display.number(kind.size_bytes), display.joules(register_j)
    names = [f"{row['engine']} {row['batch'] or ''}".strip() for row in rows]
    bars = [
        Series(
            part,
            [(i, 100 * r[f"{part}_j"] / r["energy_j"]) for i, r in enumerate(rows)],
            "bars",
            names,
        )
        for part in _PARTS
    ]
    return Report(
        "energy",
        {"dtype": kind.name, "array": display.shape(grid)},
        list(rows),
        f"Arithmetic is {display.percent(rows[1]['arithmetic_share'])} of FFMA's energy and "
        f"{display.percent(best['arithmetic_share'])} of {best['engine']}'s, because one "
        "instruction and each operand then serve many multiply-adds; a weight from DRAM adds "
        f"{display.joules(engines.weight_j(1))} / batch to any of them.",
        View(
            f"Energy per {kind.name} multiply-add, on the chip",
            columns=("engine", "shape", *MacEnergy._fields, "energy_j", "arithmetic_share"),
            notes=table.assumptions(keys),
            chart=Chart("engine", "% of its energy", bars),
        ),
        warnings=[f"{key} is assumed." for key in keys if table.figures[key].mark == "assumed"],
        explanation=[
            f"scalar and ffma operands = 4 accesses × {register}; ffma shares an instruction 32 "
            "ways",
            f"mma.sync operands = (1/{mma.n} for A + 1/{mma.m} for B + 2/{k} for sums) × "
            f"{register}",
            f"wgmma operands = (1/{wgmma.n} + 2/{k}) × {register} + {size} B/{wgmma.m} × "
            f"{display.joules(smem_j)} for B in shared memory",
            f"systolic operands = ({size} B/{grid.columns} for inputs + {size} B/batch for weights "
            f"+ 2 × 4 B/{grid.rows} for sums) × {display.joules(buffer_j)}; hops between cells are "
            "free",
            f"control = {display.joules(instruction_j)} / the multiply-adds of one instruction",
        ],
    )


def _row(engine: str, shape: str, split: MacEnergy) -> dict[str, Any]:
    return {
        "engine": engine,
        "shape": shape,
        "batch": None,
        **split._asdict(),
        "energy_j": split.total_j,
        "arithmetic_share": split.arithmetic_j / split.total_j,
        "dram_j": None,
    }
