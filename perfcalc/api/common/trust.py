"""How far estimates can be trusted: whose times stand behind them, and what they can rank."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perfcalc import display
from perfcalc.hardware.borrowing import Basis
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimate import Estimate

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
        for card, whose, _ in bases_of(estimates):
            credits[card] += ["assumptions" if each == "assumed" else each for each in whose]
        named = (f"the {x} ({display.listing(dict.fromkeys(own))})" for x, own in credits.items())
        if credits:
            names[display.listing(named)].append(chip.name)
    for cards, own in names.items():
        yield f"Estimates for {display.listing(own)} rest on times from {cards}."


def uncalibrated(*chips: Chip, scope: str = "") -> Iterator[str]:
    """Yields one warning for the chips that have SMs to model, and one for the rest."""
    reasons = defaultdict(list)
    for chip in chips:
        reason = (
            f"{scope}, so constants are borrowed and estimates are less sure; `perfcalc probe "
            "--calibrate` fits a card's own."
            if Gpu(chip, chip.dtype()).sm
            else ", and no SMs to model: each op is taken to be as far from its limit as on an "
            "H100, which is far less sure."
        )
        reasons[reason].append(chip.name)
    for reason, names in reasons.items():
        yield f"{display.listing(names)} {'have' if names[1:] else 'has'} no calibration{reason}"


class Ranked(NamedTuple):
    """A candidate in a ranking has a time for the same work as the others, and a range."""

    name: str
    estimate_s: float
    low_s: float
    high_s: float


def too_close(best: Ranked, everyone: Sequence[Ranked]) -> str:
    """Returns a clause that names the rivals whose ranges overlap the best one's, if any do."""
    others = sorted(everyone, key=lambda each: (each.estimate_s, each.name))
    near = (each.name for each in others if each.name != best.name and each.low_s < best.high_s)
    if not (rivals := list(dict.fromkeys(near))):
        return ""
    if len(rivals) > _MOST_RIVALS_NAMED:
        kept = _MOST_RIVALS_NAMED - 1
        rivals = [*rivals[:kept], f"{len(rivals) - kept} more"]
    return f"perfcalc cannot tell it from {display.listing(rivals)}, as their ranges overlap"
