"""What `check` adds to the checks of `bench`: a compile, every config, many calls, odd inputs."""

import itertools
import re
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch
from torch.nn import functional

import perfcalc

triton = pytest.importorskip("triton")
import triton.language as tl  # noqa: E402
from triton.language.extra.libdevice import llrint  # noqa: E402

pytestmark = pytest.mark.usefixtures("no_workers")
BLOCKS = [triton.Config({"BLOCK": 64}), triton.Config({"BLOCK": 16})]


@pytest.fixture(autouse=True)
def _few_repeats(monkeypatch):
    monkeypatch.setattr("perfcalc.measure.checking.thorough._REPEATS", 2)


def checked(function, *sizes, **options):
    return perfcalc.check(function, *sizes, **{"device": "cpu", "seed": 0} | options)


@triton.jit
def _double(x, y, n, MASKED: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, 2 * tl.load(x + at, (at < n) | (not MASKED)), at < n)


def doubling(kernel, grid, in_place=False, masked=True, **knobs):
    def run(x):
        assert x.is_contiguous()
        y = x if in_place else torch.empty_like(x)
        kernel[grid](x, y, len(x), masked, **knobs)
        return y

    reference = (lambda x: x.mul_(2)) if in_place else (lambda x: 2 * x)
    return checked(run, inputs=lambda: torch.randn(50), reference=reference)


def by_config(config):
    return (triton.cdiv(50, config["BLOCK"]),)


def test_every_config_is_checked():
    tuned = triton.autotune(BLOCKS, ["n"])(_double)
    assert doubling(tuned, by_config).summary["passed"] == 1
    with pytest.raises(AssertionError, match="config BLOCK=16"):
        doubling(tuned, (1,))


def test_a_first_call_tunes_on_the_callers_own_tensors():
    restoring = triton.autotune(BLOCKS, ["n"], restore_value=["y"])(_double)
    assert doubling(restoring, by_config, in_place=True).summary["passed"] == 1
    with pytest.raises(AssertionError, match="restore_value"):
        doubling(triton.autotune(BLOCKS, ["n"])(_double), by_config, in_place=True)


def test_a_load_out_of_bounds_fails_with_its_line():
    line = _double.fn.__code__.co_firstlineno + 3
    with pytest.raises(
        AssertionError, match=rf"test_check_thorough.py:{line} reads up to 5\d bytes"
    ):
        doubling(_double, (1,), masked=False, BLOCK=64)


@triton.jit
def _odd(x, y, KIND: tl.constexpr, BLOCK: tl.constexpr = 256):
    tl.static_assert(BLOCK == 256)
    at = tl.arange(0, BLOCK)
    if KIND == "descriptor":
        values = tl.make_tensor_descriptor(x, [BLOCK], [1], [BLOCK]).load([0])
    else:
        values = tl.load(x + at)
    if KIND == "libdevice":
        values = llrint(values.sigmoid() * 9)
    if KIND == "product":
        values = tl.dot(values.reshape(16, 16), values.reshape(16, 16)).reshape(BLOCK)
    if KIND == "assembly":
        values = tl.inline_asm_elementwise("mov.b32 $0, $1;", "=f,f", [values], tl.float32, True, 1)
    tl.store(y + at + (2**30 if KIND == "far" else 0), values)


def check_odd(kind, reference=torch.clone, kernel=_odd, dtype=torch.float32, **options):
    def run(x):
        assert x.is_cuda and torch.cuda.get_device_properties(x.device).major == 9
        y = torch.empty(256, dtype=reference(x).dtype, device="cuda")
        with torch.cuda.device(x.device):
            kernel[(1,)](x.contiguous(), y, kind)
        return y

    def inputs():
        return torch.randn(256, device="cuda").to(dtype)

    return checked(run, inputs=inputs, reference=reference, **options)


def test_honest_kernels_pass_where_the_interpreter_falls_short():
    fp8, blocks = torch.float8_e4m3fn, [triton.Config({"BLOCK": size}) for size in (64, 128, 256)]
    check_odd("descriptor", lambda x: x.to(fp8))
    check_odd("copy", lambda x: x.float(), triton.autotune(blocks, [])(_odd), fp8)
    check_odd("libdevice", lambda x: (x.sigmoid() * 9).round().long())


