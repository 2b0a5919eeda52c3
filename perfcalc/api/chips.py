"""`perfcalc chips`: the known chips side by side, or one chip's figures with their sources."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from perfcalc import display
from perfcalc.api.common.inputs import Chips, several_chips
from perfcalc.hardware.catalogue import shipped_chips
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import ANY_DTYPE
from perfcalc.hardware.schema import FIELDS, show_figure
from perfcalc.hardware.sources import citation, mark
from perfcalc.models.gpu import LEVEL_KEYS, Gpu
from perfcalc.models.roofline import Roof
from perfcalc.models.tile.block import REGISTER_BYTES
from perfcalc.report.columns import Record, Row
from perfcalc.report.report import Report, View
from perfcalc.units import split_list

_MOST_IN_A_ROW = 7
_OVERVIEW = (
    *("dtype", "peak_flops_per_s", "memory_bytes", "peak_bytes_per_s"),
    *("ridge_flops_per_byte", "memory_reads_per_s"),
)


def chips(*names: Chips, chip: Chips = None) -> Report:
    """Lists the known chips side by side, or one chip's figures with their sources."""
    chosen = several_chips([*names, chip]) if split_list([*names, chip]) else shipped_chips()
    return _figures(chosen[0]) if len(chosen) == 1 else _comparison(chosen)


def _overview(chip: Chip) -> Record:
    peak = chip.peak(chip.dtype()) if chip.peaks else None
    size, bandwidth = chip.get("memory.size"), chip.get("memory.bandwidth")
    roof = Roof(peak.flops_per_s, bandwidth) if peak and bandwidth else None
    return {
        "chip": chip.name,
        "title": chip.title,
        "aliases": ", ".join(chip.aliases) or None,
        "dtype": peak.dtype.name if peak else None,
        "peak_flops_per_s": peak.flops_per_s if peak else None,
        "memory_bytes": round(size) if size else None,
        "peak_bytes_per_s": bandwidth,
        "ridge_flops_per_byte": roof.ridge_flops_per_byte if roof else None,
        "memory_reads_per_s": chip.memory_reads_per_s or None,
        "power_w": chip.get("power"),
    }


def _working(chip: Chip) -> list[str]:
    if (reads := display.number(chip.memory_reads_per_s)) == "0":
        return []
    return [
        f"{chip.name}  {display.bandwidth(chip.get('memory.bandwidth'))} / "
        f"{display.size(chip.get('memory.size'))} = {reads} reads/s"
    ]


def _comparison(chosen: list[Chip]) -> Report:
    fastest = max(chosen, key=lambda chip: (chip.memory_reads_per_s, chip.name))
    verdict = "None of these specs gives both memory.size and memory.bandwidth."
    if fastest.memory_reads_per_s:
        verdict = (
            f"{fastest.name} ({fastest.get('memory.kind', 'memory')}) reads its whole memory most "
            f"often, {display.number(fastest.memory_reads_per_s)} times a second, and so decodes a "
            "model that fills it fastest; but it holds only "
            f"{display.size(fastest.get('memory.size'))}."
        )
    keys = ("memory.size", "memory.bandwidth")
    return Report(
        "chips",
        {"chips": len(chosen)},
        [_overview(chip) for chip in chosen],
        verdict,
        View("Chips: dense peaks and main memory", columns=("chip", *_OVERVIEW)),
        warnings=[
            caveat
            for chip in chosen
            for caveat in chip.caveats(
                (*keys, *(chip.peak(chip.dtype()).keys if chip.peaks else ()))
            )
        ],
        explanation=[line for chip in chosen for line in _working(chip)],
    )


