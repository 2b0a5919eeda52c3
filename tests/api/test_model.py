from pathlib import Path

import pytest
import torch
from pytest import approx
from torch import nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.checkpoint import checkpoint
from torch.utils.flop_counter import FlopCounterMode

import perfcalc
from examples.gpt import gpt
from perfcalc.api.model.measured import beside
from perfcalc.api.model.runs import predicted_runs
from perfcalc.measure.step import MeasuredStep
from perfcalc.workloads.readers.module.builder import builders
from perfcalc.workloads.readers.module.step import Mode
from perfcalc.workloads.readers.trace import read_ranks

EXAMPLES = Path(__file__).parents[2] / "examples"
GPT = f"{EXAMPLES / 'gpt.py'}:gpt"
MIB = 2**20


class Wrapped(nn.Module):
    def __init__(self, function, width=64):
        super().__init__()
        self.function, self.linear = function, nn.Linear(width, width)

    def forward(self, x, *others):
        return self.function(self.linear, x, *others)


def ops_of(module, *inputs, **flags):
    return perfcalc.model(module, inputs, chip="h100", by="shape", **flags).rows


def convolutions():
    layers = nn.Conv2d(3, 8, 3, 2, 1), nn.BatchNorm2d(8), nn.Conv2d(8, 16, (1, 5), dilation=2)
    return nn.Sequential(*layers, nn.ConvTranspose2d(16, 4, 4, 2)), (torch.randn(2, 3, 32, 32),)


@pytest.mark.parametrize("train", [False, True])
@pytest.mark.parametrize("build", [lambda: gpt(2, 16, 2, 128, 99), convolutions])
def test_flops_are_those_of_torchs_counter_on_a_real_run(build, train):
    module, inputs = build()
    with FlopCounterMode(display=False) as counter:
        output = module(*inputs)
        if train:
            output.mean().backward()
    summary = perfcalc.model(module, inputs, chip="h100", train=train).summary
    assert summary["flops"] == summary["unmasked_flops"] == counter.get_total_flops()
    assert summary["parameters"] == sum(weight.numel() for weight in module.parameters())


def test_each_gradient_of_a_grouped_convolution_costs_what_the_forward_pass_does():
    """torch's counter leaves the groups out of the weights' gradient, and so is no guide here."""
    conv, x = nn.Conv2d(8, 8, 3, groups=4), torch.randn(2, 8, 7, 7, requires_grad=True)
    forward_flops = 2 * (2 * 8 * 5 * 5) * (2 * 3 * 3)
    assert perfcalc.model(conv, x, chip="h100", train=True).summary["flops"] == 3 * forward_flops


def test_a_causal_mask_takes_scores_from_flops_and_not_from_unmasked_flops():
    plain, fused = perfcalc.model(GPT, "sdpa=0,1", chip="h100").rows
    assert fused["unmasked_flops"] == plain["flops"]
    assert plain["flops"] - fused["flops"] == 6 * 16 * 12 * 4 * 64 * 1024 * 1023 // 2


@pytest.mark.parametrize(("name", "sizes"), [("step", ""), ("tuned", "sdpa=1 vocabulary=50304")])
def test_a_dry_run_has_the_ops_and_the_time_of_a_profile_on_an_h100(name, sizes):
    runs = predicted_runs(builders(GPT, (sizes,)), [perfcalc.load_chip("h100")], Mode(train=True))
    step = MeasuredStep(next(read_ranks(EXAMPLES / f"{name}.json.gz")).calls, 1.0, 1)
    report = beside(runs, [step], None)
    assert abs(report.summary["error"]) < 0.07
    assert sum(row["share"] for row in report.rows if row["error"] is not None) > 0.97


def test_a_measured_compiled_step_has_an_estimate_for_each_real_kernel():
    mode = Mode(train=True, compile=True)
    runs = predicted_runs(builders(GPT, ("layers=1",)), [perfcalc.load_chip("h100")], mode)
    step = MeasuredStep(next(read_ranks(EXAMPLES / "step.json.gz")).calls, 1.0, 1)
    rows = beside(runs, [step], None).rows
    assert sum(row["share"] for row in rows if row["error"] is not None) > 0.97