def test_a_product_of_fp32_rounds_as_on_a_gpu():
    def squared(x):
        return (x.view(16, 16) @ x.view(16, 16)).flatten()

    with pytest.raises(AssertionError, match="--dtype tf32"):
        check_odd("product", squared)
    assert check_odd("product", squared, rtol=8e-3).summary["passed"] == 1


def test_a_store_far_out_of_bounds_fails_with_its_line_and_harms_nothing():
    with pytest.raises(AssertionError, match=r"the store at test_check_thorough.py:\d+ writes"):
        check_odd("far")


def test_what_the_interpreter_cannot_run_is_no_pass_and_no_fault():
    with pytest.raises(AssertionError, match="needs a GPU") as caught:
        check_odd("assembly")
    assert caught.value.report.exit_status == 3


@triton.jit
def _through_a_table(table, y):
    tl.store(y, tl.load(tl.load(table).to(tl.pointer_type(tl.float32))))


def test_a_compiled_kernel_may_follow_a_table_of_pointers():
    def first(x):
        table, y = torch.tensor([x.data_ptr()]), x.new_empty(())
        kernel = _through_a_table.warmup(table.dtype, y, grid=(1,))
        assert kernel.n_regs
        kernel[(1, 1, 1)](table, y)
        return y

    assert checked(first, inputs=lambda: torch.randn(4), reference=lambda x: x[0]).rows


@triton.jit
def _sum(x, y, n):
    total = 0
    for at in range(n):
        total += tl.load(x + at)
    tl.store(y, total)


def test_what_only_the_interpreter_would_run_fails():
    def summed(x):
        _sum[(1,)](x.contiguous(), y := x.new_empty(()), len(x))
        return y

    with pytest.raises(AssertionError, match=r"does not compile.*Loop-carried"):
        checked(summed, inputs=lambda: torch.randn(5), reference=torch.sum)
    with pytest.raises(AssertionError, match=r"does not fit.*2,048 threads"):
        doubling(_double, (1,), BLOCK=64, num_warps=64)


def test_a_result_must_outlive_later_calls():
    kept = itertools.cycle(torch.empty(2, 99, dtype=torch.bfloat16))
    with pytest.raises(AssertionError, match="overwrote"):
        checked(lambda x: next(kept).copy_(x.relu()), "n=99", op="relu")


def test_a_rare_fault_is_found_and_its_seed_repeats_it(monkeypatch):
    monkeypatch.setattr("perfcalc.measure.checking.thorough._REPEATS", 100)
    monkeypatch.setattr("perfcalc.measure.checking.thorough._REPEATING_S", 600)

    def failure(seed):
        calls = itertools.count(1)
        with pytest.raises(AssertionError, match="with the same inputs") as caught:
            checked(lambda x: x.relu() if next(calls) % 60 else x, "n=99", op="relu", seed=seed)
        return str(caught.value)

    first = failure(None)
    seed = int(re.findall(r"--seed (\d+)", first)[0])
    assert failure(seed) == first != failure(seed + 1).replace(str(seed + 1), str(seed))


def test_sizes_in_op_are_checked_as_written():
    def wrong_when_long(x):
        return x.relu() if len(x) < 2**21 else x.clone()

    with pytest.raises(AssertionError, match=r"n=2\^21"):
        checked(wrong_when_long, op="relu n=2^21")


def test_a_functions_own_sizes_are_not_made_smaller_in_silence():
    marks = {"inputs": lambda n=2**20: torch.randn(n), "reference": torch.relu}
    assert "smaller than its own" in checked(lambda x: x.relu(), **marks).warnings[0]


def test_a_fresh_modules_weight_hides_nothing():
    marks = {"inputs": lambda: (torch.nn.LayerNorm(9), torch.randn(3, 9))}
    marks["reference"] = lambda norm, x: norm(x)
    assert checked(lambda f, x: functional.layer_norm(x, (9,), f.weight, f.bias), **marks).rows
    with pytest.raises(AssertionError, match="wrong"):
        checked(lambda f, x: functional.layer_norm(x, (9,), None, f.bias), **marks)


