import pytest

from perfcalc import InputError, load_chip
from perfcalc.hardware.catalogue import shipped_chips
from perfcalc.hardware.sources import sources

every_chip = pytest.mark.parametrize("chip", shipped_chips(), ids=lambda chip: chip.name)


@every_chip
def test_derived_peaks_agree_with_the_datasheet(chip):
    derived = [peak for peak in chip.peaks if peak.parts]
    assert not derived or any(peak.datasheet_flops_per_s for peak in derived)
    # The B300's vector figures are 3 to 4% off its own lanes and clock, and `peak` says so.
    assert len(chip.datasheet_disagreements()) == (2 if chip.name == "b300" else 0)


@every_chip
def test_every_figure_has_a_source_or_says_that_it_has_none(chip):
    for key, figure in chip.figures.items():
        assert figure.source in sources() or figure.mark in ("assumed", "unverified"), key


@every_chip
def test_every_spelling_finds_its_own_chip(chip):
    for name in (chip.name, chip.name.upper(), chip.title, *chip.aliases):
        assert load_chip(name).name == chip.name


def test_usual_spellings():
    names = ("H100", "h100-sxm", "NVIDIA H100 80GB HBM3", "TPU v1", "NVIDIA H200")
    assert [load_chip(name).name for name in names] == ["h100", "h100", "h100", "tpuv1", "h200"]


@pytest.mark.parametrize("name", ["h10", "NVIDIA A10M", "a1000", "", "x" * 5000])
def test_a_near_miss_is_never_a_guess(name):
    with pytest.raises(InputError, match="unknown chip"):
        load_chip(name)


def test_an_a100_is_the_product_and_not_the_full_die():
    assert load_chip("a100").get("cores") == 108
