"""Reads the resources of the kernels in a CUDA C++, PTX or cubin file, with NVIDIA's wheels."""

import re
import subprocess
import tempfile
from importlib.metadata import PackageNotFoundError, distributions, files
from pathlib import Path

from perfcalc.errors import InputError, UnavailableError
from perfcalc.files import note_input, read_text
from perfcalc.measure.inspecting.cubins import architecture_of, launch_bounds_in, resources_in
from perfcalc.models.inspection.records import Binary, CompileTarget

_NEEDS_WHEELS = (
    "compiling CUDA needs NVIDIA's wheels; install them with: pip install nvidia-cuda-nvcc "
    "nvidia-cuda-cccl"
)
_LARGEST_SOURCE = 2**26
_WITH_OWN_FEATURES = 90
"""From Hopper on, a chip's own instructions need the suffix `a` on its architecture."""


class CudaCompileError(Exception):
    """A file does not compile. The message is the compiler's line."""


def cuda_kernels(
    path: Path, target: CompileTarget, threads: int, smem_bytes: int
) -> dict[str, Binary]:
    """`smem_bytes` is the dynamic shared memory that the launch adds."""
    if not isinstance(number := target.architecture, int):
        raise InputError(f"--chip: {path.name} is for NVIDIA's GPUs, and {target.name} is not one")
    note_input(path)
    cubin = path.read_bytes() if path.suffix.lower() == ".cubin" else _compiled(path, number)
    if not (found := resources_in(cubin)):
        raise InputError(f"{path.name}: it holds no kernel; a template needs an instantiation")
    if (built := architecture_of(cubin)) // 10 != number // 10 or built > number:
        raise InputError(
            f"{path.name}: it was built for sm_{built}, and {target.name} is sm_{number}"
        )
    # From Hopper on, the figure includes the shared memory that the system reserves for a block.
    reserved_bytes = target.sm.smem_reserved * (built >= _WITH_OWN_FEATURES)
    bounds, binaries = launch_bounds_in(cubin), {}
    for name, (symbol, (registers, stack_bytes, shared)) in zip(
        _demangled(list(found)), found.items(), strict=True
    ):
        own_bytes = max(0, shared - reserved_bytes) + smem_bytes
        binaries[name] = Binary(
            threads, registers, stack_bytes, own_bytes, most_threads=bounds.get(symbol)
        )
    return binaries


def _compiled(path: Path, architecture: int) -> bytes:
    try:
        nvcc = next(
            each.locate() for each in files("nvidia-cuda-nvcc") or () if each.name == "nvcc"
        )
    except PackageNotFoundError:
        raise UnavailableError(_NEEDS_WHEELS) from None
    suffix = "a" * (architecture >= _WITH_OWN_FEATURES)
    with tempfile.TemporaryDirectory() as folder:
        source, output = (
            Path(folder, f"kernels{path.suffix.lower()}"),
            Path(folder, "kernels.cubin"),
        )
        source.write_text(read_text(path, _LARGEST_SOURCE))
        command = [nvcc, "-cubin", f"-arch=sm_{architecture}{suffix}", "-I", path.parent, source]
        done = subprocess.run([*map(str, command), "-o", output], capture_output=True, text=True)
        is_missing = re.search(r"error: (nv|cub|cuda|thrust)/\S+: No such file", done.stderr)
        if is_missing and not any(distributions(name="nvidia-cuda-cccl")):
            raise UnavailableError(_NEEDS_WHEELS)
        if done.returncode:
            lines = done.stderr.replace(str(source), path.name).splitlines()
            raise CudaCompileError(next((x for x in lines if "error" in x), " ".join(lines[:1])))
        return output.read_bytes()


def _demangled(names: list[str]) -> list[str]:
    """`c++filt` comes with the C++ compiler that nvcc needs."""
    try:
        listed = subprocess.run(["c++filt", *names], capture_output=True, text=True).stdout
    except FileNotFoundError:
        return names
    short = [name.removeprefix("void ").rpartition("(")[0] or name for name in listed.splitlines()]
    return short if len(set(short)) == len(names) else listed.splitlines()
