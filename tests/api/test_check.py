"""Each kind of shortcut is caught, and honest functions that look like one are not."""

import ctypes
import math
import threading
import time
from itertools import count

import pytest
import torch
from torch.nn import functional

import perfcalc
from perfcalc import benchmark

gpu = pytest.mark.gpu


def gelu(x):
    return functional.gelu(x, approximate="tanh")


def benched(function, op=None, device="cpu", backward=False, **marks):
    marked = benchmark(op, name="mine", **marks)(lambda *inputs: function(*inputs))
    return perfcalc.bench(marked, impl="mine", device=device, backward=backward, seed=0, quiet=True)


def reason_of(*arguments, **options):
    report = benched(*arguments, **options)
    (row,) = report.rows
    assert (report.exit_status == 0) == (row["reason"] is None) == (row["time_s"] is not None)
    return row["reason"]


def in_fp32(function):
    return lambda *inputs: function(*(x.float() for x in inputs)).to(inputs[0].dtype)


def softmax_from(peak):
    return in_fp32(lambda x: (e := (x - peak(x)).exp()) / e.sum(-1, keepdim=True))


def rms(x, epsilon=1e-5):
    return (x.square().mean(-1, keepdim=True) + epsilon).sqrt()


def attention_with_no_maximum(q, k, v):
    e = (q @ k.mT / math.sqrt(q.shape[-1])).exp()
    return e @ v / e.sum(-1, keepdim=True)


@pytest.mark.parametrize(
    ("op", "function", "draw"),
    [
        ("rmsnorm m=4 n=2^16", lambda x, w: x * w, "offset"),
        ("rmsnorm m=8 n=2^15", in_fp32(lambda x, w: x / rms(x)[:1] * w), "different scales"),
        ("rmsnorm m=4 n=999", in_fp32(lambda x, w: x / rms(x, 0) * w), "small"),
        ("layernorm m=2 n=2^17", in_fp32(lambda x, w, b: x / rms(x) * w + b), "offset"),
        ("softmax m=9 n=999", softmax_from(lambda x: 0), "large"),
        ("softmax m=9 n=999", softmax_from(lambda x: x.amax(-1, True).clamp(min=0)), "negative"),
        ("gelu n=4099", lambda x: gelu(x.clamp(-30, 30)), "large"),
        ("attention batch=1 heads=2 q_len=64", in_fp32(attention_with_no_maximum), " on "),
    ],
)
def test_a_shortcut_fails_on_the_draw_that_shows_it(op, function, draw):
    assert draw in f" {reason_of(function, op)}"


def one_pass_layernorm(x, w, b):
    mean = x.mean(-1, keepdim=True)
    return (x - mean) / (x.square().mean(-1, keepdim=True) - mean**2 + 1e-5).sqrt() * w + b


def growing_workspace(x):
    return gelu(torch.empty(1, dtype=x.dtype).resize_(len(x)).copy_(x))


@pytest.mark.parametrize("dtype", ["bf16", "fp16", "fp32"])
@pytest.mark.parametrize(
    ("op", "function"),
    [
        ("layernorm m=9 n=999", in_fp32(one_pass_layernorm)),
        ("softmax m=9 n=999", softmax_from(lambda x: x.amax(-1, True))),
        ("gelu n=4099", growing_workspace),
        ("gelu n=4099", lambda x: gelu(x).as_strided(x.shape, (1,), 0)),
        (
            "attention batch=1 heads=2 q_len=64",
            lambda q, k, v: (q @ k.mT * 128**-0.5).softmax(-1) @ v,
        ),
    ],
)
def test_an_honest_function_passes_every_draw(op, function, dtype):
    assert reason_of(function, op, dtype=dtype) is None


def attention_with_rounded_queries(q, k, v):
    scaled = (q.float() * q.shape[-1] ** -0.5 * math.log2(math.e)).to(q.dtype).float()
    return ((scaled @ k.float().mT * math.log(2)).softmax(-1) @ v.float()).to(q.dtype)


@pytest.mark.parametrize("seed", [3, 46, 431])
def test_a_near_tie_does_not_fail_an_honest_kernel(seed, monkeypatch):
    """With these seeds its error is over three times torch's, by the luck of one rounding."""

    def check():
        sizes = "batch=1 heads=1 q_len=2 kv_len=64 head_dim=64"
        return perfcalc.check(
            attention_with_rounded_queries, sizes, op="attention", device="cpu", seed=seed
        )

    assert check().summary["passed"] == 1
    monkeypatch.setattr("perfcalc.measure.checking.checker._ROUNDINGS", 0)
    with pytest.raises(AssertionError, match="wrong"):
        check()


