"""The frozen Chip, and the peaks that follow from its parts."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from perfcalc import display
from perfcalc.dtypes import DTYPES, DType, parse_dtype
from perfcalc.errors import InputError
from perfcalc.hardware.figures import Figure, field_of
from perfcalc.hardware.inherit import still_measured
from perfcalc.hardware.schema import CLOCK_KEYS, FIELDS, UNITS

FLOPS_PER_FMA = 2
_STAND_INS = {"tf32": ("fp32",), "fp64": ("fp32",), "fp4": ("fp8",)}
DATASHEET_TOLERANCE = 0.02  # datasheets round to two digits: 33.45 is printed as 34


class Parts(NamedTuple):
    cores: int
    units_per_core: int
    array: tuple[int, ...]
    """The array's shape is empty unless the unit is a systolic array."""
    fma_per_clock: float
    clock_hz: float

    @property
    def flops_per_clock_per_core(self) -> float:
        return self.units_per_core * math.prod(self.array) * self.fma_per_clock * FLOPS_PER_FMA

    @property
    def flops_per_s(self) -> float:
        return self.cores * self.flops_per_clock_per_core * self.clock_hz


class Peak(NamedTuple):
    dtype: DType
    unit: str
    flops_per_s: float
    parts: Parts | None
    """The parts are None where the spec gives the peak directly."""
    datasheet_flops_per_s: float | None
    keys: tuple[str, ...]
    """The spec's keys that the peak rests on."""


