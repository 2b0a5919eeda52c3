"""`model` on modules that are written as people write them."""

import threading
from dataclasses import dataclass
from functools import partial

import pytest
import torch
from torch import nn
from torch._subclasses import FakeTensorMode
from torch.nn import functional
from torch.nn.attention.flex_attention import create_block_mask, flex_attention
from torch.utils._python_dispatch import TorchDispatchMode

import perfcalc
from perfcalc.hardware.fitted import host_cost

model = partial(perfcalc.model, chip="h100")
ROWS, WIDTH = 32, 64
PRODUCT = 2 * ROWS * WIDTH**2
"""The FLOPs of one linear layer."""


class Call(nn.Module):
    def __init__(self, function, layers=1):
        super().__init__()
        self.function = function
        self.layers = nn.ModuleList(nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(layers))

    def forward(self, x):
        return self.function(*self.layers, x)


def run(function, layers=1, **flags):
    return model(Call(function, layers), torch.randn(ROWS, WIDTH), **flags)


def test_a_patched_forward_trains_the_modules_own_weights_and_leaves_no_trace():
    module = nn.Linear(WIDTH, WIDTH, bias=False)
    plain, module.lock, module.seen = module.forward, threading.Lock(), []
    module.forward = lambda x: module.seen.append(x) or plain(x)
    summary = model(module, torch.randn(ROWS, WIDTH), train=True).summary
    assert (summary["flops"], summary["optimizer_bytes"]) == (2 * PRODUCT, 8 * WIDTH**2 + 512)
    assert (module.seen, module.weight.grad, module._forward_hooks) == ([], None, {})


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "layer", [lambda: nn.utils.weight_norm(nn.Linear(WIDTH, WIDTH)), lambda: nn.LazyLinear(WIDTH)]
)
def test_weights_that_are_made_on_the_way(layer):
    report = model(lambda: (layer(), torch.randn(ROWS, WIDTH)), train=True)
    assert report.summary["flops"] == 2 * PRODUCT


def test_tensors_inside_an_input_are_on_the_gpu():
    @dataclass
    class Batch:
        x: torch.Tensor

    module = Call(lambda layer, batch: layer(batch.x @ batch.x))
    assert model(module, (Batch(torch.randn(WIDTH, WIDTH)),)).summary["flops"] == 4 * WIDTH**3


def logits_and_loss(body, head, x):
    y = body(x)
    return y, head(y).square().mean()


@pytest.mark.parametrize(
    ("function", "products"),
    [
        (logits_and_loss, 5),
        (lambda one, other, x: {"class_loss": one(x).mean(), "box_loss": other(x).mean()}, 4),
        (lambda one, other, x: (one(x), other(x).mean()), 4),
        (lambda shared, _, x: [shared(x), shared(x.flip(0))], 4),
        (lambda one, other, x: torch.distributions.Normal(one(x), other(x).exp(), False), 4),
    ],
)
def test_every_output_that_feeds_no_other_is_trained(function, products):
    assert run(function, 2, train=True).summary["flops"] == products * PRODUCT


def types_of_products(report):
    return [row["dtype"] for row in report.rows if row["op"] == "matmul"]


@pytest.mark.parametrize(("cast_inputs", "expected"), [(None, "bf16"), (torch.float32, "fp32")])
def test_a_custom_function_follows_autocast_both_ways(cast_inputs, expected):
    class Product(torch.autograd.Function):
        @staticmethod
        @torch.amp.custom_fwd(device_type="cuda", cast_inputs=cast_inputs)
        def forward(ctx, x, w):
            ctx.save_for_backward(x)
            return x @ w.T

        @staticmethod
        @torch.amp.custom_bwd(device_type="cuda")
        def backward(ctx, gradient):
            return None, gradient.float().T @ ctx.saved_tensors[0]

    report = run(
        lambda layer, x: Product.apply(x.bfloat16(), layer.weight),
        **{"train": True, "autocast": "bf16", "by": "shape"},
    )
    assert types_of_products(report) == [expected] * 2


def test_autocast_promotes_mixed_operands():
    report = run(lambda layer, x: torch.tensordot(layer(x), x), autocast="bf16", by="shape")
    assert sorted(types_of_products(report)) == ["bf16", "fp32"]


