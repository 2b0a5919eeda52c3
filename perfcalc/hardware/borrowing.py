"""Which constants hold for a chip: its own, or else those of its nearest measured relative."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

from perfcalc.dtypes import DTYPES
from perfcalc.hardware.calibration import KERNELS, RATES, Shares
from perfcalc.hardware.chip import Chip
from perfcalc.hardware.figures import Figure
from perfcalc.hardware.sources import Source, sources

# What borrowing constants adds to a range, as a factor either way. The first two are checked on
# matmuls, by predicting each card from the others. The last, for another vendor, is assumed.
_SIBLING_DOUBT, _STRANGER_DOUBT, _ALIEN_DOUBT = 1.07, 1.35, 2.0
_POWER_EXPONENT, _UNTHROTTLED_SHARE = 0.4, 0.94
"""A card's best rate grows as this power of its watts a FLOP/s, up to this much of its peak."""
_OTHER_SM, _OTHER_VENDOR = 1.0, 10.0
_WAVE_SIZE = 64
_VECTOR_CLOCKS = (
    *("element_clocks", "row_clocks", "tanh_clocks", "erf_clocks", "tap_clocks"),
    *("softmax_clocks", "split_clocks", "mask_clocks", "dropout_clocks"),
)


class Spread(NamedTuple):
    low: float
    high: float
    is_calibrated: bool


class Basis(NamedTuple):
    """A basis names the card that some constants were fitted on, and whose times they are."""

    card: str
    credits: tuple[str, ...]
    is_sustained: bool
    """The times include the card's throttling, or its matmul rate does."""

    def __str__(self) -> str:
        return self.card + f" ({' and '.join(self.credits)})" * bool(self.credits)


@dataclass(frozen=True)
class Calibration:
    chip: Chip
    reference: Chip
    """The reference has constants for most kernels, and stands in for a chip with no SMs."""
    measured_chips: Callable[..., Sequence[Chip]]
    """This lists the chips with constants for some kernels. It is called only to borrow them."""

    @cached_property
    def _relatives(self) -> Callable[..., list[Chip]]:
        like = (self.chip.base or self.chip) if _has_sms(self.chip) else self.reference
        return cache(
            lambda *names: sorted(self.measured_chips(*names), key=partial(_distance, like))
        )

    def _nearest_first(self, *names: str) -> Iterator[Chip]:
        yield self.chip
        yield from self._relatives(*names)
        yield self.reference

    def _lender(self, kernel: str) -> tuple[Chip, str]:
        """Returns the lender and its kernel. A near card's base beats a far card's variant."""
        kinds = [kind for kind in (kernel, KERNELS[kernel].base) if kind]
        return next(
            (chip, kind)
            for chip in self._nearest_first(*kinds)
            for kind in kinds
            if _figures(chip, kind)
        )

    def _constants_of(self, chip: Chip, kernel: str) -> dict[str, float]:
        """The reference fills in what is missing, so refitting one kernel never spoils another."""
        base = KERNELS[kernel].base
        layers = (
            _figures(self.reference, base) if base else {},
            _figures(self.reference, kernel),
            _figures(chip, kernel),
        )
        return {name: float(figure.value) for layer in layers for name, figure in layer.items()}

    def constants(self, kernel: str) -> dict[str, float]:
        lender, kind = self._lender(kernel)
        lent = self._constants_of(lender, kind)
        if self.chip.get("sm.warp_size") == _WAVE_SIZE != lender.get("sm.warp_size"):
            lent = {name: _for_a_compute_unit(name, value) for name, value in lent.items()}
        if self.chip.base:  # a wider vector unit needs fewer clocks for the same arithmetic
            width = _vector_width(self.chip) / _vector_width(self.chip.base)
            lent |= {name: lent[name] / width for name in _VECTOR_CLOCKS if name in lent}
        if kind == kernel:
            return lent
        # The variant is taken to differ from its base as it does on the reference.
        base, variant = (self._constants_of(self.reference, each) for each in (kind, kernel))
        return {
            name: value * lent[name] / base[name] if name in base else value
            for name, value in variant.items()
        }

    def in_use(self, kernel: str, unit: str) -> dict[str, float]:
        """Returns a kernel's constants, with those for its unit's kernels inside a step."""
        return self.constants(kernel) | self.constants(f"step_{unit}")

    @cached_property
    def shares(self) -> Shares:
        return Shares(*map(self._share, RATES))

    def _share(self, name: str) -> float:
        key = f"calibration.rates.{name}"
        lender = next(chip for chip in self._nearest_first("rates") if key in chip.figures)
        share, dtype = float(lender.get(key)), "fp32" if name == "fp32_share" else "fp16"
        own, lent = (_watts_per_flop(chip.base or chip, dtype) for chip in (self.chip, lender))
        if name == "copy_share" or not (own and lent and _has_sms(self.chip)):
            return share
        return float(min(max(share, _UNTHROTTLED_SHARE), share * (own / lent) ** _POWER_EXPONENT))

    def basis(self, kernel: str) -> Basis:
        lender, kind = self._lender(kernel)
        figures = _figures(lender, kind)
        # Constants pass to a spec that extends another, but a range stays with the timed card.
        shipped = [self.reference, *[lender] * lender.was_timed]
        timed = (
            chip
            for chip in chain(shipped, islice(self._nearest_first(kind), 1, None))
            if _has_range(chip, kind) and _figures(chip, kind) == figures
        )
        figure = max(figures.values(), key=lambda each: each.mark != "derived")
        source = sources().get(figure.source or "") or Source(figure.source or "assumed")
        is_sustained = source.sustained or (
            kernel != "matmul" and self.basis("matmul").is_sustained
        )
        return Basis(next(timed, lender).name, tuple(source.credits) or source[:1], is_sustained)

    @cached_property
    def spreads(self) -> Callable[..., list[Spread]]:
        return cache(self._spreads)

    def _spreads(self, kernel: str, dtype_name: str | None, *, has_model: bool) -> list[Spread]:
        """Returns the ranges of short and long ops. No type means work unlike any fitted."""
        _, kind = self._lender(kernel)
        timed = next(chip for chip in self._nearest_first(kind) if _has_range(chip, kind))
        is_known = has_model and dtype_name in KERNELS[kernel].dtypes
        is_calibrated = is_known and timed is self.chip and kind == kernel
        is_alike = has_model and _is_same_vendor(self.chip, timed)
        doubt = _STRANGER_DOUBT if is_alike else _ALIEN_DOUBT
        if is_known and kind == kernel and _is_sibling(self.chip, timed):
            doubt = _SIBLING_DOUBT

        def end(key: str) -> float:
            figure = timed.get(f"calibration.{kind}.{key}")
            return float(figure or self.reference.get(f"calibration.{kind}.{key}"))

        spreads = []
        for low, high in ((end(f"{x}_low"), end(f"{x}_high")) for x in ("short", "long")):
            below, above = (math.exp(math.hypot(math.log(x), math.log(doubt))) for x in (low, high))
            ends = (min(low, 1), max(high, 1)) if is_calibrated else (1 / below, above)
            spreads.append(Spread(*ends, is_calibrated))
        return spreads


