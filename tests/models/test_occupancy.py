import csv
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import perfcalc
from perfcalc.models.gpu import sm_of
from perfcalc.models.occupancy import Occupancy

ANSWERS = Path(__file__).parents[1] / "data" / "cuda_occupancy.csv"
SMS = [sm_of(perfcalc.load_chip(name)) for name in ("t4", "a100", "rtx4090", "h100")]


def test_cudas_own_answers():
    cases = list(csv.DictReader(ANSWERS.read_text().splitlines()[1:]))
    assert len(cases) > 200
    for case in cases:
        ours = perfcalc.occupancy(
            cc=case["cc"], threads=case["threads"], registers=case["regs"], smem=case["smem_bytes"]
        ).summary
        assert ours["blocks_per_sm"] == int(case["blocks_per_sm"]), case
        assert ours["limiter"].split(", ") == case["limiters"].split("|"), case


@given(
    st.builds(
        Occupancy,
        st.sampled_from(SMS),
        st.integers(1, 1100),
        st.integers(1, 255),
        st.integers(0, 240_000),
    )
)
def test_the_advice_gains_a_block_and_no_smaller_cut_does(kernel):
    cuts = kernel.one_more_block()
    assert bool(cuts) == ("blocks" not in kernel.limiters)
    assert not cuts or replace(kernel, **cuts).blocks > kernel.blocks
    for field, value in cuts.items():
        assert replace(kernel, **cuts | {field: value + 1}).blocks == kernel.blocks
