"""The largest batch that fits. Memory after each op grows in a line, but the peak moves."""

import math
from collections.abc import Callable, Sequence

USABLE_SHARE = 0.95
"""The rest is assumed to go to the CUDA context, and to gaps between the allocator's blocks."""
_MOST_RUNS, _LARGEST, _MORE_OPS = 4, 2**31, 1.25


def largest_batch(
    held_at: Callable[[int], Sequence[int]], start: int, room_bytes: float
) -> int | None:
    """`held_at` runs a batch. The result is None if memory does not grow with the batch."""
    # A batch of one takes other paths, so the lines start from two.
    near, far = max(2, start), 2 * max(2, start)
    for _ in range(_MOST_RUNS):
        low, high = held_at(near), held_at(far)
        if len(high) > _MORE_OPS * len(low):  # the module loops over that axis, as over time
            return None
        if len(low) != len(high):
            low, high = [max(low)], [max(high)]
        limits = [
            far + (room_bytes - b) * (far - near) / (b - a) if (b - a) * (far - near) > 0 else 0
            for a, b in zip(low, high, strict=True)
            if (b - a) * (far - near) > 0 or b > room_bytes
        ]
        if not limits or (found := max(0, math.floor(min(limits)))) > _LARGEST:
            return None
        if found < 2:
            return int(found == 1 and max(held_at(1)) <= room_bytes)
        if found in (near, far):
            break
        far = found
    return found