@dataclass(frozen=True)
class Chip:
    """A chip is a validated spec. `figures` holds its values by dotted key, in base units."""

    name: str
    title: str
    aliases: tuple[str, ...]
    figures: Mapping[str, Figure]
    own_keys: frozenset[str] | None = field(default=None, compare=False)
    """The figures that a user's file sets itself, and does not inherit."""
    was_timed: bool = field(default=False, compare=False)
    """The chip is shipped with fitted constants of its own."""
    extends: str | None = field(default=None, compare=False)
    """A user's file that extends another spec has the family of that spec."""
    base: "Chip | None" = field(default=None, compare=False)
    """A changed chip borrows constants as the chip that it was before the changes."""
    changes: tuple[str, ...] = field(default=(), compare=False)
    """Each `--set` that made this chip is shown as `KEY=VALUE`."""

    def __repr__(self) -> str:
        return f"<Chip {self.name}: {self.title}>"

    def get(self, key: str, default: Any = None) -> Any:
        field_of(key, FIELDS)  # a misspelt key must not read as a missing figure
        return self.figures[key].value if key in self.figures else default

    def need(self, key: str, flag: str | None = None) -> Any:
        """Returns a figure that the answer depends on, or says in an error how to supply it."""
        if (value := self.get(key)) is None:
            meaning = field_of(key, FIELDS).meaning
            fix = f"pass {flag}, or set" if flag else "set"
            raise InputError(
                f"{self.name} has no figure for {key} ({meaning}); "
                f"{fix} {key} in a spec file with `extends: {self.name}`"
            )
        return value

    def at_least(self, compute_capability: float) -> bool:
        return float(self.get("compute_capability", 0)) >= compute_capability

    @property
    def core_name(self) -> str:
        return "SM" if "compute_capability" in self.figures else "core"

    @property
    def family(self) -> str:
        """Variants of one chip have one family, and their estimates share their errors."""
        if self.base or self.extends:
            return self.base.family if self.base else str(self.extends)
        # Designs with arrays have no fitted constants, and one schedule prices them all.
        return "arrays" if self.own_keys and "matrix.array" in self.figures else self.name

    @property
    def scalar_exp_per_s(self) -> float:
        """The rate is 0 for a chip with no scalar engine."""
        clock_hz = self.get("scalar.clock") or self.get("clock", 0)
        return float(self.get("scalar.exp_per_clock", 0) * self.get("cores", 1) * clock_hz)

    @property
    def memory_reads_per_s(self) -> float:
        return float(self.get("memory.bandwidth", 0) / self.get("memory.size", math.inf))

    @cached_property
    def peaks(self) -> tuple[Peak, ...]:
        found = (self._peak(dtype, unit) for dtype in DTYPES.values() for unit in UNITS)
        return tuple(peak for peak in found if peak)

    def peak_on(self, unit: str, dtype: DType) -> Peak | None:
        return next((p for p in self.peaks if p.dtype == dtype and p.unit == unit), None)

    @property
    def dtypes(self) -> list[DType]:
        return list(dict.fromkeys(peak.dtype for peak in self.peaks))

    def dtype(self, name: object = None, where: str = "--dtype") -> DType:
        """Returns the named data type, or else bf16, fp16 or the chip's main type."""
        if not self.peaks:
            raise InputError(
                f"{self.name} has no peak rate; set matrix.fma_per_clock or matrix.peak in its spec"
            )
        known = [dtype.name for dtype in self.dtypes]
        if name is None:
            return DTYPES[
                next((n for n in ("bf16", "fp16", "fp32", "int8") if n in known), known[0])
            ]
        if (dtype := parse_dtype(name, where)).name not in known:
            raise InputError(
                f"{where}: {self.name} has no {dtype.name} rate; choose from {', '.join(known)}"
            )
        return dtype

    def nearest_dtype(self, dtype: DType | None) -> DType:
        """Returns the type that this chip runs a model in, if it was written for another chip."""
        names = (dtype.name, *_STAND_INS.get(dtype.name, ())) if dtype else ()
        if "matrix.array" in self.figures:  # a stand-in must not take products off the arrays
            names = names[:1] + tuple(n for n in names[1:] if self.peak_on("matrix", DTYPES[n]))
        return (
            next((DTYPES[n] for n in names if DTYPES.get(n) in self.dtypes), None) or self.dtype()
        )

    def peak(self, dtype: DType, unit: str = "matrix") -> Peak:
        """Returns the peak that bounds work for `unit`, or the fastest if that unit has none."""
        fastest = max(
            (p for p in self.peaks if p.dtype == self.dtype(dtype)), key=lambda p: p.flops_per_s
        )
        if unit == "matrix":
            return fastest
        # Vector units compute the narrow types that they lack in fp32.
        own = (self.peak_on(unit, each) for each in (dtype, DTYPES["fp32"], *self.dtypes))
        return next(filter(None, own), fastest)

    def sparse_factor(self, peak: Peak) -> float:
        return float(
            self.get(f"matrix.sparse.{peak.dtype.name}", 1) if peak.unit == "matrix" else 1
        )

    def with_figure(self, key: str, raw: object, flag: str) -> "Chip":
        """Returns this chip with one figure taken from a flag, if the flag was given."""
        if raw is None:
            return self
        change = {key: Figure(field_of(key, FIELDS).read(raw, flag), flag)}
        return replace(self, figures=still_measured(self.figures, change) | change)

    def with_clock(self, raw: object) -> "Chip":
        """Returns this chip with every unit at one clock."""
        if raw is None:
            return self
        clock = Figure(FIELDS["clock"].read(raw, "--clock"), "--clock")
        figures = {"clock": clock}
        for key, figure in still_measured(self.figures, {"matrix.clock": clock}).items():
            if ".peak." in key:
                old_hz = self.get(f"{key.partition('.')[0]}.clock") or self.need("clock")
                figures[key] = figure._replace(value=figure.value * clock.value / old_hz)
            elif key not in CLOCK_KEYS and ".datasheet." not in key:
                figures[key] = figure
        return replace(self, figures=figures)

    def caveats(self, keys: Iterable[str]) -> list[str]:
        """Returns a warning for each of these figures that no source confirms."""
        return [
            f"{self.name}: {key} = {field_of(key, FIELDS).show(figure.value)} is {figure.mark}."
            for key in dict.fromkeys(keys)
            if (figure := self.figures.get(key)) and figure.mark in ("assumed", "unverified")
        ]

    def datasheet_disagreements(self) -> list[str]:
        return [
            f"{self.name}: the parts give {display.rate(peak.flops_per_s)} for {peak.unit} "
            f"{peak.dtype.name}, but the datasheet says {display.rate(published)}."
            for peak in self.peaks
            if (published := peak.datasheet_flops_per_s)
            and not math.isclose(peak.flops_per_s, published, rel_tol=DATASHEET_TOLERANCE)
        ]

    def _peak(self, dtype: DType, unit: str) -> Peak | None:
        published = self.get(f"{unit}.datasheet.{dtype.name}")
        direct_key, fma_key = f"{unit}.peak.{dtype.name}", f"{unit}.fma_per_clock.{dtype.name}"
        if direct := self.get(direct_key):
            return Peak(dtype, unit, direct, None, published, (direct_key,))
        if fma_key not in self.figures:
            return None
        clock_key = f"{unit}.clock"
        if clock_key not in self.figures or (
            unit == "matrix" and dtype.name in self.get("matrix.at_core_clock", ())
        ):
            clock_key = "clock"
        parts = Parts(
            cores=self.need("cores"),
            units_per_core=self.get(f"{unit}.per_core", 1),
            array=self.get("matrix.array", ()) if unit == "matrix" else (),
            fma_per_clock=self.get(fma_key),
            clock_hz=self.need(clock_key),
        )
        keys = ("cores", f"{unit}.per_core", fma_key, clock_key)
        return Peak(dtype, unit, parts.flops_per_s, parts, published, keys)