def _figures(chip: Chip, kernel: str) -> dict[str, Figure]:
    keys = {name: f"calibration.{kernel}.{name}" for name in KERNELS[kernel].every_constant}
    return {name: chip.figures[key] for name, key in keys.items() if key in chip.figures}


def _for_a_compute_unit(name: str, value: float) -> float:
    """AMD's compute unit has half of an SM's lanes, and is assumed to do half as much a clock."""
    if name.endswith("_per_clock"):
        return value / 2
    return value * 2 if "_clocks" in name else value


def _vector_width(chip: Chip) -> float:
    return float(chip.get("vector.per_core", 1) * chip.get("vector.fma_per_clock.fp32", 1))


def _has_range(chip: Chip, kernel: str) -> bool:
    return f"calibration.{kernel}.long_high" in chip.figures


def _has_sms(chip: Chip) -> bool:
    return "sm.warp_size" in chip.figures


def _is_same_vendor(chip: Chip, other: Chip) -> bool:
    return bool(chip.get("sm.warp_size") == other.get("sm.warp_size"))


def _is_sibling(chip: Chip, other: Chip) -> bool:
    """Siblings have the same SM, with about as much power behind it."""
    keys = ("compute_capability", "sm.smem", "matrix.fma_per_clock.fp16")
    return all(chip.get(k) == other.get(k) for k in keys) and _power_gap(chip, other) < 0.3


def _watts_per_flop(chip: Chip, dtype_name: str) -> float | None:
    if not chip.get("power") or DTYPES[dtype_name] not in chip.dtypes:
        return None
    return float(chip.get("power") / chip.peak(DTYPES[dtype_name]).flops_per_s)


def _log_gap(own: float | None, other: float | None) -> float:
    return abs(math.log(own / other)) if own and other else 0


def _power_gap(chip: Chip, other: Chip) -> float:
    return _log_gap(_watts_per_flop(chip, "fp16"), _watts_per_flop(other, "fp16"))


def _distance(chip: Chip, other: Chip) -> float:
    """The vendor counts most, then the SM and its age; power and memory settle the rest."""
    own, others = (float(each.get("compute_capability", 0)) for each in (chip, other))
    keys = ("sm.smem", "matrix.fma_per_clock.fp16", "l2.size", "memory.bandwidth")
    smem, rate, l2, bandwidth = (_log_gap(chip.get(key), other.get(key)) for key in keys)
    return (
        _OTHER_VENDOR * (not _is_same_vendor(chip, other))
        + _OTHER_SM * (own != others)
        + abs(own - others) / 4
        + smem
        + (rate + l2 + bandwidth + _power_gap(chip, other)) / 3
    )
