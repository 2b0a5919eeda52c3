"""Runs a Gluon kernel in clusters of two programs that share their loads.

TMA can write one fetch into the shared memory of both, which halves what the L2 must give. Gluon
in Triton 3.6 has no words for that, so four edits are made to the kernel's PTX as it compiles.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from perfcalc.kernels.common.toolchain import triton

_EDITS = {
    # The cluster's size. The worker warps have nothing to set up, so they report in at once.
    r"(\.reqntid \d+\n)([^{]*\{\n)": r"\1.reqnctapercluster 2, 1, 1\n\2"
    "{ .reg .pred worker; .reg .b32 thread; mov.u32 thread, %tid.x;"
    " setp.ge.u32 worker, thread, 128; @worker barrier.cluster.arrive; }\n",
    # No load may start before the other program has set up its barriers.
    r"griddepcontrol\.wait;": "fence.mbarrier_init.release.cluster;"
    r" barrier.cluster.arrive; barrier.cluster.wait; \g<0>",
    # Each load of a box, which has four axes, goes to both programs.
    r"(cp\.async\.bulk\.tensor\.4d\.shared::cluster\S+)( .*\]);": r"\1.multicast::cluster\2, 3;",
    # A buffer is free when the readers in both programs are done, so each tells both.
    r"(@%p\d+) mbarrier\.arrive\.shared::cta\.b64 _, \[(%r\d+)\];": r"\g<0>"
    " { .reg .b32 peer; mov.u32 peer, %cluster_ctarank; xor.b32 peer, peer, 1;"
    r" mapa.shared::cluster.u32 peer, \2, peer;"
    r" \1 mbarrier.arrive.shared::cluster.b64 _, [peer]; }",
}


def can_share_loads() -> bool:
    """The edits match the PTX of one release."""
    return bool(triton) and triton.__version__.startswith("3.6.")


def _edited(ptx: str) -> str:
    for pattern, replacement in _EDITS.items():
        ptx, count = re.subn(pattern, replacement, ptx)
        assert count, f"the PTX has no {pattern}"
    return ptx


def _add_edits(_: Any, stages: dict[str, Any], *__: Any) -> None:
    make_ptx = stages["ptx"]
    stages["ptx"] = lambda source, metadata: _edited(make_ptx(source, metadata))


@contextmanager
def sharing_loads() -> Iterator[None]:
    """For one launch. The kernel needs an argument that sets it apart in Triton's cache."""
    knobs = triton.knobs.runtime
    before, knobs.add_stages_inspection_hook = knobs.add_stages_inspection_hook, _add_edits
    try:
        yield
    finally:
        knobs.add_stages_inspection_hook = before