def _hierarchy(chip: Chip) -> list[str]:
    """Lists the memories from the arithmetic outwards, with the whole chip's sizes and rates."""
    cores, peak = chip.get("cores", 1), chip.peak(chip.dtype()) if chip.peaks else None
    levels = (
        ("registers", chip.get("sm.registers", 0) * REGISTER_BYTES, True, None),
        ("tensor memory", chip.get("sm.tensor_memory"), True, None),
        ("shared memory", chip.get("sm.smem"), True, "smem"),
        ("accumulators", chip.get("on_chip.accumulators"), False, None),
        ("buffer", chip.get("on_chip.buffer"), False, None),
        ("L2", chip.get("l2.size"), False, "l2"),
        ("cache", chip.get("on_chip.cache"), False, None),
        (chip.get("memory.kind", "main memory"), chip.get("memory.size"), False, "dram"),
    )
    lines = []
    for name, size, is_per_core, level in (each for each in levels if each[1]):
        facts = [f"{display.size(size * cores if is_per_core else size):>10}"]
        if level and peak and chip.get(LEVEL_KEYS[level]) and (peak.parts or level == "dram"):
            facts.append(f"{display.bandwidth(Gpu(chip, peak.dtype).roof(level).bytes_per_s):>11}")
        each_core = f"{display.size(size)} per {chip.core_name}" * is_per_core
        lines.append(f"{name:<14}{'  '.join(facts):<25}{each_core}".rstrip())
    return ["Memory hierarchy, fastest first:", *lines] if lines else []


def _without_shared_unit(text: str, following: str) -> str:
    """Neighbouring rates name their unit once, at the end: `bf16 941, fp16 901 TFLOP/s`."""
    number, _, unit = text.rpartition(" ")
    return number if unit.endswith("/s") and following.endswith(f" {unit}") else text


def _digest(rows: list[Row]) -> Iterator[Record]:
    """Yields a row for each section, as a probed and calibrated chip has hundreds of figures."""

    def section(row: Row) -> str:
        first, *inner = str(row["key"]).split(".")
        if first in ("calibration", "sm", "link"):
            return first
        return str(row["key"].rpartition(".")[0] if len(inner) > 1 else row["key"])

    for name, grouped in groupby(rows, section):
        own = list(grouped)
        texts = [f"{row['key'].removeprefix(name)[1:]} {row['text']}".strip() for row in own]
        text = ", ".join(map(_without_shared_unit, texts, [*texts[1:], ""]))
        if len(own) > _MOST_IN_A_ROW:
            text = f"{len(own)} figures"
        origins = (row[key] for key in ("source", "mark") for row in own)
        named = (Path(each).name if each.endswith("ml") else each for each in origins if each)
        yield {"key": name, "text": text, "source": ", ".join(dict.fromkeys(named)) or None}


def _figures(chip: Chip) -> Report:
    order = {key: place for place, key in enumerate(FIELDS)}

    def place(key: str) -> int:
        return order[key if key in order else f"{key.rpartition('.')[0]}.{ANY_DTYPE}"]

    figures = sorted(chip.figures.items(), key=lambda item: place(item[0]))
    rows: list[Row] = [
        {
            "chip": chip.name,
            "key": key,
            "value": figure.value if isinstance(figure.value, int | float) else None,
            "text": show_figure(key, figure.value),
            "source": figure.source,
            "mark": mark(figure),
            "citation": citation(figure),
        }
        for key, figure in figures
    ]
    own_keys = chip.own_keys and {*chip.own_keys, *(k for k, f in figures if f.source == "--set")}
    own = [row for row in rows if own_keys is None or row["key"] in own_keys]
    cited = {row["source"]: row["citation"] for row in own if row["citation"] != row["source"]}
    doubted = (key for key, figure in figures if figure.mark in ("assumed", "unverified"))
    unsure = [key for key in doubted if not key.startswith("calibration.")]
    standing = f"No source confirms {display.listing(unsure)}" if unsure else "No figure is assumed"
    return Report(
        "chips",
        _overview(chip),
        list(rows),
        f"{standing}; --set changes any figure.",
        View(
            f"{chip.name}: {chip.title}",
            summary=("aliases", *_OVERVIEW),
            columns=("key", "text", "source"),
            lead=_hierarchy(chip),
            notes=[
                *(f"{source}: {reference}" for source, reference in cited.items()),
                *[f"{len(rows) - len(own)} more figures are inherited."] * (len(own) < len(rows)),
                "--format csv lists every figure, each with its source.",
            ],
            digest=list(_digest(own)),
        ),
        warnings=chip.datasheet_disagreements(),
        explanation=_working(chip),
    )
