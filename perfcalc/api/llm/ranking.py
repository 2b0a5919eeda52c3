"""Says whether the best row of `llm` can be told from the others."""

from collections.abc import Callable

from perfcalc.api.common import trust
from perfcalc.report.columns import Row

_SETTING = (
    *("gpus", "tp", "ep", "pp", "batch", "sequence", "accumulate", "zero", "recompute"),
    *("prompt", "generate", "dtype"),
)


def doubt(
    best: Row,
    rows: list[Row],
    time: str,
    name_of: Callable[[Row], str],
    score: Callable[[Row], float],
) -> str:
    """Names the best row's rivals. The lowest score wins, and is as unsure as its row's `time`."""

    def ranked(row: Row) -> trust.Ranked:
        ends = (row[f"{time}{end}_s"] / row[f"{time}_s"] for end in ("", "_low", "_high"))
        own = trust.Ranked(name_of(row), *(score(row) * end for end in ends))
        return own._replace(family=row["chip_family"], setting=[row.get(key) for key in _SETTING])

    rivals = trust.too_close(ranked(best), list(map(ranked, rows)))
    return f", but {rivals}" * bool(rivals)