def test_mixed_operands_fail_without_autocast_as_on_a_gpu():
    with pytest.raises(perfcalc.InputError, match=r"linear got both torch\.bfloat16 and"):
        model(nn.Linear(WIDTH, WIDTH).bfloat16(), torch.randn(ROWS, WIDTH))


def checked(layer, x):
    y = layer(x)
    assert y.abs().max() < 1e4
    assert torch.allclose(y, y) and torch.equal(y, y)
    if y.isnan().any():
        raise ValueError
    return layer(torch.distributions.Normal(y, 1).rsample())


def test_checks_on_unknown_values_pass():
    assert run(checked).summary["flops"] == 2 * PRODUCT


@pytest.mark.parametrize("before", [checked, lambda layer, x: x + layer(x).sum().item()])
def test_a_mistake_after_a_guess_is_not_blamed_on_it(before):
    def mistaken(layer, x):
        return before(layer, x).sin().cos().exp().log().view(7)

    with pytest.raises(perfcalc.InputError, match="invalid for input of size"):
        run(mistaken)


def by_index(router, *rest):
    *experts, x = rest
    picks, y = router(x)[:, :4].topk(2).indices, torch.zeros_like(x)
    for number, expert in enumerate(experts):
        rows, _ = torch.where(picks == number)
        y.index_add_(0, rows, expert(x[rows]))
    return y


def by_mask(router, *rest):
    *experts, x = rest
    picks, y = router(x)[:, :4].argmax(-1), torch.zeros_like(x)
    for number, expert in enumerate(experts):
        if (mask := picks == number).any():
            y[mask] = expert(x[mask])
    return y


@pytest.mark.parametrize(("function", "per_token"), [(by_index, 2), (by_mask, 1)])
def test_experts_in_a_loop_share_the_tokens_evenly(function, per_token):
    report = run(function, 5, train=True)
    assert report.summary["flops"] == (1 + 2 * per_token) * PRODUCT
    assert "spread evenly" in report.warnings[0]


def test_a_random_mask_gets_a_typical_draw():
    report = run(lambda layer, x: layer(x[torch.rand(ROWS, device=x.device) < 2]))
    assert report.summary["flops"] == PRODUCT
    assert "random numbers" in report.warnings[0]


def test_inference_mode_is_counted_as_no_grad_is():
    def attend(layer, x):
        return (layer(x) @ x.T).T.reshape(-1).softmax(-1)

    assert run(torch.inference_mode()(attend)).summary == run(attend).summary


def test_a_function_that_is_kept_from_the_compiler_stays_eager():
    def chain(x):
        return x.sin().cos().exp()

    ops = [run(f, 0, compile=True).summary["ops"] for f in (chain, torch.compiler.disable(chain))]
    assert ops == [1, 3]


def test_marks_do_nothing_and_synchronize_makes_the_host_wait():
    def timed(layer, x):
        with torch.cuda.nvtx.range("layer"):
            y = layer(x)
        torch.cuda.synchronize()
        return layer(y)

    assert "with 1 wait for" in "".join(run(timed).explanation)


def test_a_large_copy_to_the_host_is_not_priced_as_a_kernel():
    report = run(lambda x: x.repeat(64, 1).cpu(), 0)
    assert "leaves out copy to or from the host" in report.warnings[0]


def test_a_tensor_left_on_the_cpu_is_named():
    report = run(lambda layer, x: layer(x) + torch.zeros(WIDTH).to("cpu"))
    assert 'set its device to "cuda"' in report.warnings[0]


def test_grouped_products_run_in_fp32():
    def experts(layer, x):
        offsets = torch.tensor([8, ROWS], dtype=torch.int32, device=x.device)
        return torch._grouped_mm(x, layer.weight.view(2, -1, WIDTH).mT, offsets)

    assert run(experts, train=True).summary["flops"] == PRODUCT


def ctc(layer, x):
    targets = torch.ones(4, 3, dtype=torch.long, device=x.device)
    return functional.ctc_loss(layer(x).view(8, 4, -1), targets, [8] * 4, [3] * 4)


