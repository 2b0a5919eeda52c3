import math

import pytest
import torch
from torch.nn import functional

from perfcalc.kernels.copy import copy
from perfcalc.kernels.gelu import gelu

forms = pytest.mark.parametrize("form", ["tanh", "erf"])


def torch_gelu(x, form):
    return functional.gelu(x.double(), approximate="none" if form == "erf" else "tanh")


@forms
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("length", [1, 1021, 2048, 4097])
def test_it_is_within_a_rounding_of_torch_in_float64(kernel_device, form, dtype, length):
    torch.manual_seed(0)
    x = 3 * torch.randn(length, dtype=dtype, device=kernel_device)
    rtol = max(torch.finfo(dtype).eps, 1e-6)
    torch.testing.assert_close(gelu(x, form).double(), torch_gelu(x, form), rtol=rtol, atol=4e-7)


@forms
def test_the_whole_range(kernel_device, form):
    extremes = torch.tensor([0.0, -0.0, 1e-30, 40, -40, 3e38, -3e38, math.nan])
    x = torch.cat([torch.linspace(-12, 12, 20_001), extremes]).to(kernel_device)
    expected = torch_gelu(x, form)
    torch.testing.assert_close(
        gelu(x, form).double(), expected, rtol=1e-6, atol=4e-7, equal_nan=True
    )
    assert gelu(torch.tensor([math.inf], device=kernel_device), form).item() == math.inf


def test_strided_and_unaligned_inputs(kernel_device):
    x = torch.randn(64, 130, device=kernel_device)
    for view in (x.T, x[:, ::2], x.flatten()[1:]):
        assert torch.equal(copy(view), view)


@pytest.mark.gpu
@forms
def test_past_2_to_the_31_elements(form):
    length = 2**31 + 4099
    if torch.cuda.mem_get_info()[0] < 5 * length:
        pytest.skip("needs 10 GiB of GPU memory")
    x = torch.randn(length, dtype=torch.bfloat16, device="cuda")
    y = gelu(x, form)
    for part in (slice(0, 8192), slice(2**31 - 4096, None)):
        torch.testing.assert_close(
            y[part].double(), torch_gelu(x[part], form), rtol=8e-3, atol=4e-7
        )
