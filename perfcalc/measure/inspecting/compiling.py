"""Compiles a caught launch, and reads its resources from the compiler's output."""

import re
from typing import NamedTuple

import triton
from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure
from triton.runtime.errors import PTXASError

from perfcalc.errors import first_line
from perfcalc.measure.inspecting.absent import gpu_target
from perfcalc.measure.inspecting.cubins import resources_in, sass_of
from perfcalc.measure.inspecting.launches import CaughtLaunch
from perfcalc.models.inspection.records import Binary, CompileTarget, KernelLine


class CompileFailure(NamedTuple):
    reason: str
    is_tolerated: bool
    """An autotuner skips a config that fails in this way."""


def compile_launch(
    launch: CaughtLaunch, target: CompileTarget, with_sass: bool = True
) -> Binary | CompileFailure:
    """This needs `absent_driver` around it, since a kernel may ask which GPU it is compiled for."""
    try:
        made = triton.compile(launch.source, gpu_target(target), vars(launch.options))
    except Exception as error:  # each stage of the compiler has its own kinds
        is_tolerated = isinstance(error, CompileTimeAssertionFailure | PTXASError)
        return CompileFailure(_compilers_line(launch, error), is_tolerated)
    threads, smem_bytes = made.metadata.num_warps * target.sm.warp_size, made.metadata.shared
    if not target.is_nvidia:
        registers, spilled_bytes = (
            int(re.findall(rf"; {key}: (\d+)", made.asm["amdgcn"])[-1])
            for key in ("TotalNumVgprs", "ScratchSize")
        )
        return Binary(threads, registers, spilled_bytes, smem_bytes)
    cubin = made.asm["cubin"]
    registers, spilled_bytes, _ = resources_in(cubin)[made.metadata.name]
    texts = made.asm["ttgir"], made.asm["ptx"], sass_of(cubin) if with_sass else ""
    # Triton's cache does not know a kernel's file, so the code may name an earlier copy of it.
    named = re.search(r'^#loc = loc\("([^"]*)"', texts[0], re.MULTILINE)
    file = launch.definition.file
    ttgir, ptx, sass = (
        text.replace(f'"{named[1] if named else file}"', f'"{file}"') for text in texts
    )
    return Binary(
        *(threads, registers, spilled_bytes, smem_bytes),
        getattr(made.metadata, "tmem_size", None) or 0,
        *(ttgir, ptx, sass),
    )


def _compilers_line(launch: CaughtLaunch, error: BaseException) -> str:
    """Returns the line of the kernel that failed, with the innermost error's message."""
    file, number = launch.definition
    number += getattr(getattr(error, "node", None), "lineno", 1) - 1
    while error.__cause__ and not getattr(error, "error_message", None):
        error = error.__cause__
    if isinstance(error, CompilationError | PTXASError):
        message = " ".join((error.error_message or type(error).__name__).split())[:300]
    else:
        message = first_line(error)
    return f"{KernelLine(file, number)}: {message}"
