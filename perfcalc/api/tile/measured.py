"""What `tile` and `pipeline` share for `--measure`: running planned tiles as a real matmul."""

from collections.abc import Sequence
from dataclasses import replace

from perfcalc import display
from perfcalc.api.common.device_checks import measured_on, nvidia_runner, progress_printer
from perfcalc.errors import InputError, UnavailableError
from perfcalc.hardware.chip import Chip
from perfcalc.models.accuracy import error_of, error_summary
from perfcalc.models.tile.tiled_gemm import NO_CLUSTER, TiledGemm
from perfcalc.report.columns import Row
from perfcalc.report.report import Report

_DTYPES = ("bf16", "fp16", "tf32", "fp32", "fp8")
_SMALLEST_SIDE = 16


def triton_config(plan: TiledGemm) -> str:
    (m, n, k), block = plan.block.tile.shape, plan.block
    sizes = f'"BLOCK_M": {m}, "BLOCK_N": {n}, "BLOCK_K": {k}, "GROUP_M": {plan.group}'
    return f"triton.Config({{{sizes}}}, num_stages={block.stages}, num_warps={block.warps})"


def config_lines(config: str) -> list[str]:
    """Wraps the configuration to fit a terminal. It stays one expression to paste."""
    sizes, options = config.split("}, ")
    return [f"{sizes}}},", " " * len("triton.Config(") + options]


def _check_runnable(plan: TiledGemm) -> None:
    block = plan.block
    if block.tile.dtype.name not in _DTYPES:
        raise InputError(f"--dtype: --measure runs {display.listing(_DTYPES)}; choose one")
    if any(side.bit_count() > 1 or side < _SMALLEST_SIDE for side in block.tile.shape):
        raise InputError("--block: Triton needs powers of two from 16 on, like 128x128x64")
    if block.warps.bit_count() > 1:
        raise InputError("--warps: Triton needs a power of two, like 4 or 8")
    if plan.cluster != NO_CLUSTER:
        raise InputError("--cluster: the kernel that --measure runs has no clusters; drop one")


def with_times(report: Report, chip: Chip, planned: Sequence[tuple[Row, TiledGemm]]) -> Report:
    """Runs each plan, all of one matmul, and adds `time_s` and `error` to the record beside it."""
    for _, plan in planned:
        _check_runnable(plan)
    runner, first = nvidia_runner(), planned[0][1]
    from perfcalc.kernels.common.toolchain import CannotRunError
    from perfcalc.kernels.matmul.tiles import config_of
    from perfcalc.measure.tiles import TileTimer

    progress_printer()(runner.device.name, f"running {display.counted(len(planned), 'kernel')}")
    try:
        timer = TileTimer(runner.stopwatch, first.gemm, runner.target(first.block.tile.dtype.name))
    except CannotRunError as reason:
        raise InputError(f"--measure: {reason}; choose smaller sizes") from None
    timer.compile(config_of(plan) for _, plan in planned)
    notes: list[str] = []
    failures: list[str] = []
    samples = []
    for row in (row for row in report.rows if "estimate_s" in row):
        row |= dict.fromkeys(("time_s", "flops_per_s", "error", "registers"))
    for row, plan in planned:
        run, block = timer.run(config_of(plan)), plan.block
        name = {"block": display.shape(block.tile.shape), "stages": block.stages}
        row |= {
            "time_s": run.time_s,
            "flops_per_s": run.time_s and plan.gemm.flops / run.time_s,
            "error": error_of(plan.estimate_s, run.time_s),
            "registers": run.registers,
        }
        samples.append(name | {"times_s": list(run.samples_s)})
        label = f"{name['block']} with {display.counted(block.stages, 'stage')}"
        if run.reason:
            (failures if run.is_wrong else notes).append(f"{label}: {run.reason}")
        elif run.spilled_bytes:
            notes.append(f"{label} spills {display.size(run.spilled_bytes)} a thread.")
    if not any(row["time_s"] for row, _ in planned) and not failures:
        raise UnavailableError(f"--measure: no kernel could run; {notes[0]}")
    return replace(
        measured_on(runner.device, chip, report, samples),
        summary=report.summary | error_summary(row for row, _ in planned),
        view=report.view._replace(notes=[*report.view.notes, *notes]),
        failures=failures,
    )