def flex(layer, x):
    mask = create_block_mask(lambda b, h, i, j: i >= j, None, None, ROWS, ROWS, device=x.device)
    return flex_attention(*[layer(x)[None, None]] * 3, block_mask=mask)


@pytest.mark.parametrize(("function", "name"), [(ctc, "ctc_loss"), (flex, "flex_attention")])
def test_an_op_with_no_meta_kernel_is_left_out_of_a_step_that_still_runs(function, name):
    report = run(function, train=True, compile=True)
    assert report.summary["flops"] == 2 * PRODUCT
    assert f"{name} (1 call) and {name}_backward (1 call)" in report.warnings[0]


@pytest.mark.parametrize("function", [flex, lambda layer, x: x.to_sparse() @ layer.weight])
def test_what_a_dry_run_cannot_follow_is_our_limit(function):
    with pytest.raises(perfcalc.InputError, match="its own limit"):
        run(function)


@pytest.mark.parametrize(
    ("dtype", "head_dim", "keys", "expected"),
    [
        (torch.bfloat16, 36, 1, "head_dim=40"),  # flash attention pads its heads
        (torch.float32, 36, 1, "head_dim=36"),
        (torch.float32, 34, 1, None),
        (torch.bfloat16, 64, 3, None),  # no fused kernel broadcasts a batch
    ],
)
def test_attention_is_fused_where_torch_fuses_it(dtype, head_dim, keys, expected):
    inputs = [[torch.empty(n, 2, 16, head_dim, dtype=dtype) for n in (1, keys, keys)]]
    module = Call(lambda x: functional.scaled_dot_product_attention(*x), 0)
    rows = model(module, inputs, by="shape").rows
    fused = [row["shape"].split()[-1] for row in rows if row["op"] == "attention"]
    assert fused == [expected] * bool(expected)


def test_a_random_mask_among_the_inputs_picks_its_rows():
    def build():
        return Call(lambda layer, x: layer(x[0][x[1]])), [
            (torch.randn(ROWS, WIDTH), torch.rand(ROWS) < 2)
        ]

    assert model(build).summary["flops"] == PRODUCT


@pytest.mark.parametrize("end_token", [1, 2])
def test_a_decoder_that_reads_its_tokens_never_meets_its_end_token(end_token):
    def decode(layer, x):
        for _ in range(4):
            if layer(x)[-1].argmax().item() == end_token:
                break

    assert run(decode).summary["flops"] == 4 * PRODUCT


def test_code_that_asks_for_is_cuda_is_named():
    assert "asks for is_cuda" in run(lambda layer, x: x if x.is_cuda else layer(x)).warnings[0]


def test_a_packed_sequence_as_an_input():
    packed = nn.utils.rnn.pack_sequence([torch.ones(3, 8), torch.ones(1, 8)])
    assert model(nn.RNN(8, 8), (packed,)).summary["flops"] == 4 * 2 * 2 * 8 * 8


@pytest.mark.parametrize(("kind", "gates"), [(nn.LSTM, 4), (nn.GRU, 3), (nn.RNN, 1)])
def test_a_recurrent_layer_is_one_call_with_two_kernels_for_each_time_step(kind, gates):
    layers = kind(8, 16, 2, batch_first=True, dropout=0.1, bidirectional=True)
    short, long = (model(layers, torch.ones(3, n, 8), train=True).summary for n in (5, 6))
    assert long["flops"] == 3 * 2 * (3 * 6) * 2 * gates * 16 * (8 + 16 + 32 + 16)
    assert long["ops"] - short["ops"] == 2 * 4 * 2
    assert long["host_s"] - short["host_s"] == pytest.approx(16e-6 * host_cost().launch_us)
    assert long["optimizer_bytes"] >= 8 * long["parameters"]


@pytest.mark.parametrize("zero", [2, 3])
def test_a_sharded_table_and_its_gradient_are_whole_while_they_are_used(zero):
    def build():
        module = Call(lambda *parts: parts[-2](parts[-1]), 16)
        module.layers = nn.ModuleList([*module.layers, nn.Embedding(2**26, WIDTH)])
        return module, torch.zeros(ROWS).long()

    table_bytes = 4 * 2**26 * WIDTH
    peak = model(build, train=True, gpus=8, zero=zero).summary["peak_memory_bytes"]
    assert peak == pytest.approx((1 + 1 + 2 / 8) * table_bytes, rel=0.01)


