import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfcalc
from perfcalc.hardware.catalogue import shipped_chips

MIB = 2**20
OPS = ("all_reduce", "all_gather", "reduce_scatter", "all_to_all")
LINKED = [chip.name for chip in shipped_chips() if chip.get("link_bandwidth")]


def row(text, chip, **flags):
    return perfcalc.predict(text, chip=chip, **flags).rows[0]


@pytest.mark.parametrize(
    ("text", "chip", "sent", "rate"),
    [
        ("all_reduce gpus=8", "a100", 2 * 7 / 8, 300e9),
        ("all_reduce gpus=8", "h100", 1, 450e9),  # its switch adds
        ("all_gather gpus=8", "h100", 7 / 8, 450e9),
        ("reduce_scatter gpus=2", "h800", 1 / 2, 200e9),
        ("all_reduce gpus=2", "mi300x", 1, 64e9),  # one link of a mesh
        ("all_gather gpus=8", "mi300x", 7 / 8, 448e9),
        ("all_reduce gpus=2", "a100-pcie", 1, 300e9),
        ("all_gather gpus=4", "a100-pcie", 1 / 2, 2 * 31e9),  # a bridged pair pools its PCIe
        ("all_to_all gpus=4", "l40s", 3 / 4, 31e9),
        ("all_to_all gpus=16", "h100", 1 / 2, 50e9),
        ("all_reduce gpus=16", "h100", 1, 8 * 50e9),
        ("all_gather gpus=72", "gb200", 71 / 72, 900e9),
        ("send_recv nodes=2", "a100", 1, 25e9),
    ],
)
def test_the_bound_is_what_must_cross_the_narrowest_link(text, chip, sent, rate):
    text += " bytes=64MiB"
    for found in (row(text, chip), perfcalc.roofline(text, chip=chip).rows[0]):
        assert (found["bound_s"], found["limit"]) == (pytest.approx(sent * 64 * MIB / rate), "link")


@pytest.mark.parametrize(
    ("gpus", "chip", "bus_bytes_per_s", "error"),
    [(8, "a100", 235e9, 0.1), (8, "h200", 475e9, 0.1), (8, "mi300x", 312.9e9, 0.15)],
)
def test_large_all_reduces_reach_the_bus_bandwidths_of_another_source(
    gpus, chip, bus_bytes_per_s, error
):
    """S. Bekman's, in the Machine Learning Engineering Open Book."""
    time_s = 2 * (gpus - 1) / gpus * 2**33 / bus_bytes_per_s
    found = row(f"all_reduce bytes=8GiB gpus={gpus}", chip)
    assert found["bound_s"] < time_s == pytest.approx(found["estimate_s"], rel=error)


@given(st.sampled_from(LINKED), st.sampled_from(OPS), st.integers(2, 600), st.integers(0, 33))
def test_more_bytes_take_longer_and_nothing_beats_its_bound(chip, op, gpus, power):
    less, more = perfcalc.predict(
        f"{op} bytes={2**power},{2**power * 2} gpus={gpus}", chip=chip
    ).rows
    assert less["bound_s"] <= less["low_s"] <= less["estimate_s"] < less["high_s"]
    assert less["estimate_s"] < more["estimate_s"] <= 2.0001 * less["estimate_s"]


def test_flags_override_the_spec():
    text = "all_gather bytes=1GB gpus=16"
    assert row(text, "h100", network="5GB/s")["bound_s"] == pytest.approx(0.5 / 40)
    joined = row(text, "h100", link_gpus=16, link_bandwidth="200GB/s")
    assert joined["bound_s"] == pytest.approx(15 / 16 / 100)
    for chip in ("h100", "h100-pcie"):
        unbridged = row("all_reduce bytes=1GB gpus=2", chip, link="pcie")
        assert (unbridged["bound_s"], unbridged["kernel"]) == (
            pytest.approx(1 / 63),
            "all_reduce_pcie",
        )


def test_a_spec_with_only_a_bandwidth_joins_any_number_of_cards_at_it(write):
    spec = write("old.yaml", "extends: tpuv1\nlink_bandwidth: 200 GB/s\n")
    assert row("all_gather bytes=1GB gpus=100", spec)["bound_s"] == pytest.approx(0.99 / 100)


def test_a_list_in_the_words_of_nccl_tests(write):
    ops = write(
        "nccl.csv", "Op;World size;Message bytes;Nodes;time_us\nAllReduce;8;67108864;1;320\n"
    )
    (found,) = perfcalc.predict(ops=ops, chip="h100").rows
    assert found["shape"] == "bytes=67108864 gpus=8" and abs(found["error"]) < 0.1


@pytest.mark.parametrize("name", ["all_reduce", "moe", "send_recv"])
def test_work_that_is_counted_by_hand_may_have_the_name_of_an_op(write, name):
    ops = write("ops.csv", f"op,flops,bytes\n{name},0,3350000\n")
    for report in (
        perfcalc.roofline(f"{name} flops=0 bytes=3.35MB", chip="h100"),
        perfcalc.roofline(ops=ops, chip="h100"),
    ):
        assert (report.rows[0]["op"], report.rows[0]["bound_s"]) == (name, pytest.approx(1e-6))


def test_a_collective_with_no_cards_is_warned_of():
    assert "gpus=" in " ".join(perfcalc.predict("all_reduce bytes=1MiB", chip="h100").warnings)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("all_reduce bytes=1MiB gpus=1 --chip h100", "2 or more"),
        ("all_reduce gpus=2 --chip h100", "bytes"),
        ("all_reduce bytes=1MiB gpus=2 nodes=3 --chip h100", "nodes"),
        ("send_recv bytes=1MiB gpus=3 --chip h100", "two cards"),
        ("all_reduce bytes=1MiB gpus=2 --chip tpuv1", "--link-bandwidth"),
        ("all_reduce bytes=1MiB gpus=4 --chip tpuv4 --link-gpus 2", "--network"),
        ("all_reduce bytes=1MiB gpus=2 --chip h100 --link nvlink", "switch"),
        ("all_reduce bytes=1MiB gpus=2 --chip h100 --network 400Gb/s", "bits"),
    ],
)
def test_a_mistake_is_named(refused, words, cause):
    refused(f"predict {words}", cause)
