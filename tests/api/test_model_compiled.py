import csv
from itertools import pairwise
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from torch import nn
from torch.nn import functional
from torch.utils._pytree import tree_leaves
from torch.utils.flop_counter import FlopCounterMode

import perfcalc
from perfcalc.hardware.catalogue import calibration_of
from perfcalc.models.step.costs import Pricer, total_s
from perfcalc.workloads.ops.streams import Fused
from perfcalc.workloads.readers.aten import count_op
from perfcalc.workloads.readers.module import dry_run
from perfcalc.workloads.readers.module.step import Mode
from perfcalc.workloads.readers.module.tensors import described
from perfcalc.workloads.workload import OpCall

STEPS = Path(__file__).parents[2] / "benchmarks/times/h100-whole-steps.csv"
ROWS, WIDTH = 4096, 1024
TENSOR_BYTES = 4 * ROWS * WIDTH


class Call(nn.Module):
    def __init__(self, function, *parts):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)

    def forward(self, *inputs):
        return self.function(*self.parts, *inputs)


def linear(inputs=WIDTH, outputs=WIDTH):
    return nn.Linear(inputs, outputs, bias=False, device="meta")


def compiled(function, *parts, train=False, x=None):
    x = torch.empty(ROWS, WIDTH, device="meta") if x is None else x
    return dry_run(lambda: (Call(function, *parts), (x,)), Mode(train, compile=True))


def passes(step):
    """Returns how many whole tensors each generated kernel reads and writes."""
    return [round(c.bytes / TENSOR_BYTES, 1) for c in step.calls if isinstance(c.op, Fused)]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: (x.sin() * 2 + x).relu(), [2]),
        (lambda x: (x.sin(), x.cos()), [3]),
        (lambda x: functional.layer_norm(x + 1, [WIDTH]).softmax(-1), [2]),
        (lambda x: x - x.mean(0), [1, 2]),  # a column's mean is known only once all is read
        (lambda x: x[:, : WIDTH // 2].exp(), [1]),
        (lambda x: (x.exp(), x.sin())[1], [2]),  # the unused result is never made
        (lambda x: x.clone().add_(1).relu_(), [2]),
    ],
)
def test_a_kernel_moves_only_what_enters_and_leaves_it(function, expected):
    assert passes(compiled(function)) == expected


def test_fusion_follows_the_data_and_not_the_order():
    def swiglu(gate, up, x):
        return functional.silu(gate(x)) * up(x)  # a matmul runs between the two pointwise ops

    assert passes(compiled(swiglu, linear(), linear())) == [3]
    assert passes(compiled(lambda w, x: w(x.sin()) + x.cos(), linear())) == [2, 3]


def test_the_same_cast_is_made_once():
    step = compiled(lambda x: (x.half() @ x.half().T, x.half().T @ x.half()))
    assert passes(step) == [1.5]


def test_a_value_that_the_host_reads_breaks_the_graph():
    def checked(x):
        y = x.sin()
        assert not y[0, 0].isnan()
        return y.cos()

    assert [each for each in passes(compiled(checked)) if each] == [2, 2]


def test_the_backward_pass_works_out_again_what_is_cheap():
    def block(first, second, x):
        return second(first(x).sin().exp().cos().tanh())

    def saved(step):
        end = [call.phase for call in step.calls].index("backward")
        live = (x for x in step.allocations if x.born < end < x.died)
        return sum(x.bytes == TENSOR_BYTES for x in live)

    parts, x = (linear(), linear()), torch.empty(ROWS, WIDTH, device="meta")
    # The input and the output, with three results in eager mode, or the chain's two ends.
    assert saved(dry_run(lambda: (Call(block, *parts), (x,)), Mode(train=True))) == 2 + 3
    assert saved(compiled(block, *parts, train=True)) == 2 + 2


@pytest.mark.parametrize("how", ["flag", "module", "in place", "function"])
def test_every_way_to_compile_is_followed_and_is_not_advised(how):
    def chain(x):
        return x.sin().exp().cos().tanh()

    module = Call(torch.compile(chain) if how == "function" else chain)
    if how == "in place":
        module.compile()
    module = nn.Sequential(torch.compile(module) if how == "module" else module)
    x = torch.empty(ROWS, WIDTH, device="meta")
    report = perfcalc.model(module, x, chip="h100", compile=how == "flag")
    assert (report.summary["compiled"], report.summary["bytes"]) == (True, 2 * TENSOR_BYTES)
    assert "torch.compile" not in report.render()


def test_code_outside_the_compiled_part_stays_eager():
    inner = torch.compile(Call(lambda x: x.sin().cos()))
    module = Call(lambda inner, x: inner(x).exp().tanh(), inner)
    x = torch.empty(ROWS, WIDTH, device="meta", requires_grad=True)
    step = dry_run(lambda: (module, (x,)), Mode(train=True))
    pairs = zip(step.calls, step.dispatches, strict=True)
    assert [call.phase for call, host in pairs if host.is_compiled] == ["forward", "backward"]
    assert {"exp", "tanh", "tanh_backward"} <= {call.op.label for call in step.calls}


