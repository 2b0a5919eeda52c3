"""The one way in for work: ops as they are typed, and whatever file `--ops` names."""

from pathlib import Path

from perfcalc.files import FilePath
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.readers.op_list import read_op_list
from perfcalc.workloads.readers.words import Words, find_op, parse_ops
from perfcalc.workloads.workload import OpCall, Workload


def read_workload(words: Words, path: FilePath | None) -> Workload:
    """The typed ops come first."""
    typed = [OpCall(op) for op in parse_ops(words)]
    workload = Workload() if path is None else _read(path)
    workload.calls[:0] = typed
    by_hand = {call.op.label for call in workload.calls if type(call.op) is Custom}
    for kind in (kind for kind in map(find_op, sorted(by_hand)) if kind and kind is not Custom):
        workload.warnings.append(
            f"{kind.name} is counted from its flops and bytes alone; to use its own model, "
            f"write it like {kind.name} {kind.example}."
        )
    return workload


def _read(path: FilePath) -> Workload:
    if Path(path).suffix.lower() not in (".json", ".gz"):
        return read_op_list(path)
    from perfcalc.workloads.readers import bench_result, trace

    return (
        trace.read_trace_ops(path) if trace.is_trace(path) else bench_result.read_bench_result(path)
    )
