"""What a microbenchmark declares, and the check that its machine code bears that out."""

import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch

from perfcalc.kernels.common.toolchain import CannotRunError, triton

WARP_SIZE = 32
WORD_BYTES = 4


class Micro(NamedTuple):
    run: Callable[[], Any]
    """This launches the microbenchmark, and returns the compiled kernel."""
    work: float
    """One launch does this many bytes, FLOPs or steps."""
    opcode: str
    """This pattern matches the SASS instruction that does the work."""
    at_least: int = 1
    """Fewer such instructions would mean that the compiler has dropped or merged some."""
    stamps: torch.Tensor | None = None
    """A kernel that times itself writes its loop's nanoseconds here, and then its SM clocks."""


@cache
def _opcodes(cubin: bytes) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "probe.cubin")).write_bytes(cubin)
        command = [triton.knobs.nvidia.cuobjdump.path, "-sass", str(path)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise CannotRunError(
            "this Triton cannot read its SASS to check it; that of torch 2.11 still reads a V100's"
        )
    sass = done.stdout
    return re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+ +)?([A-Z][\w.]*)", sass)


def checked_opcode(micro: Micro) -> str:
    """Runs a microbenchmark once, and gives the instruction that it claimed, as SASS spells it."""
    opcodes = _opcodes(micro.run().asm["cubin"])
    found = [opcode for opcode in opcodes if re.fullmatch(micro.opcode, opcode)]
    if len(found) < micro.at_least:
        raise CannotRunError(
            f"its SASS has {len(found)} of {micro.opcode}, and needs {micro.at_least}"
        )
    if any(opcode.startswith(("LDL", "STL")) for opcode in opcodes):
        raise CannotRunError("it spills registers on this GPU")
    return max(sorted(set(found)), key=found.count)
