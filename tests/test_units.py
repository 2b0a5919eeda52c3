import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfcalc import display, units
from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError


@pytest.mark.parametrize(
    ("text", "dimension", "value"),
    [
        ("700ns", units.TIME, 700e-9),
        ("0.7us", units.TIME, 700e-9),
        ("0.7 µs", units.TIME, 700e-9),
        (7e-7, units.TIME, 700e-9),
        ("3.35TB/s", units.BANDWIDTH, 3.35e12),
        ("3.35 tb/s", units.BANDWIDTH, 3.35e12),
        ("3.35e12", units.BANDWIDTH, 3.35e12),
        ("32KiB", units.BYTES, 32768),
        ("1GB", units.BYTES, 1e9),
        ("1\u00a0GiB", units.BYTES, 2**30),
        ("2^28", units.BYTES, 2**28),
        ("1.83 GHz", units.FREQUENCY, 1.83e9),
        ("92 TOPS", units.RATE, 92e12),
        ("200MAC/B", units.INTENSITY, 400),
        ("30%", units.SHARE, 0.3),
    ],
)
def test_quantities_read_as_people_write_them(text, dimension, value):
    assert units.parse_quantity(text, dimension, "--x") == value


@pytest.mark.parametrize(
    ("text", "dimension", "cause"),
    [
        ("700", units.TIME, "needs a unit"),
        (1.83, units.FREQUENCY, "needs a unit"),
        ("700ns", units.FREQUENCY, "not a valid frequency"),
        ("400Gb/s", units.BANDWIDTH, "bits"),
        ("3,35TB/s", units.BANDWIDTH, "comma"),
        ("nan", units.NUMBER, "not a number"),
        (math.inf, units.NUMBER, "not a number"),
        (True, units.NUMBER, "not a number"),
        ("-1GB", units.BYTES, "above zero"),
        ("0", units.BYTES, "above zero"),
        ("9e999^999", units.NUMBER, "out of range"),
        ("10²", units.NUMBER, "not a valid"),
    ],
)
def test_bad_quantities_name_the_flag_and_a_right_spelling(text, dimension, cause):
    with pytest.raises(InputError, match=f"--x: .*{cause}") as caught:
        units.parse_quantity(text, dimension, "--x")
    assert dimension.example in str(caught.value)


@given(st.text("0123456789.e^*-+_, kKiBs/%", max_size=12) | st.text(max_size=8))
def test_any_text_gives_a_usable_number_or_an_input_error(text):
    for parse in (
        lambda: units.parse_quantity(text, units.BYTES, "x"),
        lambda: units.parse_count(text, "x"),
    ):
        try:
            assert 0 < parse() < math.inf
        except InputError as error:
            assert str(error).startswith("x: ")


@given(st.floats(1e-11, 1e3))
def test_a_displayed_time_reads_back(time_s):
    text = display.seconds(time_s).replace(",", "")
    assert units.parse_quantity(text, units.TIME, "x") == pytest.approx(time_s, rel=1e-3)


def test_counts_are_exact():
    assert [units.parse_count(t, "n") for t in ("2^49", "2**10", "1e6", "1_000", 4.0)] == [
        2**49,
        1024,
        10**6,
        1000,
        4,
    ]
    for bad in ("1.5", "4k", "0", "-3", "2^51", ""):
        with pytest.raises(InputError):
            units.parse_count(bad, "n")


def test_data_types_take_torch_names():
    names = ("bfloat16", "torch.float32", "HALF", "float8_e4m3fn")
    assert [parse_dtype(name).name for name in names] == ["bf16", "fp32", "fp16", "fp8"]
    assert parse_dtype("fp4").bytes_of(3) == 2
