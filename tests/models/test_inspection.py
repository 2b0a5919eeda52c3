"""The pure parts of `inspect`, worked by hand. Nothing here imports torch or Triton."""

import numpy as np
import pytest

from benchmarks.refit import inspected
from perfcalc.hardware.fitted import constants_in
from perfcalc.models.inspection.banks import bank_conflicts
from perfcalc.models.inspection.layouts import thread_layout
from perfcalc.models.inspection.sampling import sampled_iterations, spread_programs
from perfcalc.models.inspection.sass import read_sass
from perfcalc.models.inspection.schedule import CodeRegion
from perfcalc.models.inspection.warp import CostTable, LoneWarp

BLOCKED = (
    "#ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [4, 8], warpsPerCTA = [2, 1], "
    "order = [1, 0]}>"
)


def test_a_blocked_layout_tiles_its_tensor_with_registers_lanes_and_warps():
    elements, is_owner = thread_layout(BLOCKED, (16, 32), {})
    assert elements[0, :, 0].tolist() == [0, 1, 2, 3, 256, 257, 258, 259]
    assert elements[1, 0, :10].tolist() == [128 + 4 * lane for lane in range(10)]
    assert sorted(elements.ravel()) == list(range(512)) and is_owner.all()


def test_threads_beyond_a_small_tensor_repeat_others():
    elements, is_owner = thread_layout("#ttg.slice<{dim = 0, parent = #b}>", (32,), {"#b": BLOCKED})
    assert (elements[1, 0, 8:16] == elements[0, 0, :8]).all() and is_owner.sum() == 8


@pytest.mark.parametrize("grid", [(1, 1, 1), (10**6, 1, 1), (3, 77, 2), (2, 2, 500)])
def test_sampled_programs_stand_for_the_grid_and_hold_its_last(grid):
    programs, weights = spread_programs(grid, 8)
    assert weights.sum() == pytest.approx(np.prod(grid)) and programs.max() == np.prod(grid) - 1


def test_sampled_iterations_stand_for_each_programs_trips():
    trips = np.array([0, 1, 5, 6, 23, 1000])
    sampled = list(sampled_iterations(trips, 4))
    assert sum(runs * weight for _, runs, weight in sampled) == pytest.approx(trips)
    assert all(((index >= 0) & (index < trips))[runs].all() for index, runs, _ in sampled)


@pytest.mark.parametrize(("shift", "turns"), [(2, 1), (3, 2), (7, 32)])
def test_a_stride_in_shared_memory_conflicts_by_its_common_factor_with_32(shift, turns):
    ptx = f"mov.u32 %r1, %tid.x;\nshl.b32 %r2, %r1, {shift};\nld.shared.b32 %r3, [%r2+4];\n"
    assert list(bank_conflicts(ptx).values()) == [turns]


def machine_code(*instructions):
    """Each is its text, the scoreboard that it sets, and the mask of those that it waits for."""
    return "".join(
        f"/*0000*/ {text} ; /* 0x0 */\n /* {(1 | sets << 5 | waits << 11) << 41:#x} */\n"
        for text, sets, waits in instructions
    )


def test_a_warp_waits_once_for_loads_that_it_issues_together():
    load, add, end = ("LDG.E R0, [R2]", 0, 0), ("FADD R1, R0, R1", 7, 1), ("EXIT", 7, 0)

    def clocks(*instructions):
        (block,), _ = read_sass(machine_code(*instructions))
        code = CodeRegion(np.ones(1), [(block, 1)])
        return LoneWarp(500, False, CostTable({}, {})).program_clocks(code).item()

    assert clocks(load, load, add, add, end) == 504
    assert clocks(load, add, load, add, end) == 1003


def test_the_shipped_constants_meet_their_targets_on_kernels_that_they_were_not_fitted_to():
    _, unseen = inspected.split_measurements()
    ratios = inspected.log_ratios(unseen, constants_in("inspect", "timing"))
    median, mean, pick = inspected.scores(unseen, ratios)
    assert median < 0.15 and mean < 0.25 and pick > 0.92