def test_generated_kernels_have_a_kind():
    rows = run(lambda layer, x: layer(x + 1).sum(-1), compile=True, by="kind").rows
    assert {row["kind"] for row in rows} == {"elementwise", "matmul", "reduction"}


def test_distances_are_a_matmul_and_an_empty_product_is_no_kernel():
    summary = run(
        lambda layer, x: (torch.cdist(x, x), functional.linear(x[:0], layer.weight, x[0]))
    ).summary
    assert summary["flops"] == 2 * ROWS * ROWS * (WIDTH + 2)
    assert summary["estimate_s"] > 0


def test_a_given_mask_on_random_activations_is_no_guess():
    def build():
        inputs = torch.randn(ROWS, WIDTH), torch.arange(ROWS) < 8
        return Call(lambda layer, x: layer(x[0][x[1]])), [inputs]

    assert model(build).warnings == []


def test_adafactor_shards_its_reductions():
    conv = partial(model, nn.Conv2d(64, 64, 3), torch.ones(1, 64, 8, 8), train=True, by="phase")
    rows = conv(optimizer="adafactor", gpus="1,8", zero=1).rows
    whole, part = (row["total_bytes"] for row in rows if row["phase"] == "optimizer")
    assert part == pytest.approx(whole / 8, rel=0.05)


def test_a_module_that_its_function_moves_to_the_cpu_is_no_different():
    def build(function, device):
        return Call(function).to(device), torch.randn(ROWS, WIDTH).to(device)

    cpu, gpu = (model(partial(build, nn.Linear.forward, x)).summary for x in ("cpu", "cuda"))
    assert cpu == gpu
    with pytest.raises(perfcalc.InputError, match="a shape here"):
        model(partial(build, lambda layer, x: x[layer(x) > 0], "cpu"))


class Dispatched(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.types = {}

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.types[op.overloadpacket.__name__] = getattr(args[0], "dtype", None)
        return op(*args, **kwargs or {})


@pytest.mark.parametrize(
    ("shape", "dtype", "options"),
    [
        ((ROWS,), torch.long, {}),
        ((ROWS,), torch.long, {"label_smoothing": 0.1, "reduction": "none"}),
        ((ROWS, WIDTH), torch.bfloat16, {}),
    ],
)
def test_a_loss_under_autocast_has_the_types_that_cudas_own_autocast_gives(shape, dtype, options):
    def loss(x):
        targets = torch.empty(shape, dtype=dtype, device=x.device)
        results.append(functional.cross_entropy(x, targets, **options))
        return results[-1]

    results = []
    rows = run(lambda layer, x: loss(layer(x)), autocast="bf16", train=True, by="shape").rows
    torch.set_autocast_enabled("cuda", True)  # `torch.autocast` would ask for a GPU
    try:
        with FakeTensorMode(), Dispatched() as seen:
            loss(torch.empty(ROWS, WIDTH, dtype=torch.bfloat16, device="cuda"))
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen.types["_log_softmax"] == torch.bfloat16
    assert {row["dtype"] for row in rows if row["op"] == "softmax"} == {"bf16"}
    assert len({(x.dtype, x.shape) for x in results}) == 1


def test_the_rest_of_a_function_that_calls_a_recurrent_layer_is_not_compiled():
    class Tagger(nn.Module):
        def __init__(self):
            super().__init__()
            self.cell, self.head = nn.GRU(8, 8), Call(lambda x: x.sigmoid().exp(), 0)

        def forward(self, x):
            x = x.relu().tanh()
            y, _ = self.cell(x)
            return self.head(y.cos().sin())

    graphs = []
    torch.compile(Tagger(), backend=lambda graph, _: graphs.append(graph.code) or graph)(
        torch.ones(3, 2, 8)
    )
    names = [
        row["name"] for row in model(Tagger(), torch.ones(3, 2, 8), compile=True, by="shape").rows
    ]
    for op in ("tanh", "cos", "sigmoid"):
        is_fused = any(op in name for name in names if name.startswith("fused"))
        assert is_fused == any(f".{op}(" in code for code in graphs), op
