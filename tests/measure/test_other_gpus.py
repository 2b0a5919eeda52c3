"""`bench` on GPUs that are not here, through stand-ins for their drivers."""

from types import SimpleNamespace

import pytest

import perfcalc
from perfcalc.dtypes import DTYPES
from perfcalc.errors import UnavailableError
from perfcalc.hardware.catalogue import load_chip

torch = pytest.importorskip("torch")

from perfcalc.kernels.catalogue import load_kernel  # noqa: E402
from perfcalc.kernels.common import toolchain  # noqa: E402
from perfcalc.kernels.common.kernel import Target  # noqa: E402
from perfcalc.measure import unusable  # noqa: E402
from perfcalc.measure.bench.records import DeviceFacts, Roofs  # noqa: E402
from perfcalc.measure.bench.scorer import Scorer  # noqa: E402
from perfcalc.measure.device import find_device  # noqa: E402
from perfcalc.measure.timings import CardState, Ceiling, TimingMode  # noqa: E402
from perfcalc.workloads.readers.words import parse_ops  # noqa: E402

T4 = toolchain.GpuLimits("Tesla T4", (7, 5), 40, 2**16)
MI300X = toolchain.GpuLimits("AMD Instinct MI300X", (0, 0), 304, 2**16, 32, 0, 64, "gfx942")


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """Puts an `nvidia-smi` on the path that lists one GPU."""

    def install(line):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{line}'\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)

    return install


def stand_in(monkeypatch, gpu):
    monkeypatch.setattr(toolchain, "gpu_of", lambda _: gpu)
    monkeypatch.setattr(toolchain, "_why_no_triton", lambda _: None)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("Tesla V100-SXM2-16GB, 7.0, 580.65.06", "whl/cu126"),
        ("NVIDIA A100-SXM4-80GB, 8.0, 535.104.05", "whl/cu126"),
        ("NVIDIA GeForce RTX 5090, 12.0, 570.86.16", "whl/cu128"),
        ("NVIDIA L4, 8.9, 580.65.06", "whl/cu130"),
        ("Tesla T4, 7.5, 510.47.03", "update the driver"),
    ],
)
def test_a_gpu_that_torch_cannot_use_is_named_with_a_remedy(driver, line, remedy):
    driver(line)
    (warning,) = find_device(None).warnings
    assert line.partition(",")[0] in warning and remedy in warning
    for use in (lambda: find_device("cuda"), lambda: perfcalc.peak("auto")):
        with pytest.raises(UnavailableError, match=remedy):
            use()


def test_bench_says_why_it_timed_the_cpu_unless_that_was_asked_for(driver, monkeypatch):
    driver("Tesla V100-SXM2-16GB, 7.0, 580.65.06")
    assert "cu126" in perfcalc.bench("add n=64", impl="torch", quiet=True).warnings[0]
    assert not find_device("cpu").warnings
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert not find_device(None).warnings


@pytest.mark.parametrize(
    ("capability", "works"),
    [
        ((7, 0), False),
        ((7, 5), True),
        ((8, 9), True),
        ((12, 1), True),
        ((13, 0), True),
        ((11, 0), False),
    ],
)
def test_a_gpu_that_torch_has_no_kernels_for(monkeypatch, capability, works):
    built = ["sm_75", "sm_80", "sm_86", "sm_90a", "sm_100", "sm_120", "compute_120"]
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: built)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "GPU")
    assert (unusable.missing_code(0) is None) == works


@pytest.mark.parametrize(
    "text",
    [
        "attention heads=1 q_len=64 head_dim=128",
        "matmul m=64 n=64 k=64",
        "conv2d n=1 c=64 h=8 k=64 r=3",
    ],
)
def test_ours_is_skipped_on_a_t4_and_the_library_is_not(monkeypatch, text):
    stand_in(monkeypatch, T4)
    (op,), target = parse_ops(text), Target(DTYPES["fp16"], torch.device("cpu"))
    contenders = load_kernel(op.name).contenders
    with pytest.raises(toolchain.CannotRunError, match="no tensor cores"):
        contenders["triton"](op, target)
    assert callable(contenders["torch"](op, target))


def test_an_mi300x_has_fp8_in_its_own_format(monkeypatch):
    stand_in(monkeypatch, MI300X)
    (op,), target = parse_ops("matmul m=64 n=64 k=64"), Target(DTYPES["fp8"], torch.device("cpu"))
    assert callable(load_kernel("matmul").contenders["triton"](op, target))
    assert target.random(4).dtype == torch.float8_e4m3fnuz


@pytest.mark.parametrize(
    ("over_peak", "clock_mhz", "library", "is_fault"),
    [
        (1.2, 2900, 0.9, False),
        (1.2, 2407, 0.9, True),
        (1.5, 2900, 0.9, True),
        (1.2, None, 1.18, False),
        (1.2, None, 0.9, True),
    ],
)
def test_a_card_may_beat_its_rated_peak_by_as_much_as_it_boosts(
    over_peak, clock_mhz, library, is_fault
):
    device = DeviceFacts("NVIDIA GeForce RTX 5090", "cuda", "cuda:0", True, "12.0", 170, 0, {})
    scorer = Scorer(device, load_chip("rtx5090"), Roofs(Ceiling(1e12, ""), 1e-6, {}), TimingMode())
    readings = [CardState(clock_mhz * 1e6, None, ())] if clock_mhz else []
    timing = SimpleNamespace(time_s=1 / over_peak, readings=readings)
    case = SimpleNamespace(least_bytes=None)
    assert bool(scorer._fault(case, timing, (0.1, 1), (0.1, 1 / library))) == is_fault


@pytest.mark.parametrize("name", ["fp32", "tf32"])
def test_a_users_fp32_precision_is_overridden_and_put_back(name):
    flags = (torch.backends.cuda.matmul, torch.backends.cudnn.conv)
    with toolchain.library_precision(DTYPES["fp32"]):  # so that other tests find them as they were
        flags[0].fp32_precision, flags[1].fp32_precision = "tf32", "ieee"
        with toolchain.library_precision(DTYPES[name]):
            assert {flag.fp32_precision for flag in flags} == {name.replace("fp32", "ieee")}
            assert flags[0].allow_tf32 == torch.backends.cudnn.allow_tf32 == (name == "tf32")
        assert [flag.fp32_precision for flag in flags] == ["tf32", "ieee"]
