import csv
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc
from perfcalc.dtypes import DTYPES
from perfcalc.models.systolic import simulator as array_simulator
from perfcalc.models.systolic.mapping import convolve, fold_and_run, simulate
from perfcalc.models.systolic.memory import Memories, memory_use, stall_cycles
from perfcalc.models.systolic.schedule import DATAFLOWS, Array, Schedule
from perfcalc.models.systolic.simulator import TilePass
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Matmul

INT8 = DTYPES["int8"]
every_dataflow = pytest.mark.parametrize("dataflow", DATAFLOWS)
arrays = st.builds(Array, st.integers(1, 7), st.integers(1, 7))
matmuls = st.builds(Matmul, st.integers(1, 16), st.integers(1, 16), st.integers(1, 16))
small = st.integers(1, 3)
convolutions = st.builds(
    Conv2d,
    **dict.fromkeys(("batch", "channels", "filters", "filter_h", "filter_w", "stride"), small),
    **dict.fromkeys(("height", "width"), st.integers(3, 7)),
    padding=st.integers(0, 1),
    ceil_mode=st.booleans(),
)


@every_dataflow
@given(arrays, matmuls | convolutions)
def test_the_simulator_is_exact_and_takes_the_closed_forms_cycles(dataflow, array, op):
    simulation = simulate(array, op, dataflow, seed=0)
    assert simulation.matches
    assert simulation.run.cycles == Schedule(array, op, dataflow).cycles


@every_dataflow
def test_a_convolution_equals_torchs(dataflow):
    torch = pytest.importorskip("torch")
    op = Conv2d(
        batch=2,
        channels=3,
        height=9,
        width=7,
        filters=4,
        filter_h=3,
        filter_w=2,
        stride=2,
        padding=1,
    )
    generator = np.random.default_rng(0)
    images, filters = (generator.integers(-9, 9, size) for size in ((2, 3, 9, 7), (4, 3, 3, 2)))
    expected = torch.conv2d(torch.tensor(images), torch.tensor(filters), stride=2, padding=1)
    result, _ = convolve(Array(4, 3), op, images, filters, dataflow)
    assert np.array_equal(result, expected.permute(0, 2, 3, 1))


def test_a_product_worked_by_hand():
    work = TilePass(np.array([[1, 2], [3, 4]]), held=np.array([[[5, 6], [7, 8]]]))
    result, run = fold_and_run(Array(2, 2), work)
    assert result.tolist() == [[19, 22], [43, 50]]
    assert run.cycles == 5


@every_dataflow
def test_a_broken_bus_gives_a_mismatch(monkeypatch, dataflow):
    monkeypatch.setattr(array_simulator._Machine, "has_bus_work", lambda *_: False)
    assert not simulate(Array(4, 4), Matmul(8, 8, 8), dataflow, seed=0).matches


@given(arrays, convolutions)
def test_row_stationary_reads_each_passes_distinct_input_rows(array, op):
    schedule = Schedule(array, op, "rs")
    downs = enumerate(product(range(op.channels), range(op.filter_h)))
    acrosses = list(enumerate(product(range(op.batch), range(op.output[0]))))
    wanted = {
        (i // array.rows, j // array.columns, image, channel, y * op.stride + tap)
        for i, (channel, tap) in downs
        for j, (image, y) in acrosses
    }
    assert schedule.traffic.input_reads == len(wanted) * schedule.extent.depth


@given(arrays, matmuls, st.floats(0.1, 40))
def test_stalls_agree_with_stepping_through_a_double_buffer(array, op, fetch_cycles):
    schedule = Schedule(array, op, "ws")
    start = fetch_cycles
    for _ in range(schedule.tiles - 1):  # the next fetch begins when a pass frees the spare buffer
        start = max(start + fetch_cycles, start + max(op.m, array.rows))
    end = start + op.m + array.rows + array.columns - 1
    stalled = stall_cycles(
        schedule, memory_use(schedule, INT8, Memories()), array.cells / fetch_cycles
    )
    assert schedule.cycles + stalled == pytest.approx(end)


def test_activations_go_to_dram_only_when_the_buffer_is_too_small():
    schedule = Schedule(Array(4, 4), Matmul(100, 8, 8), "ws")
    traffic = [memory_use(schedule, INT8, Memories(room)).dram_bytes for room in (1600, 1599, 799)]
    # A row takes 16 bytes, so 799 hold 49 rows. The weights are read again for each piece.
    assert traffic == [64, 2 * 64 + 1600, 3 * 64 + 1600]


def test_groups_cost_as_much_as_that_many_small_convolutions():
    one = Conv2d(channels=1, height=8, filters=1, filter_h=3)
    many = Schedule(Array(4, 4), replace(one, channels=6, filters=6, groups=6), "ws")
    single = Schedule(Array(4, 4), one, "ws")
    assert (many.tiles, many.macs) == (6 * single.tiles, 6 * single.macs)


RUNS = Path(__file__).parents[1] / "data" / "scalesim_runs.csv"


@pytest.mark.parametrize("run", list(csv.DictReader(RUNS.read_text().splitlines()[1:])))
def test_scalesims_own_counts(run):
    report = perfcalc.systolic(
        run["op"], array=run["array"], dataflow=run["dataflow"], convention="scalesim"
    )
    for key in list(run)[3:]:
        assert report.summary[key] == pytest.approx(float(run[key]), rel=1e-11), key
