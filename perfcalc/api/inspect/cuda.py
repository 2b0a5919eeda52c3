"""`perfcalc inspect` on CUDA C++: the compiler's figures and the occupancy, with no time."""

import math
from pathlib import Path

from perfcalc import display, units
from perfcalc.api.inspect.rows import RESOURCES, resource_record, resource_summary
from perfcalc.errors import InputError
from perfcalc.hardware.chip import Chip
from perfcalc.measure.inspecting.targets import compile_target
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.python_file import existing_file

SUFFIXES = (".cu", ".ptx", ".cubin")


def cuda_report(
    paths: list[Path], chips: list[Chip], threads: object, smem: units.Quantity | None
) -> Report:
    from perfcalc.measure.inspecting.cuda_files import CudaCompileError, cuda_kernels

    if other := next((path for path in paths if path.suffix.lower() not in SUFFIXES), None):
        raise InputError(f"{other}: a CUDA file takes no sizes, and no Python file beside it")
    if threads is None:
        raise InputError(
            f"--threads: {paths[0].name} does not say its block size; add --threads 256"
        )
    block = units.parse_count(threads, "--threads", maximum=2**20)
    smem_bytes = round(units.parse_quantity(smem or 0, units.BYTES, "--smem", allow_zero=True))
    rows: list[Row] = []
    failures = []
    for path, chip in ((path, chip) for path in paths for chip in chips):
        target = compile_target(chip)
        try:
            kernels = cuda_kernels(existing_file(path, Path.cwd()), target, block, smem_bytes)
        except CudaCompileError as error:
            failures.append(f"it does not compile for {chip.name}: {error}")
            continue
        for name, binary in sorted(kernels.items()):
            limiter = ", ".join(binary.occupancy(target.sm).limiters)
            row: Row = {"kernel": name, "chip": chip.name, "threads": block, "limiter": limiter}
            if (reason := binary.misfit(target.sm)) and not binary._replace(
                most_threads=None
            ).misfit(target.sm):
                row["limiter"] = "launch bounds"
            row |= resource_record(binary, target) | {"fits": not reason, "reason": reason}
            rows.append(row | ({"spilled_bytes": None} if binary.spilled_bytes < 0 else {}))
    return Report(
        "inspect",
        resource_summary(rows),
        list(rows),
        "It does not compile." if failures else _verdict(rows),
        View(
            f"{display.listing(path.name for path in paths)}, in blocks of {block:,} threads",
            columns=("kernel", *["chip"] * (len(chips) > 1), *RESOURCES, "limiter"),
            labels=1 + (len(chips) > 1),
        ),
        failures=failures,
    )


def _stack_bytes(row: Row) -> float:
    return math.inf if row["spilled_bytes"] is None else float(row["spilled_bytes"])


def _verdict(rows: list[Row]) -> str:
    worst = min(rows, key=lambda row: (row["fits"], -_stack_bytes(row), row["occupancy"]))
    name = f"{worst['kernel']} on {worst['chip']}"
    if not worst["fits"]:
        return f"{name} cannot launch: {worst['reason']}."
    if worst["spilled_bytes"] is None:
        return f"{name} recurses, so the local memory that it needs is not known."
    if worst["spilled_bytes"]:
        return (
            f"{name} keeps {worst['spilled_bytes']:,} bytes a thread in local memory; index its "
            "arrays with constants, or give it more registers."
        )
    if worst["occupancy"] == 1:
        return "Every kernel fits, spills nothing, and fills its SMs."
    return (
        f"Every kernel fits and spills nothing; {name} has the lowest occupancy, "
        f"{display.percent(worst['occupancy'])}, limited by {worst['limiter'].replace('_', ' ')}."
    )
