"""How far estimates can be trusted: whose times stand behind them, and what they can rank."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from perfcalc import display
from perfcalc.hardware.borrowing import Basis
from perfcalc.hardware.chip import Chip
from perfcalc.models.gpu import Gpu
from perfcalc.models.predict.estimate import Estimate

_MOST_RIVALS_NAMED = 3


def bases_of(estimates: Iterable[Estimate]) -> list[Basis]:
    """The one behind most ops comes first."""
    return [basis for basis, _ in Counter(b for e in estimates for b in e.bases).most_common()]


def credit(chip: Chip, estimates: Iterable[Estimate]) -> Iterator[str]:
    if bases := bases_of(estimates):
        cards = display.listing(f"the {basis}" for basis in bases)
        yield f"Estimates for {chip.name} rest on times from {cards}."


def uncalibrated(chip: Chip, scope: str = "") -> str:
    if Gpu(chip, chip.dtype()).sm is None:
        return (
            f"{chip.name} has no calibration, and no SMs to model: each op is taken to be as far "
            "from its limit as on an H100, which is far less sure."
        )
    return (
        f"{chip.name} has no calibration{scope}, so its estimates borrow constants and are less "
        "sure; `perfcalc probe --calibrate` fits a card's own."
    )


class Ranked(NamedTuple):
    """A time for the same work, with its range."""

    name: str
    estimate_s: float
    low_s: float
    high_s: float


def too_close(best: Ranked, everyone: Sequence[Ranked]) -> str:
    """A clause that names those whose ranges overlap the best one's, if there are any."""
    others = sorted(everyone, key=lambda each: (each.estimate_s, each.name))
    near = (each.name for each in others if each.name != best.name and each.low_s < best.high_s)
    if not (rivals := list(dict.fromkeys(near))):
        return ""
    if len(rivals) > _MOST_RIVALS_NAMED:
        kept = _MOST_RIVALS_NAMED - 1
        rivals = [*rivals[:kept], f"{len(rivals) - kept} more"]
    return f"perfcalc cannot tell it from {display.listing(rivals)}, as their ranges overlap"
