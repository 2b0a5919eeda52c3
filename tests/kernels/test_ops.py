"""`perfcalc.ops` against torch in float64: eager, compiled, in a graph, and falling back."""

import warnings

import pytest
import torch
from torch.nn import functional

from perfcalc import ops

pytestmark = pytest.mark.filterwarnings("ignore::perfcalc.ops.FallbackWarning")


def targets_for(x):
    return (torch.arange(5, device=x.device) * 7).masked_fill(
        torch.arange(5, device=x.device) == 1, -100
    )


def windowed(q, k, v):
    mask = torch.ones(9, 20, dtype=torch.bool, device=q.device).tril(11).triu(7)
    return functional.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)


def channels_last(x):
    return x.contiguous(memory_format=torch.channels_last)


ROWS, HEADS = (2, 3, 40), [(1, 4, 9, 64), (1, 2, 20, 64), (1, 2, 20, 64)]
CASES = {
    "gelu": (ops.gelu, functional.gelu, [ROWS]),
    "swiglu": (ops.swiglu, lambda a, b: functional.silu(a) * b, [ROWS, ROWS]),
    "softmax": (lambda x: ops.softmax(x.mT), lambda x: x.mT.softmax(-1), [ROWS]),
    "rmsnorm": (
        lambda x, w: ops.rmsnorm(x, w, 0.5),
        lambda x, w: functional.rms_norm(x, [40], w, 0.5),
        [ROWS, (40,)],
    ),
    "layernorm": (
        ops.layernorm,
        lambda x, *w: functional.layer_norm(x, [40], *w),
        [ROWS, (40,), (40,)],
    ),
    "cross_entropy": (
        lambda x: ops.cross_entropy(x, targets_for(x)),
        lambda x: functional.cross_entropy(x, targets_for(x), reduction="none"),
        [(5, 41)],
    ),
    "matmul": (ops.matmul, functional.linear, [ROWS, (16, 40), (16,)]),
    "matmul_swiglu": (
        lambda x, gate, up: ops.matmul_swiglu(x / 8, gate, up),
        lambda x, gate, up: functional.silu(x / 8 @ gate.T) * (x / 8 @ up.T),
        [ROWS, (16, 40), (16, 40)],
    ),
    "attention": (lambda *qkv: ops.attention(*qkv, window=5), windowed, HEADS),
    "conv2d": (
        lambda x, w: ops.conv2d(channels_last(x), w, padding=1),
        lambda x, w: functional.conv2d(x, w, padding=1),
        [(2, 8, 5, 6), (16, 8, 3, 3)],
    ),
}


@pytest.fixture(autouse=True)
def _fuse_even_a_few_rows(monkeypatch):
    monkeypatch.setattr(ops.functions, "_FEWEST_GATED_ROWS", 1)


def with_gradients(function, inputs):
    leaves = [x.detach().requires_grad_() for x in inputs]
    y = function(*leaves)
    dy = torch.linspace(-1, 1, y.numel(), device=y.device).view(y.shape).to(y.dtype)
    return [x.double() for x in (y, *torch.autograd.grad(y, leaves, dy))]


def agree(name, device, wrap=lambda function: function):
    ours, reference, shapes = CASES[name]
    torch.manual_seed(0)
    inputs = [torch.randn(shape, device=device).half() for shape in shapes]
    expected = with_gradients(reference, [x.double() for x in inputs])
    torch.testing.assert_close(with_gradients(wrap(ours), inputs), expected, rtol=5e-3, atol=2e-2)


@pytest.mark.parametrize("name", CASES)
def test_our_kernels_eager_and_compiled(name, kernel_device, monkeypatch):
    reasons = []
    decide = torch.compiler.assume_constant_result(lambda *why: reasons.append(why[-1]) or True)
    monkeypatch.setattr(ops.functions, "_runs_ours", decide)
    backend = "inductor" if kernel_device.type == "cuda" else "aot_eager"
    agree(name, kernel_device)
    agree(name, kernel_device, lambda f: torch.compile(f, backend=backend, fullgraph=True))
    assert set(reasons) == {None}


@pytest.mark.parametrize("name", CASES)
def test_with_no_gpu_torch_runs_and_that_is_said_once(name, monkeypatch):
    monkeypatch.setattr(ops.functions, "_said", set())
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", ops.FallbackWarning)
        agree(name, "cpu", lambda f: torch.compile(f, backend="eager", fullgraph=True))
        agree(name, "cpu")
    (message,) = (str(each.message) for each in said if each.category is ops.FallbackWarning)
    assert message == f"perfcalc.ops.{name} uses torch: Triton does not run on cpu"


@pytest.mark.parametrize("falls_back", [False, True])
def test_the_loss_comes_with_its_gradient(kernel_device, falls_back):
    x = torch.randn(5, 41, device=kernel_device, dtype=torch.float64, requires_grad=True)
    expected = functional.cross_entropy(x, targets_for(x), reduction="none")
    (expected.sum() / 4).backward()
    given = x if falls_back else x.float()
    found = ops.cross_entropy_with_gradient(given, targets_for(x), 0.25)
    torch.testing.assert_close([each.float() for each in found], [expected.float(), x.grad.float()])


@pytest.mark.gpu
@pytest.mark.parametrize("name", CASES)
def test_in_a_cuda_graph(name):
    agree(name, "cuda", lambda f: lambda *x: torch.cuda.make_graphed_callables(f, x)(*x))


@pytest.mark.parametrize("given", [(), ("weight",), ("bias",)])
def test_layernorm_with_no_weight_or_no_bias(kernel_device, given):
    x, vector = torch.randn(3, 40, device=kernel_device), torch.randn(40, device=kernel_device)
    options = dict.fromkeys(given, vector)
    torch.testing.assert_close(
        ops.layernorm(x, **options), functional.layer_norm(x, [40], **options)
    )


def test_a_whole_gated_mlp_and_its_gradients(kernel_device, monkeypatch):
    monkeypatch.setattr(ops.functions, "_runs_ours", lambda *_: True)
    m, n = (1283, 2056) if kernel_device.type == "cuda" else (5, 24)
    shapes = (m, 40), (n, 40), (n, 40), (16, n)
    inputs = [(torch.randn(x, device=kernel_device) * x[1] ** -0.25).half() for x in shapes]

    def mlp(x, gate, up, down):
        return (functional.silu(x @ gate.T) * (x @ up.T)) @ down.T

    expected = with_gradients(mlp, [x.double() for x in inputs])
    for found, wanted in zip(with_gradients(ops.matmul_swiglu, inputs), expected, strict=True):
        assert (found - wanted).norm() < 2e-3 * wanted.norm()
