"""The report of `inspect`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from perfcalc import display
from perfcalc.api.inspect.pictures import settings_chart, source_lines
from perfcalc.api.inspect.rows import (
    TIMES,
    TOTAL,
    CallPricer,
    PricedCall,
    config_name,
    resource_summary,
)
from perfcalc.api.inspect.verdict import contests_of, verdict
from perfcalc.api.inspect.working import working
from perfcalc.hardware.catalogue import chip_for
from perfcalc.hardware.chip import Chip
from perfcalc.measure.bench.records import DeviceFacts
from perfcalc.measure.inspecting.records import InspectedCall, InspectedLaunch
from perfcalc.models.accuracy import error_summary
from perfcalc.models.inspection.advice import AdviceInputs, advice_for
from perfcalc.report.columns import Record, Row
from perfcalc.report.report import Report, View

_USED = ("registers", "spilled_bytes", "smem_bytes", "occupancy")
_MOST_ADVICE = 5


def inspect_report(
    chips: list[Chip], calls: list[list[InspectedCall]], device: DeviceFacts | None
) -> Report:
    pricers = {chip.name: CallPricer(chip) for chip in chips}
    priced = [
        p.priced(call) for p, own in zip(pricers.values(), calls, strict=True) for call in own
    ]
    rows, contests = [row for each in priced for row in each.rows], contests_of(priced)
    cases = Counter((best.call.function, best.whole["chip"]) for best, *_ in contests)
    advice = [
        each
        for best, *_ in contests
        for chip in [best.whole["chip"]]
        for each in _advice(best, pricers[chip], cases[best.call.function, chip] > 1)
    ]
    only = priced[0].whole if len(priced) == 1 else {}
    summary = resource_summary(rows) | {key: only.get(key) for key in (*TIMES, "limit")}
    title, fastest = _named(rows), dict[object, InspectedLaunch]()
    for launch, *_ in (configs[0] for best, *_ in contests for configs in best.launches):
        fastest.setdefault(launch.definition, launch)
    return Report(
        "inspect",
        summary | (error_summary(rows) if device else {}),
        list(rows),
        verdict(contests, advice),
        View(
            title,
            summary=["mean_error"] * (len(rows) > 1),
            columns=_columns(rows, is_measured=device is not None),
            digest=[row for each in priced for row in _shown(each)],
            notes=list(dict.fromkeys(_notes(priced))) * (len(rows) > 1),
            chart=settings_chart(rows),
            listing=[line for launch in fastest.values() for line in source_lines(launch)],
        ),
        warnings=list(dict.fromkeys(_warnings(priced, pricers, device))),
        explanation=[
            line for each in priced for line in working(each, pricers[each.whole["chip"]])
        ],
        failures=list(dict.fromkeys(_failures(priced))),
        environment=device.environment if device else None,
        advice=advice,
    )


def _columns(rows: list[Row], is_measured: bool) -> tuple[str, ...]:
    measured = ("time_s", "error") * is_measured
    if len(rows) == 1:
        return (
            "name",
            *TIMES,
            "limit",
            *measured,
            "",
            *_USED,
            "waves",
            "access_bytes",
            "dram_bytes",
        )
    calls = ["calls"] * any((row["calls"] or 0) > 1 and row["fits"] for row in rows)
    return ("name", *calls, "estimate_s", *measured, "limit", "", *_USED)


def _named(rows: list[Row]) -> str:
    """Names each row by what tells it from the others, and returns a title of what they share."""
    by_function = defaultdict(list)
    for row in rows:
        by_function[row["function"]].append(row)
    chips, shared = list(dict.fromkeys(row["chip"] for row in rows)), list[str]()
    for function, own in by_function.items():
        words = [[*(row["sizes"] or "").split(), row["dtype"]] for row in own]
        shared = [word for word in words[0] if all(word in each for each in words)]
        has_several = len({row["kernel"] for row in own}) > 1
        for row, sizes in zip(own, words, strict=True):
            parts = [
                *[function] * (len(by_function) > 1),
                *[row["chip"]] * (len(chips) > 1),
                *(word for word in sizes if word not in shared),
                *[row["kernel"]] * has_several,
                config_name(row["config"], row["warps"], row["stages"]),
            ]
            row["name"] = " ".join(filter(None, parts)) or row["kernel"]
    name = " ".join([*by_function, *shared]) if len(by_function) == 1 else "Kernels"
    return display.op_sizes(f"{name} on {display.listing(chips)}")


def _shown(priced: PricedCall) -> list[Record]:
    """Returns a call's rows for the table, in which several of torch's ops share one."""
    ops = [row for row in priced.rows if row["fits"] is None and row["kernel"] != TOTAL]
    if len(ops) < 2:
        return _without_an_empty_total(priced.rows)
    name = (
        ops[0]["name"].removesuffix(ops[0]["kernel"])
        + f"{sum(row['calls'] for row in ops)} torch ops"
    )
    is_known = all(row["estimate_s"] for row in ops)
    total_s = sum(row["estimate_s"] * row["calls"] for row in ops) if is_known else None
    launches = [row for row in priced.rows if row["fits"] is not None]
    return _without_an_empty_total([*launches, {"name": name, "estimate_s": total_s}, priced.whole])


def _without_an_empty_total(rows: Sequence[Record]) -> list[Record]:
    return [x for x in rows if x.get("kernel") != TOTAL or x["estimate_s"] or x["time_s"]]


def _advice(priced: PricedCall, pricer: CallPricer, has_others: bool) -> list[Record]:
    found: list[Row] = []
    at_sizes = f". This is for {display.op_sizes(priced.call.sizes)}" if has_others else ""
    for (launch, estimate, row), *_ in priced.launches:
        if not (launch.followed and launch.binary and estimate):
            continue
        given = AdviceInputs(
            launch.followed, launch.binary, pricer.target, launch.stages, launch.definition
        )
        for kind, source, text, gain_s in advice_for(given, pricer.launches.time_s):
            gain_s, whole_s = gain_s * row["calls"], priced.whole["estimate_s"]
            found.append(
                {key: row[key] for key in ("function", "chip")}
                | {"kind": kind, "source": f"{source} {launch.kernel}", "advice": text + at_sizes}
                | {"gain_s": gain_s, "share": whole_s and gain_s / whole_s}
            )
    return [*sorted(found, key=lambda each: -each["gain_s"])[:_MOST_ADVICE]]


def _notes(priced: list[PricedCall]) -> Iterator[str]:
    for row in (row for each in priced for row in each.rows if row["reason"]):
        name = row["function"] if row["kernel"] == TOTAL else row["kernel"]
        state = "cannot run" if row["fits"] is False else "has no estimate"
        yield f"{name} {state} on {row['chip']}: {row['reason']}."


def _failures(priced: list[PricedCall]) -> Iterator[str]:
    for each in priced:
        name = f"{each.call.function} on {each.whole['chip']}"
        if each.call.error:
            yield f"{name}: {each.call.error}"
        for configs in each.launches:
            is_hopeless = not any(launch.binary for launch, *_ in configs)
            failed = [launch for launch, *_ in configs if launch.is_failure or is_hopeless]
            yield from (f"{name}: {launch.reason}" for launch in failed[:1])


def _warnings(
    priced: list[PricedCall], pricers: dict[str, CallPricer], device: DeviceFacts | None
) -> Iterator[str]:
    for each in priced:
        yield from each.call.warnings
        if not each.launches and not each.call.error:
            yield f"{each.call.function} launches no Triton kernel."
        for launch in (x.launch.followed for configs in each.launches for x in configs):
            if launch is None:
                continue
            if launch.overflows:
                yield (
                    f"At these sizes the 32-bit offset at {launch.overflows[0]} overflows, and the "
                    "kernel touches the wrong memory; cast the index first, with .to(tl.int64)."
                )
            if launch.strays:
                yield (
                    f"At these sizes the access at {launch.strays[0]} goes outside its tensor; "
                    "check its mask and its offsets."
                )
            if indirect := dict.fromkeys(str(x.source) for x in launch.accesses if x.is_indirect):
                yield (
                    f"The indices at {display.listing(indirect)} come from data. They are taken as "
                    "random, or as your inputs make them; real ones may hit the caches more often."
                )
            if tests := dict.fromkeys(map(str, launch.guessed_tests)):
                yield (
                    f"The mask or branch at {display.listing(tests)} depends on data, and is taken "
                    "to skip no work."
                )
    timed = {
        each.whole["chip"] for each in priced for row in each.rows if row["calibrated"] is False
    }
    if others := [name for name in pricers if name in timed]:
        yield (
            "The model is fitted to an unchanged H100, so ranges are wider on "
            f"{display.listing(others)}."
        )
    for pricer in pricers.values() if device else ():
        if device and chip_for(device.name, device.sms) not in (pricer.chip, None):
            yield f"The model is of {pricer.chip.name}, but the measurements are of {device.name}."
