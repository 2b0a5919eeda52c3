import pytest

ROOFLINE = "roofline --chip h100 --intensity 64"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        (f"{ROOFLINE} --require 'fraction_of_peak>=0.2'", 0),
        (f"{ROOFLINE} --require 'fraction_of_peak>=0.5'", 1),
        (f"{ROOFLINE} --require 'fraction_of_peak >= 20%' --require limit=compute", 1),
        (f"{ROOFLINE} --require 'limit!=compute'", 0),
        (f"{ROOFLINE} --require 'bound_s<1s'", 1),  # null
        (f"{ROOFLINE} --require 'bound_s!=1s'", 1),
        ("roofline --chip h100 gelu n=2^28 --where shape=n=2^28 --require 'bound_s<=330us'", 0),
        ("peak h100 --require 'peak_flops_per_s>=1e15'", 1),  # every row is tested
        ("peak h100 --where dtype=fp8 --require 'peak_flops_per_s>=1e15'", 0),
        (
            "peak a100 h100 --where chip=H100 --where dtype=half --require 'clock_hz>1.5GHz'",
            0,
        ),
        ("pipeline --chip h100 --require 'smem_bytes<=160KiB'", 0),  # the summary has the key
        ("pipeline --chip h100 --where 'stages>=1' --require 'smem_bytes<=160KiB'", 1),
        ("little --chip h100 --access 4 --require fits=true", 1),
    ],
)
def test_exit_status(cli, line, status):
    result = cli(line)
    assert result.status == status
    assert result.out and bool(result.err) == bool(status)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--where chip=v100 --require 'peak_flops_per_s>0'", ["no row"]),
        ("--require 'cycles>0'", ["unknown key", "cycles"]),
        ("--require 'peak_flops_per_s>=nan'", ["not a number"]),
        ("--require 'peak_flops_per_s>=3ms'", ["rate"]),
        ("--require 'peak_flops_per_s=>1'", ["cannot read"]),
        ("--require 'dtype>fp8'", ["not a number"]),
        ("--where stages=1", ["--where", "stages"]),
    ],
)
def test_a_check_that_cannot_be_made_is_never_a_pass(refused, flags, words):
    refused(f"peak h100 {flags}", *words)


def test_a_failure_names_its_row_and_is_saved(cli, tmp_path):
    result = cli("peak h100 --where dtype=fp32 --require 'peak_flops_per_s>=1e14' --output r.json")
    assert "peak_flops_per_s is 6.69082e+13 for h100 fp32" in result.err
    assert "failures" in (tmp_path / "r.json").read_text()