def test_convolutions_turn_channels_last_and_odd_matmuls_are_padded():
    conv, pixels = nn.Conv2d(128, 128, 3, device="meta"), torch.empty(8, 128, 32, 32, device="meta")
    main, bias = compiled(lambda conv, x: conv(x).relu(), conv, x=pixels).calls
    assert (main.op.is_channels_first, bias.op.label) == (False, "fused bias+relu")
    x = torch.empty(ROWS, WIDTH, dtype=torch.bfloat16, device="meta")
    head = compiled(lambda w, x: w(x), linear(WIDTH, 50257).bfloat16(), x=x)
    assert head.calls[-1].op.gemm == (ROWS, 50264, WIDTH)


def test_a_gather_fuses_into_the_scatter_that_takes_it():
    def messages(x):
        ids = torch.empty(2, 16 * ROWS, dtype=torch.long, device="meta")
        return torch.zeros_like(x).index_add(0, ids[0], x[ids[1]])

    step = compiled(messages)
    assert passes(step) == [1, 2.1]  # the zeros; then the table, the target and the ids
    assert step.calls[-1].op.elements == 2 * 16 * ROWS * WIDTH  # each fp32 addition counts twice
    # Each row of the table is read 16 times, and each of the target is read and written as often.
    assert step.calls[-1].op.tables == tuple((TENSOR_BYTES, n * TENSOR_BYTES) for n in (16, 32))