def test_peak_memory_is_what_an_h100_allocated():
    row = perfcalc.model(GPT, chip="h100", train=True).rows[0]
    assert row["peak_memory_bytes"] == approx(9.9 * 2**30, rel=0.01)


def test_memory_by_hand():
    with torch.device("meta"):
        module, x = nn.Linear(4096, 4096, bias=False), torch.empty(1024, 4096)
    forward, training = (perfcalc.model(module, x, chip="h100", train=t) for t in (False, True))
    # The weight; the input and the output; cuBLAS's workspace.
    assert forward.summary["peak_memory_bytes"] == (64 + 2 * 16 + 33) * MIB
    # Also two moments and a gradient; the output's gradient; the backward thread's workspace.
    assert training.summary["peak_memory_bytes"] == approx((4 * 64 + 3 * 16 + 66) * MIB, abs=4096)


@pytest.mark.parametrize("train", [False, True])
def test_the_largest_batch_fits_and_one_more_does_not(train):
    largest = perfcalc.model(GPT, "layers=1", chip="l4", train=train).summary["max_batch"]
    rows = perfcalc.model(
        GPT, f"layers=1 batch={largest},{largest + 1}", chip="l4", train=train
    ).rows
    assert [row["fits"] for row in rows] == [True, False]


def test_an_axis_that_the_module_loops_over_is_no_batch():
    assert (
        perfcalc.model(nn.GRU(8, 8), torch.randn(4, 2, 8), chip="h100").summary["max_batch"] is None
    )


def test_an_op_with_no_rule_is_named_and_not_counted():
    with torch.device("meta"):
        bags, ids = nn.EmbeddingBag(10**7, 128), torch.zeros(4096, 20, dtype=torch.long)
        module = Wrapped(lambda _, x, y: (torch.searchsorted(x, y), torch.linalg.inv(y @ y.T)))
        inputs = torch.ones(9), torch.ones(5, 7)
    report = perfcalc.model(module, inputs, chip="h100", by="op")
    assert {row["op"] for row in report.rows if row["total_bytes"]} == {"matmul"}
    assert "searchsorted" in report.warnings[0] and "linalg_inv" in report.warnings[0]
    assert max(row["bytes"] for row in ops_of(bags, ids)) == 4096 * (20 * (8 + 128 * 4) + 128 * 4)


def test_a_lent_module_is_left_as_it_was_and_still_gets_a_largest_batch():
    module, inputs = convolutions()
    before = {key: x.clone() for key, x in module.eval().state_dict().items()}
    state = torch.get_rng_state()
    assert perfcalc.model(module, inputs, chip="h100", train=True).summary["max_batch"] > 10**5
    assert not module.training
    assert torch.get_rng_state().equal(state)
    assert all(x.equal(before[key]) for key, x in module.state_dict().items())
    assert all(weight.grad is None for weight in module.parameters())


def test_the_ops_are_those_of_a_gpu():
    def layer(linear, x):
        x = functional.dropout(functional.rms_norm(linear(x), [64]), 0.1)
        return functional.scaled_dot_product_attention(x, x, x, is_causal=True)

    module, x = Wrapped(layer).bfloat16(), torch.randn(2, 4, 128, 64).bfloat16()
    names = [row["op"] for row in ops_of(module, x, train=True)]
    assert [names.count(op) for op in ("attention", "rmsnorm", "dropout", "adamw")] == [2, 2, 1, 1]
    with sdpa_kernel(SDPBackend.MATH):
        assert {"bmm", "softmax"} <= {row["op"] for row in ops_of(module, x)}


