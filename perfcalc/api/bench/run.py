"""Runs the cases of a `bench` job."""

from perfcalc.api.bench.report import build_report
from perfcalc.api.common.device_checks import progress_printer
from perfcalc.errors import PerfcalcError, UnavailableError
from perfcalc.hardware.catalogue import chip_for
from perfcalc.hardware.chip import Chip
from perfcalc.measure.bench.counters import add_counters, portable_job
from perfcalc.measure.bench.harness import run_case
from perfcalc.measure.bench.pools import hosts_for, in_order, lined_up, planned
from perfcalc.measure.bench.records import Job, LostError
from perfcalc.measure.bench.scorer import Scorer
from perfcalc.measure.timing.sampling import BURST, SUSTAINED
from perfcalc.report.report import Report


def run_job(
    job: Job, timeout_s: float | None, chip: Chip | None, profile: bool, quiet: bool
) -> Report:
    progress, warnings = progress_printer(quiet), []
    with planned(hosts := hosts_for(job, timeout_s)) as plans:
        device, (measured, pools) = plans[0].device, lined_up(hosts, plans)
        profiled = {host: portable_job(host.job, device) for host in hosts if profile}
        progress(device.name, "measuring its ceilings")
        matrix = dict.fromkeys(each.case.dtype for each in measured if each.case.unit == "matrix")
        try:
            roofs = hosts[0].ask("roofs", list(matrix))
        except LostError as lost:
            raise UnavailableError(f"the ceilings could not be measured: {lost}") from None
        try:
            for entries, tell in in_order(pools, progress):
                run_case(entries, SUSTAINED if job.mode.sustained else BURST, tell)
            timed = [e for pool in pools for turn in pool for e in turn.entries if e.outcome.time_s]
            for host, portable in profiled.items():
                if own := [entry for entry in timed if entry.host is host]:
                    progress("Nsight Compute", "profiling")
                    warnings += add_counters(portable, own)
        except PerfcalcError as error:
            warnings.append(f"Stopped early: {error}.")
        except KeyboardInterrupt:
            warnings.append("Interrupted; what had been measured is kept.")
    scorer = Scorer(device, chip_for(device.name, device.sms, chip), roofs, job.mode)
    return build_report(measured, scorer, warnings, bool(job.named), job.seed)
