"""The one way in for work: ops as they are typed, and whatever `--ops` names."""

import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

from perfcalc.dtypes import DTYPES, parse_dtype
from perfcalc.errors import UnavailableError
from perfcalc.files import FilePath
from perfcalc.workloads.ops.custom import Custom
from perfcalc.workloads.readers.op_list import read_op_list
from perfcalc.workloads.readers.python_file import FILE_AND_NAME
from perfcalc.workloads.readers.words import Words, find_op, parse_ops
from perfcalc.workloads.step import merged_calls
from perfcalc.workloads.workload import OpCall, Workload


def read_workload(words: Words, path: FilePath | None, dtype: object = None) -> Workload:
    """The typed ops come first. `dtype` is the type that a `config.json` is run in."""
    typed = [OpCall(op) for op in parse_ops(words)]
    workload = Workload() if path is None else _read(path, dtype)
    workload.calls[:0] = typed
    by_hand = {call.op.label for call in workload.calls if type(call.op) is Custom}
    for kind in (kind for kind in map(find_op, sorted(by_hand)) if kind and kind is not Custom):
        workload.warnings.append(
            f"{kind.name} is counted from its flops and bytes alone; to use its own model, "
            f"write it like {kind.name} {kind.example}."
        )
    return workload


def _read(path: FilePath, dtype: object) -> Workload:
    if FILE_AND_NAME.fullmatch(str(path)):
        return _forward_pass(path)
    if os.path.isfile(Path(path, "config.json")):  # noqa: PTH113 (Path's raises for an overlong name)
        return _prefill_and_decode(path, dtype)
    if Path(path).suffix.lower() in (".csv", ".tsv", ".txt"):
        return read_op_list(path)
    from perfcalc.workloads.readers import bench_result, trace

    if trace.is_trace(path):
        return trace.read_trace_ops(path)
    if Path(path).suffix.lower() != ".json":
        return read_op_list(path)
    is_result = bench_result.is_result(path)
    return bench_result.read_bench_result(path) if is_result else _prefill_and_decode(path, dtype)


def _prefill_and_decode(path: FilePath, dtype: object) -> Workload:
    from perfcalc.workloads.llm import passes
    from perfcalc.workloads.llm.weights import stored_and_run
    from perfcalc.workloads.readers.model_config import read_decoder

    decoder, given = read_decoder(path), parse_dtype(dtype, "--dtype") if dtype else None
    weights, types = stored_and_run(decoder, DTYPES["bf16"], DTYPES.values(), given)
    return Workload(passes.one_request(weights, types), [*decoder.remarks, *weights.remarks])


def _forward_pass(target: FilePath) -> Workload:
    if find_spec("torch") is None:
        raise UnavailableError(f"{target}: reading a module needs torch; pip install torch")
    from perfcalc.workloads.readers.module import dry_run
    from perfcalc.workloads.readers.module.builder import builders
    from perfcalc.workloads.readers.module.step import Mode

    with redirect_stdout(sys.stderr):  # what a user's code prints must not spoil the report
        found = dry_run(builders(target, ())[0].build, Mode())
    return Workload(merged_calls(found.calls), found.warnings)
