import math

import pytest
import torch

from perfcalc.kernels.gelu import formula
from perfcalc.measure.checking.tolerance import TOLERANCES, compare

X = torch.linspace(-4, 4, 4001, dtype=torch.float64)


@pytest.mark.parametrize(
    ("name", "dtype"), [("bf16", torch.bfloat16), ("fp16", torch.float16), ("fp32", torch.float32)]
)
def test_rounding_passes_and_a_small_bias_does_not(name, dtype):
    tolerance = TOLERANCES[name]
    assert compare([(X.to(dtype), X)], tolerance).fault is None
    assert "RMS" in compare([(X * (1 + 2 * tolerance.rms_error), X)], tolerance).fault


def test_one_bad_element_is_found_in_any_slice():
    for bad, words in ((math.nan, "element 4,011 is nan"), (9.0, "element 4,011 is 9")):
        output = X.clone()
        output[10] = bad
        assert words in compare([(X, X), (output, X)], TOLERANCES["bf16"]).fault


def test_the_wrong_form_of_gelu_fails_in_fp32():
    assert compare([(formula(X, "tanh"), formula(X, "erf"))], TOLERANCES["fp32"]).fault


def test_infinities_that_the_reference_has_too_are_right():
    both = torch.tensor([-math.inf, 1, math.nan])
    assert compare([(both, both)], TOLERANCES["fp32"]) == (None, 0, 0)
