"""The chart of `compare`: what changed, largest first, with the noise around each change."""

from collections.abc import Iterable
from typing import NamedTuple

from perfcalc import display
from perfcalc.report.chart import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Chart, LaneBlock, Series

_MOST_BARS = 25
_COLOURS = {"slower": RED, "new": PURPLE, "faster": BLUE, "vanished": GREEN, "inconclusive": ORANGE}


class ChangeBar(NamedTuple):
    name: str
    verdict: str
    old_s: float
    new_s: float
    change: float
    noise: tuple[float, float] | None


def change_chart(bars: Iterable[ChangeBar], unit: str) -> Chart | None:
    shown = sorted(bars, key=lambda bar: -abs(bar.change))[:_MOST_BARS]
    blocks: dict[str, list[LaneBlock]] = {}
    for lane, bar in enumerate(shown):
        note = (
            f"{bar.name}\n{bar.verdict}: {display.seconds(bar.old_s)} to "
            f"{display.seconds(bar.new_s)}"
        )
        blocks.setdefault(bar.verdict, []).append(
            LaneBlock(lane, 0, bar.change, "", note, 1, bar.noise)
        )
    chart = Chart(
        f"change in time, {unit}",
        "",
        [Series(name, colour=_COLOURS.get(name, GREY), blocks=own) for name, own in blocks.items()],
        lanes=[display.op_sizes(bar.name) for bar in shown],
        title="What changed, with the noise as a line",
    )
    return chart if shown else None