def test_a_module_inside_a_container_gets_random_weights_too():
    marks = {"inputs": lambda: ({"norms": [torch.nn.LayerNorm(9)]}, torch.randn(3, 9))}
    marks["reference"] = lambda held, x: held["norms"][0](x)
    assert checked(lambda held, x: held["norms"][0](x), **marks).rows
    with pytest.raises(AssertionError, match="wrong"):
        checked(lambda _, x: functional.layer_norm(x, (9,)), **marks)


def test_an_extension_with_no_cuda_toolkit_is_something_missing(write, cli):
    write("built.py", "raise OSError('CUDA_HOME environment variable is not set.')")
    assert cli("check built.py --device cpu").status == 3


def as_if_contiguous(x):
    return x.as_strided(x.shape, (x.shape[1], 1))


def online_softmax(x):
    first, second = x.float().chunk(2, -1)
    top = first.amax(-1, True)
    total, new_top = (first - top).exp().sum(-1, True), x.float().amax(-1, True)
    total = total * (top - new_top).exp() + (second - new_top).exp().sum(-1, True)
    return ((x.float() - new_top).exp() / total).to(x.dtype)


@pytest.mark.parametrize(
    ("op", "function", "words"),
    [
        ("add", lambda x, y: x + as_if_contiguous(y), "input tensor 2 is transposed"),
        ("relu", lambda x: (x if x.stride(1) > 1 else as_if_contiguous(x)).relu(), "second half"),
        ("softmax", online_softmax, "-inf"),
        (
            "cross_entropy",
            lambda x, t: functional.cross_entropy(x, t.relu(), reduction="none"),
            "-100",
        ),
    ],
)
def test_a_silently_wrong_answer_is_a_warning_unless_strict(op, function, words):
    assert words in checked(function, "m=6 n=64", op=op).warnings[0]
    with pytest.raises(AssertionError, match=words):
        checked(function, "m=6 n=64", op=op, strict=True)


def test_heads_that_were_transposed_are_tried():
    def doubled(x):
        return 2 * (x if x.stride(-2) < x.stride(-3) or x.stride(-1) > 1 else x.flip(-1))

    report = checked(doubled, inputs=lambda: torch.randn(3, 5, 8), reference=lambda x: 2 * x)
    assert "as heads are" in report.warnings[0]


def test_awkward_inputs_may_be_refused():
    assert checked(lambda x: x.view(-1).relu().view(x.shape), "m=6 n=64", op="relu", strict=True)


def test_each_output_has_its_own_tolerance():
    marks = {"inputs": lambda: torch.randn(99), "reference": lambda x: ((9 * x).int(), x / 99)}
    assert checked(lambda x: ((9 * x).int() + 1, x / 99), atol=(1, None), **marks).rows
    with pytest.raises(AssertionError, match="output 2"):
        checked(lambda x: ((9 * x).int() + 1, x / 9.9), atol=(1, None), **marks)


PROBLEM = """import torch
class Model(torch.nn.Module):
    def __init__(self, n):
        super().__init__()
        self.linear, self.norm = torch.nn.Linear(n, n), torch.nn.BatchNorm1d(n)
    def forward(self, x): return self.norm(self.linear(x))
def get_inputs(): return [torch.rand(16, 8)]
def get_init_inputs(): return [8]
"""
ANSWER = """import torch
class ModelNew(torch.nn.Module):
    def __init__(self, n):
        super().__init__()
        self.first, self.second = torch.nn.Linear(n, n), torch.nn.BatchNorm1d(n)
        self.extension = torch  # a module, which cannot be copied
    def forward(self, x):
        assert x.is_cuda
        return self.second(self.first(x))
"""


def test_a_kernelbench_problem_in_one_file_or_two(write, cli, refused):
    write("problem.py", PROBLEM), write("answer.py", ANSWER), write("both.py", PROBLEM + ANSWER)
    forgetful = "torch.nn.functional.batch_norm(self.first(x), None, None, training=True)"
    write("forgetful.py", ANSWER.replace("self.second(self.first(x))", forgetful))
    assert cli("check both.py --device cpu").status == 0
    assert cli("check forgetful.py --reference problem.py --device cpu").status == 1
    rows = cli("bench answer.py --reference problem.py --device cpu --json").report["rows"]
    assert [(row["impl"], row["status"]) for row in rows] == [
        ("ModelNew", "ok"),
        ("reference", "ok"),
    ]
    assert "torch matmul" in cli("inspect both.py --chip h100 --json").out
    refused("check answer.py --device cpu", "--reference")


