"""Reads NVIDIA's binaries, with the tools that come with Triton."""

import re
import subprocess
import tempfile
from pathlib import Path

from triton import knobs


def resources_in(cubin: bytes) -> dict[str, tuple[int, ...]]:
    """Returns each kernel's registers, bytes of stack and bytes of static shared memory."""
    usage = _output(knobs.nvidia.cuobjdump.path, cubin, "-res-usage")
    found = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+)", usage)
    return {name: tuple(map(int, figures)) for name, *figures in found}


def architecture_of(cubin: bytes) -> int:
    return int(re.findall(r"\bsm=(\d+)", _output(knobs.nvidia.cuobjdump.path, cubin, "-elf"))[0])


def sass_of(cubin: bytes) -> str:
    """Returns the machine code, with its lines of source and its encodings."""
    return _output(knobs.nvidia.nvdisasm.path, cubin, "-c", "-g", "-hex")


def _output(tool: str, cubin: bytes, *flags: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "kernel.cubin")).write_bytes(cubin)
        return subprocess.run([tool, *flags, path], capture_output=True, text=True).stdout
