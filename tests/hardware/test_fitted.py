import pytest
import yaml

from benchmarks.refit import own
from perfcalc.files import data_path
from perfcalc.hardware.calibration import HIGHEST, KERNELS
from perfcalc.hardware.catalogue import calibration_of, load_chip, measured_chips


def test_no_share_is_larger_than_its_meaning_allows():
    for chip in measured_chips():
        for key, figure in chip.figures.items():
            if key.startswith("calibration."):
                assert figure.value <= HIGHEST.get(key.rpartition(".")[2], 1e9) * 1.005, (
                    chip.name,
                    key,
                )


@pytest.mark.parametrize("path", sorted(data_path("fitted").glob("*.yaml")), ids=lambda p: p.name)
def test_every_group_of_constants_says_what_it_was_fitted_to(path):
    assert all(group["fitted_to"] for group in yaml.safe_load(path.read_text()).values())


def test_every_h100_kernel_has_shipped_times_and_a_refit_gives_its_constants_back():
    pytest.importorskip("scipy")
    chip, (timed, _) = load_chip("h100"), own.times_by_kernel()
    sources = {
        key.split(".")[1]: f.source for key, f in chip.figures.items() if "calibration." in key
    }
    assert {name for name, source in sources.items() if source == "calibration"} == {
        *timed,
        "rates",
    }
    shipped = {name: calibration_of(chip).constants(name) for name in timed}
    for kernel in ("add", "attention_decode", "dropout"):
        found = own.fit_one(kernel, shipped | {"rates": own.rates_of(chip)})
        assert {name: found[name] for name in KERNELS[kernel].constants} == pytest.approx(
            shipped[kernel], rel=0.03
        )


def test_a_spec_with_the_former_names_of_constants_opens(write):
    text = "extends: h100\ncalibration: {bmm: {evened_share: 7}, transfer: {dram_share: 0.01}}"
    assert load_chip(write("old.yaml", text)).get("calibration.bmm.evened_odds") == 7