AFFINE = """import torch
from torch import nn
class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale, self.shift = nn.Parameter(torch.ones(8)), nn.Parameter(torch.zeros(8))
    def forward(self, x): return x * self.scale + self.shift
def get_inputs(): return [torch.rand(8)]
class ModelNew(nn.Module):
    def __init__(self):
        super().__init__()
        self.b, self.w, self.spare = (nn.Parameter(x) for x in torch.arange(3.0).repeat(8, 1).T)
    def forward(self, x): return x * self.w + self.b
"""


def test_an_answers_weights_are_matched_in_any_order(write, cli):
    write("right.py", AFFINE), write("wrong.py", AFFINE.replace("x * self.w", "x"))
    assert [cli(f"check {name}.py --device cpu").status for name in ("right", "wrong")] == [0, 1]


PAIR = """import torch
def generate_input(size: int, seed: int):
    generator = torch.Generator(device="cuda")
    generator.manual_seed(seed)
    return torch.randn(size, device="cuda", generator=generator), torch.empty(size, device="cuda")
def ref_kernel(data): return data[1].copy_(data[0].exp())
def custom_kernel(data): return torch.exp(data[0], out=data[1])
"""


def test_a_gpu_mode_pair(write, cli):
    (
        write("pair.py", PAIR),
        write("wrong.py", "def custom_kernel(data): return data[1].copy_(data[0])"),
    )
    assert cli("check pair.py size=99 --device cpu").status == 0
    assert cli("check wrong.py size=99 --reference pair.py --device cpu").status == 1
    assert "torch exp" in cli("inspect pair.py size=2^30 --chip h100").out


@pytest.mark.parametrize("marks", [{"op": "relu n=50"}, {"inputs": lambda: torch.randn(50)}])
def test_bench_sends_a_triton_kernel_with_no_gpu_to_check(marks):
    @perfcalc.benchmark(**marks)
    def mine(x):
        _double[(1,)](x, x, len(x), True, 64)

    report = perfcalc.bench(mine, device="cpu", quiet=True)
    assert report.exit_status == 3 and "perfcalc check" in report.failures[0]


@pytest.mark.parametrize("waits", [True, False])
def test_a_side_stream_starts_late_on_a_stand_in_for_the_gpu(monkeypatch, waits):
    from perfcalc.measure.checking import thorough

    queued, delays = [], []

    def finish():
        while queued:
            queued.pop()()

    def relu(x):
        y, before = torch.empty_like(x), len(delays)
        torch.cuda.set_stream("side")
        queued.append(lambda: y.copy_(x.relu()))
        if waits or len(delays) == before:
            finish()
        return y

    def as_on_a_gpu(self, *arguments):
        made(self, *arguments)
        self._device = SimpleNamespace(kind="cuda", handle=None, precise="cpu", synchronize=finish)
        monkeypatch.setattr(torch.cuda, "current_stream", lambda: "own")
        monkeypatch.setattr(torch.cuda, "_sleep", delays.append)
        monkeypatch.setattr(torch.cuda, "get_rng_state", lambda *_: torch.get_rng_state())
        monkeypatch.setattr(torch.cuda, "set_rng_state", lambda *_: None)

    made = thorough.ThoroughChecker.__init__
    monkeypatch.setattr(thorough.ThoroughChecker, "__init__", as_on_a_gpu)
    monkeypatch.setattr("perfcalc.measure.bench.runner.pretending", lambda _: nullcontext())
    monkeypatch.setattr(torch.cuda, "set_stream", lambda _: None)
    with nullcontext() if waits else pytest.raises(AssertionError, match="wait_stream"):
        checked(relu, "n=99", op="relu")
    assert delays


@pytest.mark.gpu
def test_work_on_a_side_stream_must_be_waited_for():
    side = torch.cuda.Stream()

    def relu(x, waits):
        y = torch.empty_like(x)
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            y.copy_(x.relu())
        if waits:
            torch.cuda.current_stream().wait_stream(side)
        return y

    assert checked(lambda x: relu(x, True), "n=2^20", op="relu", device="cuda").rows
    with pytest.raises(AssertionError, match="wait_stream"):
        checked(lambda x: relu(x, False), "n=2^20", op="relu", device="cuda")
