"""`perfcalc probe`: the device's real ceilings and latencies, as a spec file."""

from dataclasses import replace
from functools import partial

from perfcalc.api.common import device_checks
from perfcalc.api.common.device_checks import DESCRIBING_PROBES
from perfcalc.api.common.inputs import Chips, one_chip, refuse_unused
from perfcalc.api.probe.spec_file import SpecFile, extends_name
from perfcalc.errors import InputError, UnavailableError, first_line, quoted, suggest
from perfcalc.files import FilePath
from perfcalc.hardware import mig
from perfcalc.hardware.catalogue import chip_for
from perfcalc.report.report import Report
from perfcalc.units import split_list


def probe(
    *names: str,
    save: FilePath | None = None,
    force: bool = False,
    calibrate: FilePath | None = None,
    device: str | None = None,
    chip: Chips = None,
    quiet: bool = False,
) -> Report:
    """Measures the named probes, or all of them. `save` writes the figures into a spec file.

    With `calibrate`, nothing is measured: the constants of `predict` are refitted to that result.
    """
    if save is None:
        refuse_unused("it lets --save replace a file; add --save my-gpu.yaml", force=force)
    elif any(getattr(each, "changes", ()) for each in split_list(chip)):
        raise InputError("--save: a probed spec describes the real device; drop --set")
    file = None if save is None else SpecFile(save, force)
    if calibrate is not None:
        from perfcalc.api.probe.calibrate import calibration_report

        if names:
            raise InputError("--calibrate: it runs no probe; drop the names, or run them first")
        refuse_unused("--calibrate measures nothing; drop one of the two", device=device)
        return calibration_report(calibrate, chip, file, quiet)
    is_present = all(str(name).lower() == "auto" for name in split_list(chip))
    spec = None if is_present else one_chip(chip)
    base = file and spec and extends_name(chip, file)
    device_checks.need_torch()
    from perfcalc.api.probe.report import build_report
    from perfcalc.hardware.probed import describe_device
    from perfcalc.measure.device import find_device
    from perfcalc.measure.driver import reported_figures
    from perfcalc.measure.probes.catalogue import PROBES, run_probes
    from perfcalc.measure.probes.figures import measured_figures
    from perfcalc.measure.probes.runner import ProbeRunner

    named = [str(name).lower() for name in split_list(names) if str(name).lower() != "all"]
    if unknown := [name for name in named if name not in PROBES]:
        raise InputError(f"unknown probe {quoted(unknown[0])}; {suggest(unknown[0], PROBES)}")
    found = find_device(device)
    given, spec = spec, chip_for(found.name, found.nvidia_sms, spec)
    if spec is not given:  # a slice's own spec is what its driver reports
        base = spec.name if spec and not mig.NAME.fullmatch(spec.name) else None
    wanted = {*(named or PROBES), *(DESCRIBING_PROBES if file and not base else ())}
    try:
        runner, reported, environment = (
            ProbeRunner(found),
            reported_figures(found),
            found.environment(),
        )
    except RuntimeError as error:
        raise UnavailableError(f"the device is unusable ({first_line(error)})") from None
    findings, was_interrupted = [], False
    try:
        for finding in run_probes(
            runner, wanted, partial(device_checks.progress_printer(quiet), found.name)
        ):
            findings.append(finding)
    except KeyboardInterrupt:
        was_interrupted = True
    report = build_report(findings, found, spec, named, environment, was_interrupted)
    report.warnings.extend(found.warnings)
    if file is None or report.failures:
        return replace(report, warnings=report.warnings + ["Nothing was saved."] * bool(file))
    figures = measured_figures(findings, f"perfcalc probe, {environment['date'][:10]}")
    header = {"title": f"{found.name}, as probed"} | ({"extends": base} if base else {})
    return file.saved(report, header, figures if base else describe_device(reported, figures))
