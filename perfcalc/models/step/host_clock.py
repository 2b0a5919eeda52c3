"""The host's time in a profile, as it would have passed with no profiler."""

from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np

from perfcalc.hardware.fitted import ProfilerCost
from perfcalc.workloads.timeline import HostActivity, Span, SpanKind


class HostClock:
    """With no `cost`, only the spans that a profiler marks as its own work are taken out."""

    def __init__(
        self, host: HostActivity, cost: ProfilerCost | None, first_us: float, last_us: float
    ) -> None:
        spans = np.array([list(map(itemgetter(i), host.spans)) for i in range(3)], float).T
        edges_us, kinds = (
            np.r_[first_us, last_us, spans[:, 0], spans[:, 1]],
            spans[:, 2].astype(int),
        )
        order = np.argsort(edges_us, kind="stable")
        self._edges_us, kinds = edges_us[order], np.r_[[SpanKind.STEP] * 2, kinds, kinds][order]
        between_us, most_us = np.diff(self._edges_us), np.zeros(len(SpanKind))
        if cost:
            most_us[[SpanKind.OP, SpanKind.RANGE]] = cost.op_us
            most_us[[SpanKind.FUNCTION, SpanKind.MODULE]] = cost.function_us
            most_us[SpanKind.RUNTIME] = cost.runtime_us
        real_us = between_us - np.minimum(
            (cost.share if cost else 0) * between_us, most_us[kinds[:-1]]
        )
        middles_us = self._edges_us[:-1] + between_us / 2
        for span in filter(_is_profilers, compress(host.spans, spans[:, 2] != SpanKind.OP)):
            real_us[slice(*np.searchsorted(middles_us, span[:2]))] = 0
        for earlier, later in zip(host.steps, host.steps[1:], strict=False):
            real_us[slice(*np.searchsorted(middles_us, (earlier.end_us, later.start_us)))] = 0
        self._real_us = np.r_[0, np.cumsum(real_us)]

    def real_us(self, starts_us: Any, ends_us: Any) -> Any:
        late, early = (np.interp(x, self._edges_us, self._real_us) for x in (ends_us, starts_us))
        return (late - early).tolist()


def _is_profilers(span: Span) -> bool:
    return span.kind is SpanKind.OVERHEAD or span.name.startswith("torch/profiler/")
