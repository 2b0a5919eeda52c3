"""The report of `probe`."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from perfcalc import display
from perfcalc.api.common.device_checks import other_device
from perfcalc.errors import INTERRUPTED, UnavailableError
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.energy import EnergyTable, load_energy_table
from perfcalc.measure.device import Device
from perfcalc.measure.probes.catalogue import Finding
from perfcalc.measure.probes.figures import peak_of, spec_key, textbook_value
from perfcalc.report.chart import Chart, Series
from perfcalc.report.columns import Row, cell
from perfcalc.report.report import Report, View

_VALUE_KEYS = (
    *("bytes_per_s", "flops_per_s", "exp_per_s", "latency_s", "time_s", "slowdown"),
    *("energy_j", "power_w"),
)
_HEADLINES = {
    "read_bytes_per_s": "measured.dram.read",
    "write_bytes_per_s": "measured.dram.write",
    "ceiling_bytes_per_s": "measured.dram.copy",
    "idle_latency_s": "measured.dram.latency",
    "l2_bytes_per_s": "measured.l2.read",
    "smem_bytes_per_s": "measured.smem.read",
    "ceiling_flops_per_s": "measured.matmul.bf16",
    "launch_s": "measured.launch",
}
_NOTES = {
    "matrix": "matrix, sustained: one instruction, on operands kept in the SM; matmul: torch's.",
    "energy": "energy: the whole board above idle; expected is the table's arithmetic or DRAM "
    "alone, at 45 nm.",
}


def build_report(
    findings: list[Finding],
    device: Device,
    chip: Chip | None,
    named: list[str],
    environment: dict[str, Any],
    was_interrupted: bool,
) -> Report:
    energies = load_energy_table()
    rows = [_row(finding, chip, energies) for finding in _without_repeated_skips(findings)]
    values = {spec_key(each): each.reading.value for each in findings if each.reading}
    ran = {row["probe"] for row in rows if row["status"] == "ok"}
    reasons = {row["probe"]: row["reason"] for row in rows}
    failures = [f"{name} was skipped: {reasons.get(name)}" for name in named if name not in ran]
    status = UnavailableError.exit_status if failures else 1
    summary: Row = {"device": device.name, "chip": chip.name if chip else None, "saved": None}
    return Report(
        "probe",
        summary | {key: values.get(figure) for key, figure in _HEADLINES.items()},
        list(rows),
        _verdict(rows),
        View(
            f"Probes of {device.name}",
            summary=["saved"],
            columns=("probe", "name", "text", "expected_text", "fraction_of_peak", "held_clock_hz"),
            labels=2,
            notes=[*(text for name, text in _NOTES.items() if name in ran), *_skips(rows)],
            chart=_chart(rows),
        ),
        warnings=list(_warnings(device, chip, ran)),
        explanation=list(_working(rows)),
        failures=["interrupted"] if was_interrupted else failures,
        failure_status=INTERRUPTED if was_interrupted else status,
        environment=environment,
        samples=[
            {"probe": each.probe, "name": each.trial.name, "times_s": list(each.reading.samples_s)}
            for each in findings
            if each.reading and each.reading.samples_s
        ],
    )


def _without_repeated_skips(findings: list[Finding]) -> Iterator[Finding]:
    """A probe that is skipped whole, for one reason, is one row."""
    for _, grouped in groupby(findings, lambda finding: finding.probe):
        first, *rest = grouped
        if first.reason and all(each.reason == first.reason for each in rest):
            yield first._replace(trial=first.trial._replace(name="all", dtype=None, size=None))
        else:
            yield from (first, *rest)


def _row(finding: Finding, chip: Chip | None, energies: EnergyTable) -> Row:
    trial, reading = finding.trial, finding.reading
    peak = peak_of(finding, chip) if chip and reading else None
    expected = peak or (textbook_value(finding, energies) if reading else None)

    def text(value: float) -> str:
        if trial.key == "exp_per_s":
            return display.per_second(value)
        return cell(trial.key, {trial.key: value}, trial.dtype)

    return {
        "probe": finding.probe,
        "name": trial.name,
        "dtype": trial.dtype,
        "size": trial.size,
        "status": "ok" if reading else "skipped",
        "reason": finding.reason,
        **dict.fromkeys(_VALUE_KEYS),
        **({"power_w": reading.power_w, trial.key: reading.value} if reading else {}),
        "key": trial.key if reading else None,
        "text": text(reading.value) if reading else "skipped",
        "expected": expected,
        "expected_text": text(expected) if expected else None,
        "fraction_of_peak": reading.value / peak if reading and peak else None,
        "held_clock_hz": reading.clock_hz if reading else None,
        "instruction": reading.instruction if reading else None,
    }


def _skips(rows: list[Row]) -> Iterator[str]:
    for reason in dict.fromkeys(row["reason"] for row in rows if row["reason"]):
        names = (
            f"{row['probe']} {row['name']}".removesuffix(" all")
            for row in rows
            if row["reason"] == reason
        )
        yield f"Skipped {display.listing(names)}: {reason}."


def _warnings(device: Device, chip: Chip | None, ran: set[str]) -> Iterator[str]:
    if device.kind == "cpu":
        yield "These are CPU figures, and say nothing about any GPU."
    elif chip is None:
        yield f"No spec matches {device.name}, so there are no peaks; --save writes one."
    if chip:
        yield from other_device(chip, device) + chip.caveats(["l2.bytes_per_clock"] * ("l2" in ran))


def _working(rows: list[Row]) -> Iterator[str]:
    checked = (row for row in rows if row["instruction"])
    for (probe, instruction), grouped in groupby(checked, lambda r: (r["probe"], r["instruction"])):
        first, *rest = (row["name"] for row in grouped)
        yield f"{probe} {first}{f' to {rest[-1]}' if rest else ''}: ran {instruction}"


def _verdict(rows: list[Row]) -> str:
    taken = {(row["probe"], row["name"]): row for row in rows if row["status"] == "ok"}
    clauses = []
    for verb, which in (
        ("copies at", ("dram", "copy")),
        ("multiplies bf16 matrices at", ("matmul", "bf16")),
    ):
        if row := taken.get(which):
            share = row["fraction_of_peak"]
            of_peak = f" ({display.percent(share)} of its peak)" if share else ""
            clauses.append(f"{verb} {row['text']}{of_peak}")
    if clauses:
        return f"This device {' and '.join(clauses)}; judge kernels by that, and not by a peak."
    if not taken:
        return "Nothing could be measured; the notes above say why."
    rated = [row for row in taken.values() if row["fraction_of_peak"]]
    if last := min(rated, key=lambda row: row["fraction_of_peak"], default=None):
        share = display.percent(last["fraction_of_peak"])
        return f"Furthest from its peak is {last['probe']} {last['name']}, at {share}."
    penalties = [row for row in taken.values() if row["slowdown"]]
    if worst := max(penalties, key=lambda row: row["slowdown"], default=None):
        return f"The heaviest penalty is {worst['text']}, for {worst['probe']} at {worst['name']}."
    return f"{display.counted(len(taken), 'figure')} measured; with no name, all probes run."


def _chart(rows: list[Row]) -> Chart | None:
    def curve(probe: str, key: str, x_scale: float = 1, y_scale: float = 1) -> Series:
        own = (row for row in rows if row["probe"] == probe and row[key] and row["size"])
        return Series(probe, [(row["size"] / x_scale, row[key] / y_scale) for row in own])

    by_size = "working set, MiB"
    chased, read = (
        curve("caches", "latency_s", 2**20, 1e-9),
        curve("caches", "bytes_per_s", 2**20, 1e12),
    )
    penalties = [curve(probe, "slowdown") for probe in ("divergence", "stride", "banks")]
    rated = [row for row in rows if row["fraction_of_peak"]]
    shares = Series(
        "reached",
        list(enumerate(100 * row["fraction_of_peak"] for row in rated)),
        "bars",
        [f"{row['probe']} {row['name']}" for row in rated],
    )
    panels = [
        chart._replace(series=series)
        for chart in (
            Chart(by_size, "latency, ns", [chased._replace(label="pointer chase")], log_x=True),
            Chart(by_size, "TB/s", [read._replace(label="reads")], log_x=True, log_y=True),
            Chart("ways, or stride in words", "slowdown", penalties, log_x=True, log_y=True),
            Chart("", "% of peak", [shares]),
        )
        if (series := [each for each in chart.series if each.points])
    ]
    return panels[0]._replace(beside=panels[1:]) if panels else None
