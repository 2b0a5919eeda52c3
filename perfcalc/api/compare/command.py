"""`perfcalc compare`: whether two files, `bench` results or traces differ by more than noise."""

from collections.abc import Iterable
from pathlib import Path

from perfcalc import units
from perfcalc.api.common.device_checks import need_torch, progress_printer
from perfcalc.api.common.inputs import refuse_unused
from perfcalc.api.compare.results import Pair, judged
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.measure.bench.records import Job
from perfcalc.measure.bench.targets import parse_selections
from perfcalc.report.report import Report
from perfcalc.report.saved import read_result
from perfcalc.workloads.readers.python_file import FILE_AND_NAME
from perfcalc.workloads.readers.trace import is_trace

_THRESHOLD = units.SHARE._replace(example="2% or 0.02", bare=(0, 0.99))


def compare(
    old: FilePath,
    new: FilePath,
    *,
    sizes: str | Iterable[str] = (),
    threshold: units.Quantity = 0.02,
    gate: str | None = None,
    force: bool = False,
    strict: bool = False,
    dtype: str | Iterable[str] | None = None,
    device: str | None = None,
    backward: bool = False,
    timeout: units.Quantity | None = None,
    quiet: bool = False,
) -> Report:
    """A row per benchmark. A gated one that is slower, broken or gone is a failure.

    Two Python files are checked, and timed in turns. The arguments from `dtype` on are for those.
    """
    share = units.parse_quantity(threshold, _THRESHOLD, "--threshold", allow_zero=True)
    gate = gate and choose(gate, ("user", "all"), "--gate")
    sources = sum(bool(FILE_AND_NAME.fullmatch(str(path))) for path in (old, new))
    if sources == 1:
        raise InputError(f"only one of {old} and {new} is a Python file; give two of a kind")
    if sources:
        from perfcalc.api.bench.command import names_of, timeout_of
        from perfcalc.api.compare.turns import timed_in_turns

        words = [sizes] if isinstance(sizes, str) else list(sizes)
        selections = [parse_selections([path, *words]) for path in (old, new)]
        if len(selections[0]) > 1:
            raise InputError("compare: only sizes may follow the two files, like n=2^20")
        job = Job([], [], names_of(dtype)[0], [], device, Path.cwd())
        job, timeout_s = (
            job._replace(backward=backward, with_peers=gate == "all"),
            timeout_of(timeout),
        )
        need_torch()
        jobs = [job._replace(selections=each) for each in selections]
        before, after = timed_in_turns(jobs, timeout_s, progress_printer(quiet))
        return judged(Pair(before, after, True), old, new, share, gate, True, strict)
    if sizes:
        raise InputError("compare: it takes two files; sizes may follow only Python files")
    unused = {"dtype": dtype, "device": device, "backward": backward or None, "timeout": timeout}
    refuse_unused("it is for two Python files, which are run; drop it", **unused)
    traces = is_trace(old) + is_trace(new)
    if traces == 1 and all(Path(p).expanduser().is_file() for p in (old, new)):
        raise InputError(f"only one of {old} and {new} is a profiler trace; give two of a kind")
    if traces:
        from perfcalc.api.compare.traces import compare_traces

        refuse_unused("of two traces, only the total time can fail; drop it", gate=gate)
        return compare_traces(old, new, share, force, strict)
    pair = Pair(read_result(old), read_result(new), False)
    return judged(pair, old, new, share, gate, force, strict)
