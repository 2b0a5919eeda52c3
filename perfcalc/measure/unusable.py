"""A GPU that is there but that this torch cannot use, and the install command that would."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import torch

_INSTALL = "pip install --force-reinstall {} --index-url https://download.pytorch.org/whl/{}"
_QUERY = ("nvidia-smi", "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader")
_FIRST_CUDA_12_DRIVER, _FIRST_CUDA_13_DRIVER = 525, 580
_AMD_DRIVER = Path("/dev/kfd")


def _remedy(capability: float, driver: int) -> str:
    """CUDA 13 dropped all before Turing, and CUDA 12.6 has nothing for Blackwell."""
    if driver < _FIRST_CUDA_12_DRIVER:
        return f"update the driver to {_FIRST_CUDA_12_DRIVER} or later"
    if capability >= 7.5 and driver >= _FIRST_CUDA_13_DRIVER:
        return "run " + _INSTALL.format("torch", "cu130")
    return "run " + _INSTALL.format('"torch==2.11.*"', "cu128" if capability >= 10 else "cu126")


def _nvidia_gpus() -> list[tuple[str, float, str]]:
    """Returns each NVIDIA GPU's name, compute capability and driver."""
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        listing = subprocess.check_output(_QUERY, text=True, timeout=20)
        rows = (line.rsplit(", ", 2) for line in listing.splitlines())
        return [(name, float(capability), driver) for name, capability, driver in rows]
    return []


def unseen_gpu() -> str | None:
    """Explains a GPU that torch does not find. One that was hidden on purpose does not count."""
    if any(os.environ.get(f"{kind}_VISIBLE_DEVICES") in ("", "-1") for kind in ("CUDA", "HIP")):
        return None
    for name, capability, driver in _nvidia_gpus():
        remedy = _remedy(capability, int(driver.partition(".")[0]))
        return f"torch {torch.__version__} cannot use this {name} with driver {driver}; {remedy}"
    if _AMD_DRIVER.exists() and not torch.version.hip:
        return (
            f"torch {torch.__version__} cannot use this AMD GPU; install its ROCm build, as "
            "https://pytorch.org/get-started/locally/ shows"
        )
    return None


def missing_code(index: int) -> str | None:
    """torch lists a GPU even when it was built with no kernels for it."""
    names = [name.rstrip("af").partition("_") for name in torch.cuda.get_arch_list()]
    if torch.version.hip or not names:
        return None
    major, minor = torch.cuda.get_device_capability(index)
    for kind, _, number in names:
        built = divmod(int(number), 10)
        if built <= (major, minor) and (kind == "compute" or built[0] == major):
            return None
    drivers = [int(driver.partition(".")[0]) for *_, driver in _nvidia_gpus()]
    remedy = _remedy(major + minor / 10, min(drivers, default=_FIRST_CUDA_13_DRIVER))
    name = torch.cuda.get_device_name(index)
    return f"torch {torch.__version__} has no kernels for this {name}; {remedy}"
