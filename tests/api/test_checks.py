"""A check never passes by accident."""

from itertools import permutations
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        *(("error<=10%", 1), ("error<0.5", 1), ("error<=95%", 0), ("error<=-50%", 0)),
        *(("error<0", 0), ("error>=-10%", 1), ("mean_error<=0.07", 1), ("mean_error<=700%", 0)),
        *(("mean_error<=7", 2), ("error<=10", 2), ("worst_error<20", 2), ("error>=-10", 2)),
    ],
)
def test_limits_on_an_error_of_minus_88_percent(cli, write, condition, status):
    write("ops.csv", "op,m,n,k,time_us\nmatmul,4096,4096,4096,1500\n")
    assert cli(f"predict --chip h100 --ops ops.csv --require '{condition}'").status == status


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        *((f"--require '{text}'", 1) for text in ("tpot_s<=1s", "ttft_s<=9s", "tokens_per_s>=1")),
        ("--by op --require 'estimate_s<=9s'", 1),
        ("--tp 2 --require 'tpot_s<=1s'", 0),
        ("--require 'min_tp<=2'", 0),
    ],
)
def test_a_model_that_does_not_fit_meets_no_time(cli, flags, status):
    result = cli(f"llm {EXAMPLES}/llama-70b.json --chip h100 {flags}")
    assert (result.status, "does not fit" in result.err) == (status, bool(status))


@pytest.mark.parametrize("chips", ["v100,h100,h200", "a100,a100-pcie,tpuv1"])
@pytest.mark.parametrize(
    "line",
    [
        *("chips", "peak", "roofline", "roofline matmul m=8192 n=8192 k=8192"),
        *(
            "roofline matmul m=8192,9000 n=8192 k=8192",
            "predict gelu n=8",
            "overlap --exp-rate 4e12",
        ),
        *(f"llm {EXAMPLES}/llama-{size}.json" for size in ("8b", "70b")),
    ],
)
def test_no_summary_depends_on_the_order_of_the_chips(cli, line, chips):
    first, *others = (
        cli(f"{line} --chip {','.join(order)} --json").report["summary"]
        for order in permutations(chips.split(","))
    )
    assert others == [first] * 5