def test_a_profiled_kernel_that_overwrites_its_input_reads_and_writes_it():
    x = described(torch.empty(ROWS, WIDTH, device="meta"))
    moved = {
        name: count_op(f"triton_poi_fused_{name}_0", (*[x] * tensors, x.elements))[0].bytes
        for name, tensors in {"relu": 1, "zeros": 1, "gelu": 2, "gelu_backward": 2}.items()
    }
    assert [size // TENSOR_BYTES for size in moved.values()] == [2, 1, 2, 3]


@pytest.mark.parametrize(
    "name", ["vision.dit", "language.llama", "lookups.recommender", "lookups.deep_fm"]
)
@pytest.mark.parametrize("is_compiled", [False, True])
def test_time_and_memory_are_near_those_of_an_h100(name, is_compiled):
    """The constants were fitted to these steps, so this guards the rules and judges nothing."""
    pytest.importorskip("transformers")
    from benchmarks.steps import builder

    rows = csv.DictReader(STEPS.read_text().splitlines())
    (row,) = (
        r for r in rows if (r["model"], r["compile"]) == (f"trained.{name}", f"{is_compiled:d}")
    )
    step = dry_run(builder(f"trained.{name}"), Mode(True, torch.bfloat16, is_compiled))
    costs = Pricer(calibration_of(perfcalc.load_chip("h100"))).costs(step.calls)
    assert total_s(costs) * 1e6 == approx(float(row["kernel_time_us"]), rel=0.08)
    assert step.held_bytes.sum(axis=1).max() == approx(float(row["peak_memory_bytes"]), rel=0.08)


def meta(*shape, dtype=torch.float32):
    return torch.empty(shape, dtype=dtype, device="meta")


def estimate_us(name, *arguments):
    op, dtype = count_op(name, described(arguments))
    pricer = Pricer(calibration_of(perfcalc.load_chip("h100")))
    return 1e6 * total_s(pricer.costs([OpCall(op, dtype, in_step=True)]))


def test_a_profiled_scatter_over_edges_takes_about_what_it_did_on_an_h100():
    ids, nodes = meta(1_200_000, dtype=torch.long), meta(170_000, 256)
    name = "triton_poi_fused_index_index_add_zeros_like_8"
    assert estimate_us(name, ids, ids, nodes, nodes, 1_200_000, 256) == approx(1344, rel=0.25)


def test_a_profiled_kernel_draws_random_numbers_only_if_it_has_seeds():
    x, seeds = meta(ROWS, WIDTH), meta(3, dtype=torch.long)
    kinds = [
        count_op("triton_poi_fused_native_dropout_0", described((*own, x, x, x.numel())))[0].kernel
        for own in ([seeds], [x.bool()])
    ]
    assert kinds == ["compiled_random", "compiled"]


def test_index_add_in_bf16_is_left_to_pytorch_as_inductor_leaves_it():
    from torch._inductor.decomposition import index_add

    for dtype in (torch.float32, torch.bfloat16):
        x, ids = meta(ROWS, WIDTH, dtype=dtype), meta(ROWS, dtype=torch.long)
        last = compiled(lambda x, ids=ids: x.index_add(0, ids, x), x=x).calls[-1]
        assert isinstance(last.op, Fused) == (index_add(x, 0, ids, x) is not NotImplemented)


def test_a_compiled_backward_pass_multiplies_under_the_callers_autocast():
    def wide(layer, x):
        with torch.autocast("cuda", enabled=False):
            return layer(x)

    def types(**mode):
        built = Call(wide, linear()), (meta(ROWS, WIDTH),)
        calls = dry_run(lambda: built, Mode(True, torch.bfloat16, **mode)).calls
        return [call.dtype.name for call in calls if call.op.name == "matmul"]

    assert (types(), types(compile=True)) == (["fp32", "fp32"], ["fp32", "bf16"])


def test_an_odd_matmul_on_padded_rows_takes_about_what_it_did_on_an_h100():
    gradients, x = (meta(16384, n, dtype=torch.bfloat16) for n in (50264, 768))
    assert estimate_us("aten::mm", gradients[:, :50257].T, x) == approx(2429, rel=0.2)
    assert estimate_us("aten::mm", gradients[:, :50257].contiguous().T, x) > 2 * 2429


@pytest.mark.parametrize(
    ("name", "arguments", "measured_us"),
    [
        ("embedding_dense_backward", (meta(1703936, 1), meta(1703936).long(), 2 * 10**6), 2494),
        ("embedding_dense_backward", (meta(1703936, 32), meta(1703936).long(), 2 * 10**6), 2498),
        ("avg_pool2d_backward", (*[meta(96, 64, 56, 56)] * 2, (3, 3), (1, 1)), 566),
        ("upsample_bilinear2d", (meta(28, 224, 64, 64).bfloat16(), (128, 128)), 2603),
        (
            "scatter_add",
            (meta(60000, 128), 0, meta(600000, 1).long().expand(-1, 128), meta(600000, 128)),
            265,
        ),
        ("bmm", (meta(1152, 197, 197), meta(1152, 197, 64)), 198),
    ],
)
def test_ops_of_recommenders_and_image_models_take_about_what_they_did(
    name, arguments, measured_us
):
    assert estimate_us(f"aten::{name}", *arguments) == approx(measured_us, rel=0.25)


@pytest.mark.parametrize("stride", [(2, 16, 16), (1, 16, 16), (2, 8, 16)])
def test_a_video_convolution_has_torchs_flops_and_is_2d_if_its_windows_tile_the_depth(stride):
    conv, clips = nn.Conv3d(3, 64, (2, 16, 16), stride, device="meta"), meta(2, 3, 8, 64, 64)
    with FlopCounterMode(display=False) as counter:
        conv(clips)
    call, _ = (step := dry_run(lambda: (conv, (clips,)), Mode())).calls
    assert call.op.flops == counter.get_total_flops()
    assert (call.op.name == "conv2d") == (stride == (2, 16, 16)) == (not step.warnings)


def only_call(function, *inputs, **mode):
    calls = dry_run(lambda: (Call(function), inputs), Mode(**mode)).calls
    return max(calls, key=lambda call: call.bytes)


@given(*(st.integers(1, high) for high in (9, 4, 2)), st.booleans(), st.integers(18, 30))
def test_a_pool_writes_as_many_outputs_as_torch_gives(taps, stride, dilation, is_ceiled, side):
    x = torch.ones(2, 3, side, side + 1)
    for name, rest in (("avg_pool2d", ()), ("max_pool2d_with_indices", ((dilation,),))):
        arguments = (x, (taps,), (stride,), (0,), *rest, is_ceiled)
        results = tree_leaves(getattr(torch.ops.aten, name)(*arguments))
        op, _ = count_op(f"aten::{name}", described(arguments))
        assert op.bytes == x.nbytes + sum(each.nbytes for each in results)


def test_shrinking_an_image_further_takes_no_longer():
    x = meta(32, 256, 112, 112)
    times_us = [estimate_us("aten::upsample_bilinear2d", x, (n, n)) for n in (7, 28, 56, 224)]
    # A thread walks through all the planes, so small sizes take the same time.
    assert all(less < 1.01 * more for less, more in pairwise(times_us))


def test_ids_and_broadcast_weights_are_no_tables():
    def lookup(table, ids, weights):
        return functional.embedding(ids, table) * weights

    inputs = meta(1000, 64), meta(4096, 200).long(), meta(4096 * 200, 1).view(4096, 200, 1)
    (size_bytes, _), *others = only_call(lookup, *inputs, compile=True).op.tables
    assert (size_bytes, others) == (4 * 1000 * 64, [])


def test_a_scatter_of_single_values_costs_the_same_along_any_axis():
    def scatter(target, ids, values):
        return target.scatter_add(-1, ids, values)

    flat, batched = (
        only_call(scatter, meta(*n, 10**5), meta(*n, 2**22).long(), meta(*n, 2**22), compile=True)
        for n in ((), (1,))
    )
    assert flat.op.elements == batched.op.elements == 16 * 2**22


def test_a_traced_module_runs():
    traced = torch.fx.symbolic_trace(nn.Sequential(linear(), nn.ReLU()))
    assert len(dry_run(lambda: (traced, (meta(ROWS, WIDTH),)), Mode(compile=True)).calls) == 2


def test_a_loss_under_autocast_takes_its_defaults_and_refuses_what_torch_refuses():
    x, mode = meta(8, 8).bfloat16(), {"autocast": torch.bfloat16}
    assert only_call(torch._C._nn.cross_entropy_loss, x, meta(8).long(), **mode)
    with pytest.raises(perfcalc.InputError, match="it failed with"):
        only_call(functional.cross_entropy, x, meta(8), **mode)
