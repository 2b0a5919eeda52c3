"""Clocks, power and throttling from NVML. It only ever reads."""

from contextlib import suppress
from typing import Any

import torch

from perfcalc.measure.timings import CardState

_THROTTLES = {
    0x04: "power cap",
    0x08: "hardware slowdown",
    0x20: "heat limit",
    0x40: "heat limit",
    0x80: "power brake",
}


class Monitor:
    """Reads a card's state, and gives None where NVML or a figure is missing."""

    def __init__(self, device: torch.device) -> None:
        self._nvml: Any = None
        self.driver: str | None = None
        if device.type != "cuda":
            return
        with suppress(Exception):
            import pynvml

            pynvml.nvmlInit()
            self.driver = str(pynvml.nvmlSystemGetDriverVersion())
            # By UUID: CUDA_VISIBLE_DEVICES renumbers devices for torch, and not for NVML.
            uuid = torch.cuda.get_device_properties(device).uuid
            self._handle = pynvml.nvmlDeviceGetHandleByUUID(f"GPU-{uuid}")
            self._nvml = pynvml

    def read(self) -> CardState | None:
        if self._nvml is None or (mhz := self._ask("ClockInfo", self._nvml.NVML_CLOCK_SM)) is None:
            return None
        milliwatts, reasons = (
            self._ask("PowerUsage"),
            self._ask("CurrentClocksThrottleReasons") or 0,
        )
        throttles = {name for bit, name in _THROTTLES.items() if reasons & bit}
        return CardState(
            mhz * 1e6, milliwatts / 1e3 if milliwatts else None, tuple(sorted(throttles))
        )

    def energy_j(self) -> float | None:
        """Returns the energy used since the driver was loaded. It moves about every 0.1 s."""
        millijoules = self._ask("TotalEnergyConsumption") if self._nvml else None
        return millijoules / 1e3 if millijoules else None

    def power_limit_w(self) -> float | None:
        milliwatts = self._ask("EnforcedPowerLimit") if self._nvml else None
        return milliwatts / 1e3 if milliwatts else None

    def _ask(self, figure: str, *arguments: object) -> int | None:
        try:
            return int(getattr(self._nvml, f"nvmlDeviceGet{figure}")(self._handle, *arguments))
        except (self._nvml.NVMLError, AttributeError):
            return None
