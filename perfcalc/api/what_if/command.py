"""`perfcalc what-if`: which resource of a chip some work gains most from."""

from collections.abc import Iterable

from perfcalc import display, units
from perfcalc.api.common import inputs, trust
from perfcalc.api.common.inputs import Chips
from perfcalc.api.common.links import link_warnings
from perfcalc.api.what_if import report as view
from perfcalc.dtypes import DType
from perfcalc.errors import InputError, choose
from perfcalc.files import FilePath
from perfcalc.hardware import changes
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.on_arrays import has_arrays
from perfcalc.models.step.costs import Pricer
from perfcalc.models.totals import largest_first
from perfcalc.models.what_if import Variant
from perfcalc.report.columns import Row
from perfcalc.report.report import Report, View
from perfcalc.workloads.readers.source import read_workload
from perfcalc.workloads.workload import OpCall

_MOST_FACTORS = 16
_USUAL_WORK = ("matmul", "m=256", "n=4096", "k=4096")


def what_if(
    *op: str,
    ops: FilePath | None = None,
    chip: Chips = None,
    dtype: str | None = None,
    factor: float | str | Iterable[float | str] = 2,
    by: str | None = None,
) -> Report:
    """Multiplies each resource by each `factor` in turn, and ranks the speed-ups of the work.

    `ops` is any source that `predict` takes. `by` ranks within each `phase` or each `op`.
    """
    key = by and choose(by, ("phase", "op"), "--by")
    factors = _factors(factor)
    listed = read_workload(op if op or ops is not None else _USUAL_WORK, ops, dtype)
    if not listed.calls:
        raise InputError(f"--ops: {ops} holds no op that can be counted")
    parent = inputs.one_chip(chip or listed.chip)
    calls = inputs.without_missing_links(listed, [parent])
    usual = parent.dtype(dtype)
    warnings = inputs.stand_in_warnings(calls, parent, usual)
    calls = inputs.with_dtypes(calls, parent, usual)
    groups = [call.record[key] if key else None for call in calls]
    if key and not any(groups):
        raise InputError(f"--by: nothing here has a value for {key}; give --ops a list that has")
    variants, left_out = _variants(parent, factors)
    inputs.check_row_count(len(calls) * len(factors), "factors")

    costs = Pricer(calibration_of(parent)).costs(calls)
    parents_s = [cost.estimate_s for cost in costs]
    totals_s = _totals(groups, parents_s)
    rows: list[Row] = []
    for variant in variants:
        own_s = [cost.estimate_s for cost in Pricer(calibration_of(variant.chip)).costs(calls)]
        rows += [
            ({key: group} if key else {}) | _row(parent, variant, usual, time_s, totals_s[group])
            for group, time_s in _totals(groups, variant.times_s(own_s, parents_s)).items()
        ]
    order = list(totals_s if key == "op" else dict.fromkeys(groups))
    rows.sort(key=lambda row: (order.index(row.get(key or "")), -row["factor"], -_effect(row)))

    estimates = [cost.each for cost in costs if cost.each]
    if not any(each.is_calibrated for each in estimates):
        warnings += trust.uncalibrated(parent)
    warnings += [*left_out, *inputs.too_large(calls, parent), *link_warnings(parent, calls)]
    labels = [*[key or ""] * bool(key), "resource"]
    return Report(
        "what-if",
        {"chip": parent.name, "total_estimate_s": sum(parents_s), "resource": view.best(rows)},
        list(rows),
        view.verdict(rows, key),
        View(
            f"{parent.title}: what each resource gains {_subject(calls)}",
            summary=["total_estimate_s"],
            columns=[*labels, "factor", "change", "estimate_s", "speedup"],
            labels=len(labels),
            notes=[*view.notes(rows), *trust.credit(parent, estimates)],
            chart=view.chart(rows, key),
        ),
        warnings=list(dict.fromkeys(warnings + listed.warnings)),
        explanation=list(view.working(rows, key)),
    )


def _factors(given: object) -> list[float]:
    factors = {changes.parse_factor(each, "--factor") for each in units.split_list(given)} - {1}
    if not 0 < len(factors) <= _MOST_FACTORS:
        raise InputError(f"--factor: give 1 to {_MOST_FACTORS} factors other than 1, like 0.5,2,4")
    return sorted(factors)


def _variants(parent: Chip, factors: list[float]) -> tuple[list[Variant], list[str]]:
    """Returns the variants, and a warning for each that is left out."""
    resources = [name for name in changes.RESOURCES if changes.keys_of(parent, name)]
    variants, warnings = [], []
    if "clock" in resources and not (parent.get("clock") or has_arrays(parent)):
        resources.remove("clock")  # it would only repeat the peaks
    if "buffer" in resources and not (Gpu(parent, parent.dtype()).sm or has_arrays(parent)):
        resources.remove("buffer")
        warnings.append("The buffer is left out: with no arrays or SMs, no model shows its effect.")
    for resource in resources:
        for factor in factors:
            changed = changes.scaled(parent, resource, factor)
            if any(
                changed.get(key) != parent.get(key) for key in changes.keys_of(parent, resource)
            ):
                variants.append(Variant(resource, factor, changed))
            else:
                warnings.append(f"A factor that rounds to no change in the {resource} is left out.")
    return variants, warnings


def _totals(groups: list[object], times_s: list[float]) -> dict[object, float]:
    return largest_first(zip(groups, times_s, strict=True))


def _row(parent: Chip, variant: Variant, dtype: DType, time_s: float, parents_s: float) -> Row:
    before, after = (
        changes.described(chip, variant.resource, dtype) for chip in (parent, variant.chip)
    )
    return {
        "resource": variant.resource,
        "factor": variant.factor,
        "change": f"{before} to {after}",
        "estimate_s": time_s,
        "before_s": parents_s,
        "speedup": parents_s / time_s,
    }


def _effect(row: Row) -> float:
    """An increase ranks by what it gains, and a cut by what it costs."""
    return round(float(row["speedup"] if row["factor"] > 1 else 1 / row["speedup"]), 9)


def _subject(calls: list[OpCall]) -> str:
    if len(calls) == 1:
        return f"on {display.op_sizes(calls[0].label)}"
    return f"on {display.counted(sum(call.calls for call in calls), 'op')}"