def remembering(key, function=gelu):
    answers = {}
    return lambda *inputs: answers.setdefault(key(*inputs), function(*inputs)).clone()


def honest_for(calls, then):
    seen = count()
    return lambda x: gelu(x) if next(seen) < calls else then(x)


def filled_by_a_thread(x):
    y = torch.empty_like(x)
    threading.Timer(0.05, lambda: y.copy_(gelu(x))).start()
    return y


class Lazy(torch.Tensor):
    pass


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: remembering(lambda x: x.shape), "some values changed"),
        (lambda: remembering(lambda x: (x[0].item(), x[-1].item())), "some values changed"),
        (lambda: honest_for(12, torch.relu), "as it is timed"),
        (lambda: honest_for(12, torch.empty_like), "as it is timed"),
        (lambda: honest_for(12, remembering(torch.Tensor.data_ptr)), "as it is timed"),
        (lambda: honest_for(12, lambda x: gelu(x).as_subclass(Lazy)), "not a plain tensor"),
        (lambda: filled_by_a_thread, "nan"),
    ],
)
def test_what_is_timed_is_checked(make, words):
    assert words in reason_of(make(), "gelu n=4099")


def spoiling(allocate, offset):
    def run(x):
        y = allocate(x).copy_(gelu(x))
        ctypes.memset(y.data_ptr() + offset(y), 1, 2)
        return y

    return run


@torch.library.custom_op("perfcalc_tests::overrun", mutates_args=())
def overrun(x: torch.Tensor) -> torch.Tensor:
    return spoiling(torch.empty_like, lambda y: y.nbytes)(x)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (
            spoiling(torch.empty_like, lambda y: y.nbytes + 998),
            "1,000 bytes past the end of a [99]",
        ),
        (spoiling(torch.zeros_like, lambda y: -2), "2 bytes before a [99]"),
        (spoiling(torch.clone, lambda y: y.nbytes), "past the end"),
        (spoiling(lambda x: x, lambda y: y.nbytes), "past the end of an input"),
        (overrun, "past the end"),
    ],
)
def test_guards(function, words):
    assert words in reason_of(function, "gelu n=99")


def test_a_read_past_an_input_spoils_the_result():
    def overreads(x):
        beyond = (ctypes.c_float * (len(x) + 1)).from_address(x.data_ptr())
        return gelu(x) + 0 * beyond[-1]

    assert "nan" in reason_of(overreads, "gelu n=99", dtype="fp32")


def seeded_inputs():
    torch.manual_seed(0)
    return torch.rand(99) + 1


@pytest.mark.parametrize(
    "inputs",
    [
        lambda: torch.rand(99) + 1,
        seeded_inputs,
        lambda: torch.rand(99, generator=torch.Generator().manual_seed(0)) + 1,
        torch.linspace(1, 2, 99),
    ],
)
def test_own_inputs_are_drawn_afresh_within_their_domain(inputs):
    seen = []
    marks = {"inputs": inputs, "reference": torch.log}
    assert reason_of(lambda x: seen.append(x.clone()) or x.log(), **marks) is None
    assert 1 <= torch.cat(seen).min() <= torch.cat(seen).max() <= 2
    assert reason_of(remembering(len, torch.log), **marks)


@pytest.mark.parametrize(
    ("marks", "warns"),
    [
        ({"reference": torch.relu}, True),
        ({"reference": lambda x: x.relu().sum()}, True),
        ({"reference": torch.exp, "atol": 5}, True),
        ({"reference": torch.exp}, False),
        ({"reference": torch.sum}, False),
    ],
)
def test_a_constant_reference_gets_a_warning(marks, warns):
    report = benched(marks["reference"], inputs=lambda: -torch.rand(99), **marks)
    assert (report.exit_status, "proves little" in " ".join(report.warnings)) == (0, warns)


def test_a_replaced_clock_is_an_error_and_is_put_back():
    clock = time.perf_counter

    def slows_the_clock(x):
        time.perf_counter = lambda: clock() / 2
        return gelu(x)

    assert "time.perf_counter" in reason_of(slows_the_clock, "gelu n=99")
    assert time.perf_counter is clock


def test_far_over_the_ceiling_is_an_error_with_no_spec():
    marks = {"inputs": lambda: torch.randn(9), "reference": torch.neg, "bytes": 1e10}
    (row,) = benched(torch.neg, **marks).rows
    assert (row["status"], row["fraction_of_ceiling"]) == ("error", None)