def test_autocast_is_followed_inside_torchs_own_layers_and_where_it_is_switched_off():
    layer, x = nn.TransformerEncoderLayer(128, 2), torch.randn(32, 2, 128)
    types = {(row["op"], row["dtype"]) for row in ops_of(layer, x, autocast="bf16", train=True)}
    assert {("matmul", "bf16"), ("attention", "bf16"), ("layernorm", "fp32")} <= types
    assert ("matmul", "fp32") not in types

    def mixed(linear, x):
        with torch.autocast("cuda"):
            x = linear(x)
            with torch.autocast(x.device.type, enabled=False):
                return linear(x.float())

    rows = ops_of(Wrapped(mixed), torch.randn(8, 64))
    assert {row["dtype"] for row in rows if row["op"] == "matmul"} == {"fp16", "fp32"}


@pytest.mark.parametrize("is_reentrant", [False, True])
def test_checkpointing_trades_flops_for_memory(is_reentrant):
    def block(linear, x):
        return linear(linear(x).relu()).tanh()

    def stack(run):
        def forward(linear, x):
            for _ in range(8):
                x = run(linear, x)
            return x

        x = torch.empty(2**20, 64, device="meta", requires_grad=True)
        return perfcalc.model(Wrapped(forward), x, chip="h100", train=True).summary

    plain, saving = (
        stack(block),
        stack(lambda *a: checkpoint(block, *a, use_reentrant=is_reentrant)),
    )
    assert saving["flops"] == plain["flops"] * 4 // 3
    assert saving["mfu"] * saving["estimate_s"] == approx(plain["mfu"] * plain["estimate_s"])
    assert saving["peak_memory_bytes"] < 0.75 * plain["peak_memory_bytes"]


def test_values_that_follow_from_the_inputs_are_real():
    def trimmed(linear, x, mask):
        assert not mask.all()
        longest = max(mask.sum(1).tolist()) + torch.arange(3, device=x.device)[-1].item()
        return linear(x[:, :longest].cuda()), linear(x[mask])

    mask = torch.arange(10) < torch.tensor([[3], [5]])
    rows = ops_of(Wrapped(trimmed), torch.randn(2, 10, 64), mask)
    assert {row["shape"].split()[0] for row in rows if row["op"] == "matmul"} == {"m=14", "m=8"}


def test_checks_and_logging_of_unknown_values_pass_with_a_warning(capsys):
    def careful(linear, x):
        y = linear(x)
        assert y.isfinite().all() and not y.isnan().any()
        print(f"{y.mean():.2f} {(y > 0).sum().item()}")
        return y

    report = perfcalc.model(Wrapped(careful), torch.randn(8, 64), chip="h100")
    assert "test_model.py, line" in report.warnings[0]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "function",
    [
        lambda linear, x: x[linear(x) > 0],
        lambda linear, x: linear(x).nonzero(),
        lambda linear, x: linear(x[: linear(x).argmax().item()]),
        lambda linear, x: linear(x).unique(),
    ],
)
def test_a_shape_that_depends_on_data_names_its_line(function):
    line = function.__code__.co_firstlineno
    with pytest.raises(perfcalc.InputError, match=f"test_model.py, line {line}: a shape here"):
        ops_of(Wrapped(function), torch.randn(8, 64))


def test_a_backward_op_belongs_to_its_forward_module():
    rows = perfcalc.model(GPT, "layers=1", chip="h100", train=True, by="module").rows
    linears = next(row for row in rows if row["module"] == "Attention.Linear")
    assert linears["total_flops"] == approx(6 * 16384 * 4 * 768**2, rel=1e-3)


