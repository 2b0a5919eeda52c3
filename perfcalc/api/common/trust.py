"""How far estimates can be trusted: whose times stand behind them, and what they can rank."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perfcalc import display
from perfcalc.hardware.borrowing import Basis
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimate import Estimate
from perfcalc.models.predict.on_arrays import has_arrays

TIE = 1.02
"""Two variants of a chip whose times are within this factor count as equally fast."""
_UNSHARED_ERROR = 0.4
"""Nine in ten ratios of two splits or sizes on one chip are right within this power of a range's
high over its low. `benchmarks/ratios.py` finds 0.34 to 0.41 on published servers and training."""
_MOST_RIVALS_NAMED = 3


def bases_of(estimates: Iterable[Estimate]) -> list[Basis]:
    """Returns the measurements behind these estimates, the most used first."""
    return [basis for basis, _ in Counter(b for e in estimates for b in e.bases).most_common()]


def credit(chip: Chip, estimates: Iterable[Estimate]) -> Iterator[str]:
    return credits_of([(chip, estimates)])


def credits_of(runs: Iterable[tuple[Chip, Iterable[Estimate]]]) -> Iterator[str]:
    """Chips with the same times behind them share a line."""
    names = defaultdict(list)
    for chip, estimates in runs:
        credits = defaultdict[str, list[str]](list)
        for card, whose, _ in (basis for basis in bases_of(estimates) if basis.credits):
            credits[card] += ["assumptions" if each == "assumed" else each for each in whose]
        named = (f"the {x} ({display.listing(dict.fromkeys(own))})" for x, own in credits.items())
        if credits:
            names[display.listing(named)].append(chip.name)
    for cards, own in names.items():
        yield f"Estimates for {display.listing(own)} rest on times from {cards}."


def uncalibrated(*chips: Chip, scope: str = "") -> Iterator[str]:
    """Yields one warning for all the chips that are estimated in the same way."""
    reasons = defaultdict(list)
    for chip in chips:
        reasons[_stand_in(chip, scope)].append(chip.name)
    for reason, names in reasons.items():
        yield f"{display.listing(names)} {'have' if names[1:] else 'has'} no calibration{reason}"


def _stand_in(chip: Chip, scope: str) -> str:
    if Gpu(chip, chip.dtype()).sm:
        if chip.base:
            return " with those changes; the constants stay as they were, with a wider range."
        return (
            f"{scope}, so constants are borrowed and estimates are less sure; `perfcalc probe "
            "--calibrate` fits a card's own."
        )
    if not has_arrays(chip):
        return (
            ", and no SMs to model: each op is taken to be as far from its limit as on an "
            "H100, which is far less sure."
        )
    text = ": times are an ideal schedule's; real code may take twice as long, or more."
    if all(peak.unit != "vector" for peak in chip.peaks):
        text += " With no vector figures, other ops run at the arrays' peak."
    return text + " With no on_chip.buffer, everything fits." * (not chip.get("on_chip.buffer"))


class Ranked(NamedTuple):
    """A candidate in a ranking has a time for the same work as the others, and a range."""

    name: str
    estimate_s: float
    low_s: float
    high_s: float
    family: str | None = None
    """Candidates on one chip, or on variants of it, have one `Chip.family` and share errors."""
    setting: object = None
    """The split or the size. Variants with one setting differ only in their hardware."""


def _may_beat(rival: Ranked, best: Ranked) -> bool:
    if rival.family is None or rival.family != best.family:
        return rival.low_s < best.high_s
    width = math.sqrt(rival.high_s / rival.low_s * best.high_s / best.low_s)
    margin = TIE if rival.setting == best.setting else max(TIE, width**_UNSHARED_ERROR)
    return bool(rival.estimate_s < margin * best.estimate_s)


def too_close(best: Ranked, everyone: Sequence[Ranked]) -> str:
    """Returns a clause that names the rivals that the best cannot be told from, if any."""
    others = sorted(everyone, key=lambda each: (each.estimate_s, each.name))
    near = [each for each in others if each.name != best.name and _may_beat(each, best)]
    if not (rivals := list(dict.fromkeys(each.name for each in near))):
        return ""
    if len(rivals) > _MOST_RIVALS_NAMED:
        kept = _MOST_RIVALS_NAMED - 1
        rivals = [*rivals[:kept], f"{len(rivals) - kept} more"]
    are_related = best.family is not None and all(each.family == best.family for each in near)
    reason = "the gap is within the error of their ratio" if are_related else "their ranges overlap"
    return f"perfcalc cannot tell it from {display.listing(rivals)}, as {reason}"
