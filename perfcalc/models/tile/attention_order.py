"""The order in which resident programs take attention's blocks of queries.

Heads are taken in groups, and within a group the longest blocks go first, dealt out back and forth.
A large group evens the programs' loads. A small one lets many programs share each read of the keys,
which saves DRAM's power for the tensor cores.
"""

from functools import lru_cache

import numpy as np

_SHARERS = (2, 3, 4, 6, 8, 12, 16, 24, 48)


def imbalance(heads: int, together: int, steps: tuple[int, ...], programs: int) -> float:
    """The imbalance is the busiest program's load over the mean. `steps` has one head's blocks."""
    costs, (whole, rest) = np.array(steps[::-1]) + 1, divmod(heads, together)
    queue = np.concatenate([np.tile(costs.repeat(together), whole), costs.repeat(rest)])
    there, back = np.pad(queue, (0, -len(queue) % (2 * programs))).reshape(-1, 2, programs).sum(0)
    return float((there + back[::-1]).max() * programs / queue.sum())


@lru_cache(1024)
def heads_together(
    heads: int, heads_per_kv: int, steps: tuple[int, ...], unshared_slowdown: float, programs: int
) -> int:
    """The number of heads in a group matters only if the keys and values overflow the L2."""

    def time(together: int) -> float:
        sharers = min(programs / max(1, together / heads_per_kv), len(steps) * heads_per_kv)
        return imbalance(heads, together, steps, programs) * (1 + unshared_slowdown / sharers)

    runs = (-(-sharers * heads // (heads_per_kv * programs)) for sharers in _SHARERS)
    return min(sorted({1, heads, *(-(-heads // count) for count in runs)}), key=time)
