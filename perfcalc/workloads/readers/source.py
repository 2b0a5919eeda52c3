"""The one way in for work: ops as they are typed, and whatever file `--ops` names."""

from pathlib import Path

from perfcalc.files import FilePath
from perfcalc.workloads.readers.op_list import read_op_list
from perfcalc.workloads.readers.words import Words, parse_ops
from perfcalc.workloads.workload import OpCall, Workload


def read_workload(words: Words, path: FilePath | None) -> Workload:
    """The typed ops come first."""
    typed, workload = [OpCall(op) for op in parse_ops(words)], Workload()
    if path is not None and Path(path).suffix.lower() == ".json":
        from perfcalc.workloads.readers.bench_result import read_bench_result

        workload = read_bench_result(path)
    elif path is not None:
        workload = read_op_list(path)
    workload.calls[:0] = typed
    return workload