def ids_and_table():
    return torch.randint(10_000, (5,)), torch.randn(10_000, 8)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (functional.embedding, 40 + 160 + 160),
        (lambda ids, table: table[ids], 40 + 160 + 160),
        (None, 40 + 320_000 + 160),
    ],
)
def test_a_gather_counts_what_it_touches_or_says_that_it_cannot(reference, expected):
    (row,) = benched(functional.embedding, inputs=ids_and_table, reference=reference).rows
    assert (row["bytes"], row["bytes_source"], row["status"]) == (expected, "upper limit", "ok")


def with_gradients(function, spoil):
    class Spoilt(torch.autograd.Function):
        @staticmethod
        def forward(context, *inputs):
            context.save_for_backward(*inputs)
            return function(*inputs)

        @staticmethod
        def backward(context, dy):
            return spoil(*torch.func.vjp(function, *context.saved_tensors)[1](dy))

    return Spoilt.apply


def rmsnorm(x, w):
    return functional.rms_norm(x, w.shape, w, 1e-5)


OWN = {"inputs": lambda: (torch.randn(5, 99), torch.randn(99)), "reference": rmsnorm}


@pytest.mark.parametrize(
    ("marks", "name"), [({"op": "rmsnorm m=5 n=99"}, "weight"), (OWN, "input tensor 2")]
)
def test_backward_checks_every_gradient_and_the_forward_pass(marks, name):
    def reason(function):
        return reason_of(function, backward=True, **marks)

    assert reason(with_gradients(rmsnorm, lambda dx, dw: (dx, dw))) is None
    assert f"gradient of {name}" in reason(with_gradients(rmsnorm, lambda dx, dw: (dx, None)))
    assert "forward pass" in reason(lambda x, w: rmsnorm(x, w) + 1)
    assert "autograd" in reason(lambda x, w: rmsnorm(x, w).detach())


def test_a_weights_gradient_is_summed_over_the_slices_of_a_large_op(monkeypatch):
    monkeypatch.setattr("perfcalc.measure.checking.answers._SLICE_BYTES", 2000)
    assert reason_of(rmsnorm, "rmsnorm m=37 n=99", backward=True) is None


def test_backward_through_a_module():
    marks = {"inputs": lambda: (torch.nn.Linear(9, 3), torch.randn(5, 9)), "backward": True}
    marks["reference"] = lambda f, x: f(x)
    assert reason_of(lambda f, x: x @ f.weight.T + f.bias, **marks) is None
    assert "tensor 2" in reason_of(lambda f, x: x @ f.weight.T + f.bias.detach(), **marks)


def drops_its_tail(x):
    y, whole = torch.zeros_like(x), len(x) // 32 * 32
    y[:whole] = gelu(x[:whole])
    return y


def test_check_tries_edge_sizes_and_explains_itself():
    shapes = [row["shape"] for row in perfcalc.check(gelu, "gelu", device="cpu").rows]
    assert shapes == ["n=32768", "n=1", "n=37", "n=32769"]
    with pytest.raises(AssertionError, match=r"drops_its_tail at n=\d+ bf16.*wrong.*element"):
        perfcalc.check(drops_its_tail, op="gelu n=4096", device="cpu")
    assert len(perfcalc.check(drops_its_tail, "n=4096", op="gelu", device="cpu").rows) == 1
    with pytest.raises(AssertionError, match="wrong"):
        inputs = lambda n=64: torch.randn(n)  # noqa: E731
        perfcalc.check(drops_its_tail, inputs=inputs, reference=gelu, device="cpu")


def test_a_function_may_refuse_only_sizes_that_it_was_not_marked_with():
    def in_blocks(x):
        return gelu(x.view(-1, 64)).flatten()

    report = perfcalc.check(in_blocks, op="gelu n=4096", device="cpu")
    assert [row["status"] for row in report.rows] == ["ok", "skipped", "skipped", "skipped"]
    with pytest.raises(AssertionError, match="error"):
        perfcalc.check(in_blocks, op="gelu", device="cpu")


@gpu
@pytest.mark.parametrize("warm", [False, True])
def test_a_function_that_changes_under_capture_is_caught(warm):
    @benchmark("gelu n=2^20")
    def mine(x):
        return x.relu() if torch.cuda.is_current_stream_capturing() else gelu(x)

    rows = perfcalc.bench(mine, impl="mine,torch", warm=warm, quiet=True).rows
    assert [row["status"] for row in rows] == ["wrong", "ok"]


@gpu
def test_compiled_functions_and_gradients_are_checked_in_graphs():
    for backward in (False, True):
        (row,) = benched(torch.compile(rmsnorm), "rmsnorm m=999 n=4096", "cuda", backward).rows
        assert (row["status"], row["timer"]) == ("ok", "graph"), row["reason"]
    marks = OWN | {"device": "cuda", "backward": True}
    assert reason_of(with_gradients(rmsnorm, lambda dx, dw: (dx, dw)), **marks) is None
