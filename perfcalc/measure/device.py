"""The device that kernels run on."""

import gc
import os
import platform
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from perfcalc.errors import InputError, UnavailableError, quoted
from perfcalc.kernels.common.toolchain import triton
from perfcalc.measure.nvml import Monitor
from perfcalc.measure.unusable import missing_code, unseen_gpu
from perfcalc.version import __version__

_ACCELERATORS = ("cuda", "xpu", "mps")


@dataclass(frozen=True)
class Device:
    handle: torch.device
    warnings: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.handle.type

    @property
    def is_nvidia(self) -> bool:
        return self.kind == "cuda" and torch.version.hip is None

    @cached_property
    def name(self) -> str:
        if self.kind in ("cuda", "xpu"):
            return str(getattr(torch, self.kind).get_device_name(self.handle))
        if self.kind == "mps":
            return "Apple GPU"
        model = _field("/proc/cpuinfo", "model name") or platform.processor() or platform.machine()
        return f"CPU ({model}, {torch.get_num_threads()} threads)"

    @cached_property
    def precise(self) -> torch.device:
        """The device for float64 references: this one if possible, or else the CPU."""
        try:
            torch.ones(1, dtype=torch.float64, device=self.handle).exp()
        except (TypeError, RuntimeError):
            return torch.device("cpu")
        return self.handle

    def synchronize(self) -> None:
        getattr(torch, self.kind).synchronize()

    @cached_property
    def monitor(self) -> Monitor:
        return Monitor(self.handle)

    def make_room(self, needed_bytes: float) -> None:
        """Gives cached memory back when it is getting short. That is slow, so not every time."""
        if self.kind in ("cuda", "xpu"):
            backend = getattr(torch, self.kind)
            free_bytes, total_bytes = backend.mem_get_info()
            if free_bytes < max(total_bytes / 2, 12 * needed_bytes):
                gc.collect()
                backend.empty_cache()

    def free_bytes(self) -> int:
        if self.kind in ("cuda", "xpu"):
            backend = getattr(torch, self.kind)
            cached = backend.memory_reserved() - backend.memory_allocated()
            return int(backend.mem_get_info()[0] + cached)
        if self.kind == "mps":
            return torch.mps.recommended_max_memory() - torch.mps.current_allocated_memory()
        return _free_host_bytes()

    @cached_property
    def sms(self) -> int:
        return int(torch.cuda.get_device_properties(self.handle).multi_processor_count)

    @property
    def nvidia_sms(self) -> int:
        return self.sms if self.is_nvidia else 0

    @cached_property
    def compute_capability(self) -> str | None:
        return (
            "{}.{}".format(*torch.cuda.get_device_capability(self.handle))
            if self.is_nvidia
            else None
        )

    def environment(self) -> dict[str, Any]:
        return {
            "device": self.name,
            "device_type": self.kind,
            "driver": self.monitor.driver,
            "cuda": torch.version.cuda if self.is_nvidia else None,
            "torch": str(torch.__version__),
            "triton": triton.__version__ if triton else None,
            "python": platform.python_version(),
            "platform": f"{platform.system()} {platform.machine()}",
            "date": datetime.now(UTC).isoformat(timespec="seconds"),
            "perfcalc": __version__,
        }


def find_device(name: str | None) -> Device:
    """Returns the named device, or else the first accelerator that torch finds, or the CPU."""
    if name is None or name.lower() == "auto":
        name = next((kind for kind in _ACCELERATORS if getattr(torch, kind).is_available()), "cpu")
        if name == "cpu" and (unseen := unseen_gpu()):
            return Device(torch.device(name), (f"This ran on the CPU, as {unseen}",))
    kind, colon, index = name.strip().lower().partition(":")
    if kind not in (*_ACCELERATORS, "cpu") or (colon and not index.isdecimal()):
        raise InputError(
            f"--device: cannot read {quoted(name)}; write cuda, cuda:1, xpu, mps or cpu"
        )
    backend = getattr(torch, kind)
    if not backend.is_available():
        if kind == "cuda" and (unseen := unseen_gpu()):
            raise UnavailableError(f"--device: {unseen}")
        raise UnavailableError(
            f"--device: torch {torch.__version__} finds no {kind} GPU here; check the driver and "
            "that this torch was built for it, or use --device cpu"
        )
    if kind in ("cpu", "mps"):
        return Device(torch.device(kind))
    if (number := int(index[:9]) if index else backend.current_device()) >= backend.device_count():
        raise UnavailableError(
            f"--device: there is no {name}; the last one is {kind}:{backend.device_count() - 1}"
        )
    if kind == "cuda" and (missing := missing_code(number)):
        raise UnavailableError(missing)
    backend.set_device(number)  # Triton and CUDA graphs launch on the current device
    return Device(torch.device(kind, number))


def _field(path: str, key: str = "") -> str | None:
    """The value of the first line in a system file that starts with `key`."""
    try:
        lines = Path(path).read_text().splitlines()
    except OSError:
        return None
    return next((line.split(":", 1)[-1].strip() for line in lines if line.startswith(key)), None)


def _free_host_bytes() -> int:
    if available := _field("/proc/meminfo", "MemAvailable"):
        free = int(available.split()[0]) * 1024
    elif hasattr(os, "sysconf"):
        free = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    else:
        free = 4 * 2**30  # Windows does not say; any machine that runs torch has about this
    limit = _field("/sys/fs/cgroup/memory.max") or ""
    return min(free, int(limit)) if limit.isdigit() else free


class CpuGenerator(torch.Generator):
    """Stands in for `torch.Generator` where code asks for one on a GPU that is not there."""

    def __new__(cls, device: object = None) -> "CpuGenerator":
        return super().__new__(cls)

    def __init__(self, device: object = None) -> None:
        pass
