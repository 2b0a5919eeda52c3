"""Arguments that several commands read the same way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

from perfcalc import display
from perfcalc.dtypes import DType, parse_dtype
from perfcalc.errors import InputError
from perfcalc.hardware import catalogue
from perfcalc.hardware.catalogue import ChipLike
from perfcalc.hardware.chip import Chip
from perfcalc.units import MAX_COUNT, parse_count, split_list

if TYPE_CHECKING:  # `peak` starts without the ops
    from perfcalc.hardware.changes import Settings
    from perfcalc.workloads.workload import OpCall, Workload

Chips = ChipLike | Iterable[ChipLike] | None

_MOST_ROWS = 250_000


def load_chip(chip: ChipLike, *, set: "Settings | None" = None) -> Chip:
    """Loads a chip by any spelling of its name, from a YAML spec, or as `auto`: the GPU here.

    `set` changes figures as `--set` does, and adds them to the name: `set={"cores": "2x"}`.
    """
    if set:
        from perfcalc.hardware.changes import with_settings

        changed = with_settings(own := load_chip(chip), set)
        text = f" ({', '.join(changed.changes[len(own.changes) :])})"
        return replace(changed, name=own.name + text, title=own.title + text)
    if isinstance(chip, str) and chip.strip().lower() == "auto":
        from perfcalc.api.common.device_checks import present_chip

        return present_chip()
    return catalogue.load_chip(chip)


def or_present(chip: Any, measure: bool) -> Any:
    """Returns the named chip, or the GPU that is present if `--measure` comes with no name."""
    if not measure or split_list(chip):
        return chip
    from perfcalc.api.common.device_checks import present_chip

    return present_chip("--measure")


def several_chips(names: Chips | Iterable[Chips]) -> list[Chip]:
    chips: list[Chip] = []
    for name in split_list(names):
        chip = load_chip(name)  # type: ignore[arg-type]
        if chip not in chips:
            if any(chip.name == other.name for other in chips):
                raise InputError(f"--chip: two specs are named {chip.name}; give one another name")
            chips.append(chip)
    if not chips:
        raise InputError("--chip: name a chip, like --chip h100 (`perfcalc chips` lists them)")
    return chips


def one_chip(name: Chips) -> Chip:
    chip, *others = several_chips(name)
    if others:
        raise InputError(f"--chip: this command takes one chip, like --chip {chip.name}")
    return chip


def gpu(name: Chips, command: str) -> Chip:
    """Loads one chip, which must have SMs and shared memory."""
    chip = one_chip(name)
    if chip.get("sm.smem") is None:
        raise InputError(
            f"--chip: {command} models a GPU's SM, and {chip.name} has no figure for sm.smem; "
            "choose a GPU, or set compute_capability or the sm keys in a spec file"
        )
    return chip


def chips_with_dtype(chips: list[Chip], name: object) -> tuple[list[tuple[Chip, DType]], list[str]]:
    """Returns the chips that have the data type, and a warning for each that does not."""
    able = [chip for chip in chips if name is None or parse_dtype(name) in chip.dtypes] or chips
    warnings = [
        f"{chip.name} has no {parse_dtype(name).name} rate and is left out."
        for chip in chips
        if chip not in able
    ]
    return [(chip, chip.dtype(name)) for chip in able], warnings


def with_dtypes(calls: "Iterable[OpCall]", chip: Chip, usual: DType) -> "list[OpCall]":
    """Gives each call a data type that the chip has: its own, or else the usual one.

    Nobody typed the type of an op from a profile, so the nearest stands in for one that is lacking.
    """
    known = chip.dtypes

    def runnable(call: "OpCall") -> DType:
        if call.in_step:
            return call.dtype_on(chip)
        return chip.dtype(call.dtype or usual, call.origin)

    return [c if c.dtype in known else c._replace(dtype=runnable(c)) for c in calls]


def without_missing_links(workload: "Workload", chips: list[Chip]) -> "list[OpCall]":
    """A profile's collectives and host copies are left out if a chip's spec lacks their link."""
    from perfcalc.models.links import has_link

    calls = workload.calls
    kept = [not c.in_step or all(has_link(chip, c.op) for chip in chips) for c in calls]
    if gone := dict.fromkeys(c.op.label for c, x in zip(calls, kept, strict=True) if not x):
        text = f"{display.listing(gone)} left out, as a chip's spec has no rate for that link"
        if not any(kept):
            raise InputError(f"--ops: nothing remains with {text}")
        workload.warnings.append(f"{text}.")
    return list(compress(calls, kept))


def stand_in_warnings(
    calls: "Sequence[OpCall]", chip: Chip, usual: DType | None = None
) -> list[str]:
    """`usual` is the type of the calls that name none."""
    products = {c.dtype or usual: c for c in calls if c.op.unit == "matrix"}
    typed = (call._replace(dtype=dtype) for dtype, call in products.items())
    unfit = (call.dtype_on(chip) for call in typed if chip.get("matrix.array"))
    return [
        f"{chip.name}'s arrays have no {dtype.name} rate, so those products run on the vector unit."
        for dtype in dict.fromkeys(unfit)
        if not chip.peak_on("matrix", dtype)
    ] + [
        f"{chip.name} has no {dtype.name} rate; those ops are taken in {call.dtype_on(chip).name}."
        for dtype, call in {call.dtype: call for call in calls if call.in_step}.items()
        if dtype and dtype not in chip.dtypes
    ]


def too_large(calls: "list[OpCall]", chip: Chip, level: str = "dram") -> list[str]:
    """Returns a warning if the largest op does not fit in that level of memory."""
    room = chip.get({"dram": "memory.size", "l2": "l2.size", "smem": "sm.smem"}[level], 0)
    room *= chip.get("cores", 1) if level == "smem" else 1
    if not (calls and room) or (largest := max(calls, key=lambda call: call.bytes)).bytes <= room:
        return []
    where = chip.get("memory.kind", "memory") if level == "dram" else level
    return [
        f"{display.op_sizes(largest.label)} holds {display.size(largest.bytes)}, and does not "
        f"fit in the {display.size(room)} of {chip.name}'s {where}."
    ]


def refuse_unused(reason: str, **flags: object) -> None:
    """A flag that would be ignored is an error: its user expects it to change the answer."""
    for name, value in flags.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')}: {reason}")


def optional_count(value: object, flag: str, maximum: int = MAX_COUNT) -> int | None:
    return None if value is None else parse_count(value, flag, maximum=maximum)


def check_row_count(rows: int, multiplied_by: str) -> None:
    if rows > _MOST_ROWS:
        raise InputError(
            f"--ops: past the limit of {_MOST_ROWS:,} rows; choose fewer {multiplied_by}"
        )
