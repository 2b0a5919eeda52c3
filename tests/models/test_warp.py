import math

import numpy as np
import pytest

import perfcalc
from perfcalc.models.warp import StridedAccess, sectors_touched


@pytest.mark.parametrize(
    ("dtype", "stride", "sectors", "efficiency", "ways"),
    [
        ("fp32", 0, 1, 1 / 8, 1),
        ("fp32", 1, 4, 1, 1),
        ("fp32", 2, 8, 1 / 2, 2),
        ("fp32", 3, 12, 1 / 3, 1),
        ("fp32", 32, 32, 1 / 8, 32),
        ("fp32", 33, 32, 1 / 8, 1),
        ("bf16", 1, 2, 1, 1),  # two lanes share each word
        ("bf16", 2, 4, 1 / 2, 1),
        ("bf16", 64, 32, 1 / 16, 32),
        ("int8", 1, 1, 1, 1),
        ("fp64", 1, 8, 1, 1),  # half of the warp goes at a time
        ("fp64", 2, 16, 1 / 2, 2),
        ("fp64", 16, 32, 1 / 4, 16),
    ],
)
def test_a_stride_worked_by_hand(dtype, stride, sectors, efficiency, ways):
    (row,) = perfcalc.warp(chip="h100", dtype=dtype, stride=stride).rows
    assert (row["sectors"], row["efficiency"], row["bank_ways"]) == (sectors, efficiency, ways)


def test_words_conflict_as_the_common_divisor_of_stride_and_banks():
    assert all(StridedAccess(s, 4).bank_ways == math.gcd(s, 32) for s in range(1, 100))


def test_idle_lanes_touch_no_sector():
    assert sectors_touched(np.array([[-1, -1, 28, 32], [-1, -1, -1, -1]])).tolist() == [2, 0]


@pytest.mark.parametrize(("dtype", "stride", "padded"), [("fp32", 32, 33), ("bf16", 64, 66)])
def test_the_verdict_names_the_padding_that_ends_a_conflict(dtype, stride, padded):
    assert f"padding it to {padded} " in perfcalc.warp(dtype=dtype, stride=stride).verdict


def test_paths_and_pictures(cli):
    assert perfcalc.warp(chip="h100", paths=4).rows[0]["active_share"] == 0.25
    lines = cli("warp --chip mi300x --stride 2,33 --paths 64 --plot a.svg").out.splitlines()
    assert "  banks    0.1.2.3.4.5.6.7.8.9.a.b.c.d.e.f." in lines and max(map(len, lines)) <= 80


def test_bad_input(refused):
    refused("warp --chip h100 --paths 33", "--paths", "32")
    refused("warp --chip h100 --stride -1", "--stride")
    refused("warp --chip h100 --stride 8-1", "--stride")
    refused("warp --chip h100 --dtype fp4", "whole bytes")
    refused("warp --chip tpuv4", "sm.smem")
    refused("warp --chip h100 --dtype bf16 --measure", "4 bytes")