@pytest.mark.parametrize(
    ("words", "causes"),
    [
        ("m.py:nope", ["no function", "good"]),
        ("m.py", ["FILE.py:NAME"]),
        ("gone.py:good", ["no such file"]),
        ("config.json", ["no such file"]),
        ("no/such/model", ["config.json", "on the Hub"]),
        ("m.py:good --gpus 8", ["--gpus", "--train"]),
        ("m.py:good --train --zero 1", ["--zero", "--gpus"]),
        ("m.py:good --train --optimizer lion", ["adafactor"]),
        ("m.py:good bach=2", ["did you mean batch"]),
        ("m.py:good batch=x", ["batch"]),
        ("m.py:lone", ["nn.Module and its inputs"]),
        ("m.py:broken", ["m.py, line 4", "ZeroDivisionError"]),
        ("m.py:good --by kernel", ["--by"]),
        ("m.py:good --autocast fp8", ["bf16"]),
    ],
)
def test_mistakes_are_named(refused, write, words, causes):
    write(
        "m.py",
        "import torch\n"
        "def good(batch=2): return torch.nn.Linear(4, 4), torch.ones(batch, 4)\n"
        "def lone(): return good()[0]\n"
        "def broken(): return 1 / 0\n",
    )
    refused(f"model {words} --chip h100", *causes)


@pytest.mark.gpu
@pytest.mark.parametrize("by", [None, "module"])
def test_measure_finds_the_ops_and_the_memory_of_the_dry_run(by):
    report = perfcalc.model(GPT, "batch=4 layers=2 sdpa=1", train=True, measure=True, by=by)
    assert sum(row["share"] for row in report.rows if row["error"] is not None) > 0.9
    assert abs(report.summary["memory_error"]) < 0.05


def test_ops_and_advice_name_their_function_and_range(write):
    path = write(
        "net.py",
        """import torch

def head(x, w):
    return (lambda: x @ w)()

class Net(torch.nn.Linear):
    def forward(self, x):
        with torch.profiler.record_function("body"):
            x = torch.relu(x)
        return head(x, self.weight.T)

def net():
    return Net(768, 50257).bfloat16(), torch.ones(8192, 768, dtype=torch.bfloat16)
""",
    )
    report = perfcalc.model(f"{path}:net", chip="h100", train=True, by="source")
    assert report.rows[0]["source"] == report.advice[0]["source"] == f"{path}:3 head"
    assert report.rows[0]["total_flops"] == 2 * 2 * 8192 * 768 * 50257  # x needs no gradient
    ranges = perfcalc.model(f"{path}:net", chip="h100", by="range").rows
    assert {row["range"]: row["calls"] for row in ranges} == {None: 1, "body": 1}
    (listed, _) = sorted(
        perfcalc.predict(ops=f"{path}:net", chip="h100").rows, key=lambda r: r["op"]
    )
    assert (listed["shape"], listed["calls"]) == ("m=8192 n=50257 k=768", 1)


def test_the_shipped_list_of_pointwise_ops_is_torchs_own():
    from perfcalc.workloads.readers.aten.streams import pointwise_names

    names = (
        name.removeprefix("aten::").split(".") for name in torch._C._dispatch_get_all_op_names()
    )
    tagged = {
        name.strip("_")
        for name, *overload in (each for each in names if "::" not in each[0])
        if torch.Tag.pointwise
        in getattr(getattr(torch.ops.aten, name), [*overload, "default"][0]).tags
    }
    assert len(tagged & pointwise_names()) > 0.9 * len(tagged)  # a later torch may tag more
    assert not {"mm", "sort", "searchsorted", "linalg_inv_ex"} & pointwise_names()


def test_the_page_shows_the_peak_of_memory_and_the_modules_inside_each_other():
    gpt = Path(__file__).parents[2] / "examples" / "gpt.py"
    report = perfcalc.model(f"{gpt}:gpt", chip="h100", train=True, by="module")
    modules, *_, memory, _ = report.view.pictures()
    *areas, room = memory.series
    stacked_gib = [sum(y for _, y in at) for at in zip(*(x.points for x in areas), strict=True)]
    assert max(stacked_gib) * 2**30 == pytest.approx(report.summary["peak_memory_bytes"])
    assert room.points[0][1] == pytest.approx(
        0.95 * perfcalc.load_chip("h100").get("memory.size") / 2**30
    )
    assert len(modules.lanes) > 4 and report.view.chart.series == modules.series
