"""`perfcalc inspect`: what a user's kernel will do on a GPU that need not be there."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from perfcalc import units
from perfcalc.api.bench.command import names_of, timeout_of
from perfcalc.api.common.device_checks import need_torch, present_gpu, progress_printer
from perfcalc.api.common.inputs import Chips, or_present, refuse_unused, several_chips
from perfcalc.api.inspect.cuda import SUFFIXES, cuda_report
from perfcalc.api.inspect.report import inspect_report
from perfcalc.errors import InputError, UnavailableError
from perfcalc.files import FilePath
from perfcalc.hardware.chip import Chip
from perfcalc.measure.bench.hosts import JobHost
from perfcalc.measure.bench.pools import hosts_for
from perfcalc.measure.bench.records import Job, LostError
from perfcalc.measure.bench.targets import Word, parse_selections
from perfcalc.measure.inspecting.records import InspectedCall
from perfcalc.measure.inspecting.targets import compile_target
from perfcalc.report.report import Report


def inspect(
    *target: Word,
    chip: Chips = None,
    dtype: str | Iterable[str] | None = None,
    reference: FilePath | None = None,
    threads: int | str | None = None,
    smem: units.Quantity | None = None,
    measure: bool = False,
    timeout: units.Quantity | None = None,
    quiet: bool = False,
) -> Report:
    """Returns a row for each launch, chip, size and autotuner's config.

    `target` is as for `bench`, or else a CUDA C++, PTX or cubin file with its `threads`.
    """
    if not target:
        raise InputError("inspect: name a file of kernels, like `perfcalc inspect kernels.py`")
    if find_spec("triton") is None:
        raise UnavailableError("inspect needs Triton; install it with: pip install triton")
    if not callable(target[0]) and Path(target[0]).suffix.lower() in SUFFIXES:
        reason = "it is for Triton kernels in a Python file"
        refuse_unused(reason, dtype=dtype, reference=reference, measure=measure, timeout=timeout)
        return cuda_report([Path(str(each)) for each in target], several_chips(chip), threads, smem)
    refuse_unused("it is for a .cu, .ptx or .cubin file", threads=threads, smem=smem)
    selections = parse_selections(target, reference)
    if any(isinstance(each.target, type) for each in selections):
        raise InputError("inspect: it takes your own functions; for an op, use `perfcalc predict`")
    need_torch("inspect")
    if measure:
        present_gpu("--measure")
    chips = several_chips(or_present(chip, measure))
    if measure and len(chips) > 1:
        raise InputError("--measure: it runs on the one GPU here; name one chip, or none")
    job = Job(selections, [], names_of(dtype)[0], [], None if measure else "cpu", Path.cwd())
    hosts = hosts_for(job._replace(with_peers=False, only_inspects=True), timeout_of(timeout))
    return _inspected(hosts, chips, measure, quiet)


def _inspected(hosts: list[JobHost], chips: list[Chip], measure: bool, quiet: bool) -> Report:
    targets, progress = [compile_target(chip) for chip in chips], progress_printer(quiet)
    calls: list[list[InspectedCall]] = [[] for _ in chips]
    device = None
    for host in hosts:
        try:
            host.launch()
            host.ask("start", host.job)
            for own, target in zip(calls, targets, strict=True):
                found = host.ask("inspect", target, progress)
                if measure:
                    host.stop()  # the modules that it imported hold tensors with no memory
                    host.launch()
                    host.ask("start", host.job)
                    found, device = host.ask("profile", found, target, progress, is_users=True)
                own += found
        except LostError as lost:
            raise InputError(f"while {host.announced or 'starting'}, {lost}") from None
        finally:
            host.stop()
    return inspect_report(chips, calls, device)
