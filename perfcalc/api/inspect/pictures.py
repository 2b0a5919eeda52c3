"""The pictures of `inspect`: the time of each setting, and the source with its traffic."""

import inspect
import linecache
from collections import defaultdict
from collections.abc import Iterator, Sequence

from perfcalc import display
from perfcalc.measure.inspecting.records import InspectedLaunch
from perfcalc.models.inspection.records import KernelLine
from perfcalc.report.chart import Chart, LaneBlock, Series, SourceLine
from perfcalc.report.columns import Row

_MOST_SETTINGS = 48


def settings_chart(rows: Sequence[Row]) -> Chart | None:
    """Each setting has a bar, in the order of the sweep, and in the colour of its limit."""
    timed, by_limit = [row for row in rows if row["low_s"]][:_MOST_SETTINGS], defaultdict(list)
    for lane, row in enumerate(timed):
        estimate_us, low_us, high_us = (1e6 * row[f"{x}_s"] for x in ("estimate", "low", "high"))
        note = f"{row['name']}\nestimate: {display.seconds(row['estimate_s'])}"
        note += f"\nmeasured: {display.seconds(row['time_s'])}" if row["time_s"] else ""
        by_limit[row["limit"]].append(
            LaneBlock(lane, 0, estimate_us, "", note, 1, (low_us, high_us))
        )
    chart = Chart(
        "estimate, µs",
        "",
        [
            Series(f"limit: {limit}" if limit else "total", blocks=own)
            for limit, own in by_limit.items()
        ],
        lanes=[display.op_sizes(row["name"]) for row in timed],
        title="The time of each setting, with its 90% range",
    )
    return chart if timed else None


def source_lines(launch: InspectedLaunch) -> Iterator[SourceLine]:
    """The kernel's lines come first, and then those of other functions that load or store."""
    accesses = defaultdict(list)
    for each in launch.followed.accesses if launch.followed else ():
        accesses[each.source].append(each)
    file, first = launch.definition
    length = len(inspect.getblock(linecache.getlines(file)[first - 1 :]))
    for place in dict.fromkeys([*(KernelLine(file, first + n) for n in range(length)), *accesses]):
        own = accesses.get(place, [])
        notes = (
            f"{each.kind} {display.size(each.useful_bytes)}, {each.width}, "
            f"{display.percent(each.efficiency)} of its sectors used"
            for each in own
        )
        waste = max((1 - each.efficiency for each in own), default=0)
        yield SourceLine(str(place), linecache.getline(*place).rstrip(), "; ".join(notes), waste)
