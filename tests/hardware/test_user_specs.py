from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import perfcalc
from perfcalc import InputError, load_chip

SAMPLE = Path(__file__).parents[1] / "samples" / "spec_schema_1.yaml"


def rates(chip):
    return {row["dtype"]: row["peak_flops_per_s"] for row in perfcalc.peak(chip).rows}


def test_a_schema_1_spec_reads_whole():
    chip = load_chip(SAMPLE)
    assert rates(chip) == {"fp64": 80e9, "fp32": 2.56e12, "fp16": 9.216e12, "int8": 20e12}
    assert (chip.get("sm.max_warps"), chip.get("sm.max_blocks")) == (40, 16)
    assert chip.figures["memory.latency"] == (500e-9, None, "assumed")
    assert chip.figures["memory.size"] == (8 * 2**30, "made up for this test", None)


def test_extends_changes_one_figure_and_credits_it_to_the_file(write):
    path = write("fast.yaml", "extends: h100\nmemory:\n  bandwidth: 6.7e12\n")
    chip = load_chip(path)
    assert (chip.name, chip.aliases) == ("fast", ())
    assert rates(chip) == rates("h100")
    assert chip.figures["memory.bandwidth"] == (6.7e12, str(path), None)
    assert chip.get("memory.size") == load_chip("h100").get("memory.size")


def test_a_new_clock_drives_every_unit_and_drops_the_old_datasheet(write):
    chip = load_chip(write("slow.yaml", "extends: h100\nclock: 1 GHz"))
    assert rates(chip)["bf16"] == 132 * 4096 * 1e9
    assert perfcalc.peak(chip).warnings == []


def test_extends_is_relative_to_the_file_and_null_removes(write):
    write("specs/base.yaml", "extends: a100\ncores: 54")
    chip = load_chip(write("specs/top.yaml", "extends: base.yaml\nmatrix.fma_per_clock.int4: null"))
    assert rates(chip)["bf16"] == rates("a100")["bf16"] / 2
    assert "int4" not in rates(chip)


def test_parts_that_miss_their_datasheet_get_a_warning(write):
    spec = "extends: a100\ncores: 128\nmatrix: {datasheet: {bf16: 312 TFLOP/s}}"
    (warning,) = perfcalc.peak(write("die.yaml", spec)).warnings
    assert "369.6 TFLOP/s" in warning


def test_letter_case_anchors_and_words_that_yaml_would_convert(write):
    spec = "Name: no\nCORES: 2\nClock: 1ghz\nvector: &v {FMA per clock: {Float32: 8}}\nmatrix: *v"
    chip = load_chip(write("odd.YML", spec))
    assert (chip.name, rates(chip)) == ("no", {"fp32": 32e9})


BOMB = "a: &a [x,x,x,x,x,x,x,x,x]\n" + "".join(
    f"{new}: &{new} [{','.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("memory: {bandwith: 1TB/s}", ["line 1", "memory.bandwith", "did you mean bandwidth"]),
        ("bandwidth: 1TB/s", ["memory.bandwidth"]),
        ("extend: h100", ["extends"]),
        ("cores: 1\ncores: 2", ["line 2", "duplicate key", "line 1"]),
        ("memory.size: 1GB\nmemory: {size: 2GB}", ["duplicate key memory.size"]),
        ("vector: {peak: {fp16: 1TFLOP/s, half: 2TFLOP/s}}", ["duplicate key"]),
        ("cores: -4", ["cores", "1 or more"]),
        ("cores: [1, 2]", ["cores", "not a number"]),
        ("clock: .nan", ["clock", "not a number"]),
        ("clock: 1830", ["clock", "1.83GHz"]),
        ("memory: {size: 80}", ["memory.size", "80GiB"]),
        ("memory: 80GB", ["memory", "keys under it"]),
        ("matrix: {peak: {fp17: 1TFLOP/s}}", ["fp17", "fp16"]),
        ("matrix: {fma_per_clock: {fp16: 4}}", ["needs the key cores"]),
        ("extends: h10", ["extends", "h100"]),
        ("extends: gone.yaml", ["extends", "gone.yaml"]),
        ("extends: bad.yaml", ["cycle", "bad.yaml > bad.yaml"]),
        ("schema: 2\nnew_key: 1", ["schema 2", "upgrade"]),
        ("cores: 1\n\tclock: 1GHz", ["line 2", "tabs"]),
        ("cores: 1\n---\ncores: 2", ["second document"]),
        ("- a\n- b", ["key: value"]),
        ("", ["key: value"]),
        ("a: &a [*a]", ["unknown alias"]),
        pytest.param(BOMB, ["limit of 10,000 values"], id="alias bomb"),
        pytest.param("a: " + "[" * 50 + "]" * 50, ["limit of 8 levels"], id="nested"),
        pytest.param("a: " + "[" * 100_000, ["line 1"], id="deep"),
        pytest.param("#" * 300_000, ["limit of 256 KiB"], id="large"),
    ],
)
def test_a_bad_spec_gets_one_line_with_the_file_and_the_cause(write, refused, spec, words):
    write("bad.yaml", spec)
    refused("peak bad.yaml", "bad.yaml", *words)


def test_a_longer_cycle_is_named(write, refused):
    write("a.yaml", "extends: b.yaml")
    write("b.yaml", "extends: a.yaml")
    refused("peak a.yaml", "a.yaml > b.yaml > a.yaml")


def test_parts_cannot_silently_fail_to_move_a_direct_peak(write, refused):
    write("more.yaml", f"extends: {SAMPLE}\ncores: 20")
    refused("peak more.yaml", "cores", "matrix.peak.int8")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.integers(0, len(SAMPLE.read_text())),
    st.integers(0, 9),
    st.text("{}[]:,&*-\n 0x'", max_size=3),
)
def test_a_damaged_spec_answers_or_is_refused(write, at, cut, inserted):
    text = SAMPLE.read_text()
    try:
        assert perfcalc.peak(write("s.yaml", text[:at] + inserted + text[at + cut :])).rows
    except InputError as error:
        assert "s.yaml" in str(error) or "spec" in str(error)


def test_a_schema_1_spec_from_probe_reads_whole():
    chip = load_chip(SAMPLE.with_name("calibrated_schema_1.yaml"))
    assert (chip.get("measured.dram.read"), chip.get("measured.exp")) == (4.576e12, 4.172e12)
    assert chip.figures["calibration.matmul.cool_share"].source == "fitted to times.json"
    assert perfcalc.predict("matmul m=16 n=4096 k=4096", chip=chip).rows[0]["calibrated"]


@pytest.mark.parametrize(
    "text", ["memory:\n", "memory: {}\n", "matrix:\n  fma_per_clock:\nmeasured:\n"]
)
def test_an_empty_section_changes_nothing(write, text):
    assert load_chip(write("a.yaml", f"extends: h100\n{text}")).figures == load_chip("h100").figures


def test_a_section_that_is_set_to_null_is_dropped(write):
    assert load_chip(write("a.yaml", "extends: h100\nmemory: null")).get("memory.size") is None
