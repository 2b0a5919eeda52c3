"""Helpers for a step that has an entry for every call, as a profile or a dry run gives it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from perfcalc.workloads.workload import OpCall


def merged_calls(step: Iterable[OpCall]) -> list[OpCall]:
    """The counted ops, each once, with its mean time."""
    alike = defaultdict(list)
    for call in (call for call in step if call.is_counted):
        alike[call.identity].append(call)
    return [
        own[0]._replace(calls=len(own), time_s=total_s / len(own) or None, kernels=())
        for own in alike.values()
        for total_s in [sum(call.time_s or 0 for call in own)]
    ]


def module_label(classes: Sequence[str]) -> str | None:
    """The innermost module's class, under that of its parent. So all layers add up in one row."""
    return ".".join(classes[-2:]) or None
