"""What the driver says about a GPU, as the figures of a spec."""

from typing import Any

import torch

from perfcalc.measure.device import Device

_TRANSFERS_PER_CLOCK = 2


def reported_figures(device: Device) -> dict[str, Any]:
    """Returns the driver's figures by spec key, less those that it or this torch does not tell."""
    if device.kind != "cuda":
        return {}
    found = torch.cuda.get_device_properties(device.handle)

    def ask(name: str) -> int:
        return int(getattr(found, name, 0))

    bus_bytes, memory_hz = ask("memory_bus_width") / 8, ask("memory_clock_rate") * 1e3
    figures = {
        "compute_capability": device.compute_capability,
        "cores": device.sms,
        "clock": ask("clock_rate") * 1e3,
        "memory.size": ask("total_memory"),
        "memory.bandwidth": _TRANSFERS_PER_CLOCK * memory_hz * bus_bytes,
        "l2.size": ask("L2_cache_size"),
        "power": device.monitor.power_limit_w(),
    }
    if device.is_nvidia:
        figures |= {
            "sm.warp_size": ask("warp_size"),
            "sm.max_warps": ask("max_threads_per_multi_processor") // ask("warp_size"),
            "sm.registers": ask("regs_per_multiprocessor"),
            "sm.smem": ask("shared_memory_per_multiprocessor"),
            "sm.smem_per_block": ask("shared_memory_per_block_optin"),
        }
    return {key: value for key, value in figures.items() if value}
