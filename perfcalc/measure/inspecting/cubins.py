"""Reads NVIDIA's binaries, with the tools that come with Triton."""

import math
import re
import subprocess
import tempfile
from pathlib import Path

from triton import knobs


def resources_in(cubin: bytes) -> dict[str, tuple[int, ...]]:
    """Returns each kernel's registers, bytes of stack and bytes of static shared memory.

    The stack of one that recurses is not known, and is given as -1.
    """
    usage = _output(knobs.nvidia.cuobjdump.path, cubin, "-res-usage").replace("UNKNOWN", "-1")
    found = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(-?\d+) SHARED:(\d+)", usage)
    return {name: tuple(map(int, figures)) for name, *figures in found}


def launch_bounds_in(cubin: bytes) -> dict[str, int]:
    """Returns the most threads in a block, for each kernel that declares them."""
    _, *parts = re.split(
        r"^\.nv\.info\.", _output(knobs.nvidia.cuobjdump.path, cubin, "-elf"), flags=re.M
    )
    found = ((part, re.search(r"_MAX_THREADS\s+Format.*\s+Value:(.*)", part)) for part in parts)
    return {
        part.split()[0]: math.prod(int(x, 16) for x in most[1].split())
        for part, most in found
        if most
    }


def architecture_of(cubin: bytes) -> int:
    return int(re.findall(r"\bsm=(\d+)", _output(knobs.nvidia.cuobjdump.path, cubin, "-elf"))[0])


def sass_of(cubin: bytes) -> str:
    """Returns the machine code, with its lines of source and its encodings."""
    return _output(knobs.nvidia.nvdisasm.path, cubin, "-c", "-g", "-hex")


def _output(tool: str, cubin: bytes, *flags: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "kernel.cubin")).write_bytes(cubin)
        return subprocess.run([tool, *flags, path], capture_output=True, text=True).stdout
