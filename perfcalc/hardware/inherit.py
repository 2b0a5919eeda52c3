"""What a spec keeps of the one it extends."""

from collections.abc import Mapping

from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.hardware.calibration import RANGE_KEYS, RATES
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.schema import CLOCK_KEYS, UNITS

Figures = Mapping[str, Figure]

_MEMORY_PARTS = ("memory.kind", "memory.bandwidth", "memory.latency")
_CORE_PARTS = ("compute_capability", "cores", "clock", "matrix.", "vector.", "power")


def still_measured(figures: Figures, changes: Figures) -> dict[str, Figure]:
    """Drops the figures that were measured on parts that `changes` alters."""
    altered = [
        key
        for key, figure in changes.items()
        if key not in figures or figures[key].value != figure.value
    ]
    new_memory, new_cores = (
        any(key.startswith(parts) for key in altered) for parts in (_MEMORY_PARTS, _CORE_PARTS)
    )

    def is_outdated(key: str) -> bool:
        if key.startswith("calibration."):
            # The constants are still the best guess, but not the range or the rates.
            return key.endswith((*RANGE_KEYS, *RATES)) and (new_memory or new_cores)
        if key.startswith("measured."):
            return new_memory if key.startswith("measured.dram.") else new_cores
        return False

    return {key: figure for key, figure in figures.items() if not is_outdated(key)}


def inherit(parent: Figures, own: Figures, path: FilePath) -> dict[str, Figure]:
    """Lays `own` over `parent`, and drops the inherited figures that `own` makes untrue."""
    nulls = tuple(f"{key}." for key, figure in own.items() if figure.value is None)
    kept = {
        key: figure
        for key, figure in still_measured(parent, own).items()
        if not f"{key}.".startswith(nulls) and not _is_outdated(key, own)
    }
    for key in kept:
        if ".peak." in key and key not in own and (part := _changed_part(key, own, parent)):
            raise InputError(
                f"{path}: {part} cannot move {key}, which the extended spec gives directly; "
                f"set {key} too, or null to drop it"
            )
    return kept | {key: figure for key, figure in own.items() if figure.value is not None}


def _is_outdated(key: str, own: Figures) -> bool:
    if key in CLOCK_KEYS:
        return "clock" in own  # as with --clock, one clock then drives every unit
    unit, _, rest = key.partition(".")
    kind, _, dtype = rest.partition(".")
    if unit not in UNITS or kind not in ("peak", "datasheet"):
        return False
    if f"{unit}.fma_per_clock.{dtype}" in own:
        return True
    return kind == "datasheet" and (f"{unit}.peak.{dtype}" in own or bool(_parts_in(unit, own)))


def _parts_in(unit: str, own: Figures) -> list[str]:
    parts = ("cores", "clock", f"{unit}.clock", f"{unit}.per_core", f"{unit}.array")
    lanes = ("compute_capability",) if unit == "vector" else ()
    return [part for part in (*parts, *lanes) if part in own]


def _changed_part(peak_key: str, own: Figures, parent: Figures) -> str | None:
    parts = _parts_in(peak_key.partition(".")[0], own)
    return next((p for p in parts if p in parent and parent[p].value != own[p].value), None)
