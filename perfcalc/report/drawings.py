"""The pictures of `--trace`, in characters."""

from collections.abc import Sequence
from string import ascii_lowercase, digits

from perfcalc import display

_WIDTH = 78
_SYMBOLS = digits + ascii_lowercase


def wavefront(rows: int, columns: int, issued_steps: Sequence[int]) -> list[str]:
    """The array at each cycle. A step reaches a cell `row + column` cycles after the corner."""

    def symbol(cycle: int) -> str:
        step = issued_steps[cycle] if cycle >= 0 else -1
        return "." if step < 0 else _SYMBOLS[step % len(_SYMBOLS)]

    frame_width = max(columns, len(str(len(issued_steps) - 1))) + 2
    per_line = (_WIDTH - 6) // frame_width
    lines = ["The step that each cell works on (a dot is idle; the last cycle writes out):"]
    for first in range(0, len(issued_steps), per_line):
        cycles = range(first, min(first + per_line, len(issued_steps)))
        lines += ["", "cycle   " + "".join(f"{cycle:<{frame_width}}" for cycle in cycles)]
        for row in range(rows):
            frames = ("".join(symbol(t - row - j) for j in range(columns)) for t in cycles)
            lines.append(f"row {row:<4}" + "".join(f"{frame:<{frame_width}}" for frame in frames))
    return [line.rstrip() for line in lines]


def timeline(title: str, steps: Sequence[Sequence[float]]) -> list[str]:
    """A line per tile, from the times it is requested, sent, arrives, starts and is done."""
    end_s, width = steps[-1][-1], _WIDTH - 8
    lines = [f"{title} (. latency  = transfer  - queued  # compute):"]
    for index, times in enumerate(steps):
        line = ""
        for mark, until_s in zip(" .=-#", times, strict=True):
            line += mark * (round(until_s / end_s * width) - len(line))
        lines.append(f"tile {index:<3}{line}")
    return [*lines, f"{'':8}0{display.seconds(end_s):>{width - 1}}"]
