"""The device that is present, as a chip and as a place to measure."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from perfcalc import display
from perfcalc.errors import UnavailableError
from perfcalc.hardware.catalogue import capability_figures, chip_for
from perfcalc.hardware.chip import Chip
from perfcalc.report.report import Report

if TYPE_CHECKING:  # these load torch
    from perfcalc.measure.device import Device
    from perfcalc.measure.probes.runner import ProbeRunner

DESCRIBING_PROBES = ("dram", "matrix", "matmul", "vector")
"""The probes that are enough for a spec of an unknown device."""
_SAME_BANDWIDTH = 0.05
_REMEDIES = {
    "--chip auto": "name a chip, or make one of this CPU with `perfcalc probe --save cpu.yaml`",
    "--measure": "drop --measure, and name a chip, to only calculate",
}


def need_torch(purpose: str = "measuring") -> None:
    if find_spec("torch") is None:
        packages = (
            "torch triton nvidia-ml-py"
            if sys.platform == "linux" and purpose == "measuring"
            else "torch"
        )
        raise UnavailableError(f"{purpose} needs torch; install it with: pip install {packages}")


def progress_printer(quiet: bool = False) -> Callable[[str, str], None]:
    return partial(_print_progress, quiet)  # unlike a closure, this can be sent to a worker


def _print_progress(quiet: bool, label: str, step: str) -> None:
    if not quiet:
        print(display.printable(f"{label}: {step}"), file=sys.stderr, flush=True)


def present_gpu(flag: str) -> "Device":
    need_torch()
    from perfcalc.measure.device import find_device

    if (device := find_device(None)).kind == "cpu":
        from perfcalc.measure.unusable import unseen_gpu

        reason = unseen_gpu() or f"torch finds no GPU here; {_REMEDIES[flag]}"
        raise UnavailableError(f"{flag}: {reason}")
    return device


def present_chip(flag: str = "--chip auto") -> Chip:
    """Returns the chip for `--chip auto`. A GPU with no shipped spec is probed, in seconds."""
    device = present_gpu(flag)
    if known := chip_for(device.name, device.nvidia_sms):
        return known
    from perfcalc.hardware.probed import describe_device
    from perfcalc.measure.driver import reported_figures
    from perfcalc.measure.probes.catalogue import run_probes
    from perfcalc.measure.probes.figures import measured_figures
    from perfcalc.measure.probes.runner import ProbeRunner

    progress_printer()(device.name, "no spec; probing it (`perfcalc probe --save` keeps one)")
    findings = list(run_probes(ProbeRunner(device), DESCRIBING_PROBES, lambda _: None))
    own = describe_device(reported_figures(device), measured_figures(findings, "perfcalc probe"))
    figures = capability_figures(device.compute_capability or "") | own
    return Chip("auto", device.name, (), MappingProxyType(figures))


def nvidia_runner() -> "ProbeRunner":
    """Returns the runner of probes on the NVIDIA GPU that `--measure` uses."""
    device = present_gpu("--measure")
    from perfcalc.kernels.common.toolchain import CannotRunError
    from perfcalc.measure.probes.runner import ProbeRunner

    runner = ProbeRunner(device)
    try:
        _ = runner.gpu
    except CannotRunError as reason:
        raise UnavailableError(f"--measure cannot run on {device.name}: {reason}") from None
    return runner


def other_device(chip: Chip, device: "Device") -> list[str]:
    """Returns a warning if the spec plainly describes another chip than the measured one."""
    from perfcalc.measure.driver import reported_figures

    reported = reported_figures(device)
    bandwidth = reported.get("memory.bandwidth")
    is_other = any(chip.get(key) != reported.get(key) for key in ("cores", "compute_capability"))
    if bandwidth and abs(chip.get("memory.bandwidth", 0) / bandwidth - 1) > _SAME_BANDWIDTH:
        is_other = True
    text = f"The model is of {chip.name}, but the measurements are of {device.name}."
    return [text] * is_other


def measured_on(device: "Device", chip: Chip, report: Report, samples: list[Any]) -> Report:
    """Adds the device's environment and samples to the report of a `--measure`."""
    return replace(
        report,
        warnings=report.warnings + other_device(chip, device),
        environment=device.environment(),
        samples=samples,
    )
