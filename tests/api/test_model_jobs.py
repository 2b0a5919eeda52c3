"""`model` on jobs as they are really run: on the clock, on several cards, and from transformers."""

import json
import time
from functools import partial

import pytest
import torch
from pytest import approx
from torch import nn
from torch.nn import functional

import perfcalc
from perfcalc.models.step.replay import played_s
from perfcalc.workloads.readers.module import dry_run, recorder, values, watchdog
from perfcalc.workloads.readers.module.step import Mode

MIB = 2**20
HELD = ("weight_bytes_per_chip", "gradient_bytes", "optimizer_bytes", "activation_bytes")
LLAMA = {"model_type": "llama", "hidden_size": 256, "intermediate_size": 512, "vocab_size": 1000}
LLAMA |= {"num_hidden_layers": 1, "num_attention_heads": 4, "tie_word_embeddings": False}
model = partial(perfcalc.model, chip="h100")
empty = partial(torch.empty, device="meta")


class Call(nn.Module):
    def __init__(self, function, *parts):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)

    def forward(self, *inputs):
        return self.function(*self.parts, *inputs)


def mlp(batch=512):
    layers = (nn.Linear(2048, 2048, bias=False) for _ in range(4))
    return nn.Sequential(*layers), torch.empty(batch, 2048)


@pytest.fixture
def hf():
    return pytest.importorskip("transformers")


def test_the_queue_by_hand():
    # The GPU starts 4 µs after a launch. The host runs ahead, unless it waits for a value.
    assert played_s([(10, 100, None, 0)] * 3) == approx((10 + 4 + 300) * 1e-6)
    assert played_s([(100, 10, None, 0)] * 3) == approx((300 + 4 + 10) * 1e-6)
    assert played_s([(10, 100, turn, 0) for turn in range(3)]) == approx(3 * 114e-6)


def test_the_clock_follows_the_slower_side_and_a_graph_takes_the_host_away():
    small, large = model(mlp, "batch=1,65536").rows
    assert small["host_s"] < small["step_s"] < small["host_s"] + small["estimate_s"]
    assert large["step_s"] == approx(large["estimate_s"], rel=0.01)
    graphed = model(mlp, "batch=1", cuda_graph=True).summary
    assert graphed["step_s"] == approx(small["estimate_s"] + (4 + 4) * 1e-6)


def test_reading_a_value_stops_the_host_from_running_ahead():
    def loop(is_logged, x):
        for _ in range(20):
            total = x.sum()
            is_logged and bool(total > 0)

    free, logged = (model(Call(partial(loop, on)), empty(2**26)).summary for on in (False, True))
    assert free["step_s"] < 1.05 * free["estimate_s"]
    assert logged["step_s"] > logged["estimate_s"] + 20 * 20e-6
    graphed = model(Call(partial(loop, True)), empty(8), cuda_graph=True)
    assert "cannot capture" in graphed.warnings[-1]


@pytest.mark.parametrize(
    ("optimizer", "state_bytes"),
    [("adamw", 128 * MIB), ("momentum", 64 * MIB), ("sgd", 0), ("adafactor", 4 * 2 * 2048 * 4)],
)
def test_memory_is_split_by_what_holds_it(optimizer, state_bytes):
    row = model(mlp, train=True, optimizer=optimizer).summary
    assert [row[key] for key in HELD[:3]] == approx([64 * MIB, 64 * MIB, state_bytes], abs=2048)
    assert sum(row[key] for key in HELD) == row["peak_memory_bytes"]


def test_modules_hold_their_weights_and_what_they_made():
    module = nn.Sequential(nn.Linear(1024, 4096, bias=False, device="meta"), nn.GELU())
    rows = model(module, empty(2048, 1024), by="module").rows
    held = {row["module"]: row["held_bytes"] for row in rows}
    assert held == {"Sequential.Linear": (16 + 32) * MIB, "Sequential.GELU": 32 * MIB}


def test_a_step_that_does_not_fit_is_told_what_each_change_frees_and_costs():
    def build(batch=2**17):
        def loss(*parts):
            *blocks, head, x, ids = parts
            for block in blocks:
                x = block(x)
            return functional.cross_entropy(head(x), ids)

        blocks = (
            nn.Sequential(nn.Linear(512, 8192), nn.GELU(), nn.Linear(8192, 512)) for _ in "abcd"
        )
        inputs = torch.empty(batch, 512), torch.empty(batch, dtype=torch.long)
        return Call(loss, *blocks, nn.Linear(512, 50000)), inputs

    report = model(build, train=True)
    found = {x["advice"].split()[0]: x for x in report.advice if x["kind"] == "memory"}
    assert found["Keep"]["freed_bytes"] == approx(report.summary["peak_memory_bytes"] / 2, rel=0.01)
    assert found["Keep"]["gain_s"] > found["Fuse"]["gain_s"] > 0 > found["Checkpoint"]["gain_s"]
    assert found["Fuse"]["freed_bytes"] > 2 * 4 * 2**17 * 50000
    assert all("it fits" in found[change]["advice"] for change in ("Keep", "Fuse"))


@pytest.mark.parametrize(("gpus", "zero"), [(8, 0), (8, 1), (64, 2), (64, 3)])
def test_a_llama_is_sharded_as_llm_shards_it(hf, write, gpus, zero):
    path = write("config.json", json.dumps(LLAMA | {"num_hidden_layers": 3}))
    flags = {"chip": "h100", "train": True, "gpus": gpus, "zero": zero}
    ours = perfcalc.model(path, "length=8 dtype=fp32", **flags).summary
    theirs = perfcalc.llm(path, sequence=8, dtype="fp32", **flags).summary
    for key in (*HELD[:3], "communication_s"):
        assert ours[key] == approx(theirs[key], rel=0.005)  # the allocator rounds blocks up


def test_sharding_shows_what_is_sent_and_shrinks_the_update():
    rows = model(mlp, train=True, gpus=8, zero="0,3", by="op").rows
    sent = {(r["zero"], r["op"]): r["calls"] for r in rows if r["op"] not in ("matmul", "adamw")}
    assert (
        sent.items()
        >= {(0, "all_reduce"): 4, (3, "reduce_scatter"): 4, (3, "all_gather"): 8}.items()
    )
    assert [r["total_bytes"] for r in rows if r["op"] == "adamw"] == [7 * 64 * MIB, 7 * 8 * MIB]


def test_a_sweep_of_cards_shows_the_advice_of_its_first_run_only():
    assert model(mlp, train=True, gpus="8,64").render().count("float32_matmul_precision") == 1


def test_a_wrapped_module_is_unwrapped_or_names_the_flags():
    assert "--gpus" in model(nn.DataParallel(nn.Linear(4, 4)), empty(2, 4)).warnings[0]
    with pytest.raises(perfcalc.InputError, match="--gpus and --zero"):
        model(lambda: (nn.parallel.DistributedDataParallel(nn.Linear(4, 4)), empty(2, 4)))


def test_sparse_gradients_update_only_the_rows_that_were_looked_up():
    bags, ids = nn.EmbeddingBag(10**7, 128, sparse=True, device="meta"), empty(512, 30).long()
    row = model(bags, ids, train=True, optimizer="sgd").summary
    assert row["gradient_bytes"] == 512 * 30 * 128 * 4
    assert row["bytes"] < 10 * row["gradient_bytes"]
    with pytest.raises(perfcalc.InputError, match="--optimizer sgd"):
        model(bags, ids, train=True)


@pytest.mark.parametrize(
    ("function", "sizes", "measured_us"),
    [
        (lambda table, ids, _: table[ids], (386319, 198928, 64), 121),
        (lambda table, ids, x: table.index_add_(0, ids, x), (921, 19395, 1600), 244),
        (lambda table, ids, x: table.index_put_((ids,), x, True), (83, 29086, 192), 263),
        (lambda table, ids, x: table.index_put_((ids,), x, True), (8192, 32768, 1024), 116),
    ],
)
def test_gathers_and_scatters_take_about_what_they_did_on_an_h100(function, sizes, measured_us):
    rows, count, width = sizes
    inputs = empty(rows, width).bfloat16(), empty(count).long(), empty(count, width).bfloat16()
    assert model(Call(function), inputs).summary["estimate_s"] * 1e6 == approx(measured_us, rel=0.2)


def test_from_pretrained_needs_no_weights(hf, write):
    folder = write("llama/config.json", json.dumps(LLAMA | {"dtype": "bfloat16"})).parent

    def build(**options):
        return hf.AutoModelForCausalLM.from_pretrained(folder, **options), torch.ones(2, 8).long()

    own, wide = model(lambda: build()), model(lambda: build(dtype=torch.float32, device_map="auto"))
    parameters = 2 * 1000 * 256 + 4 * 256**2 + 3 * 256 * 512 + 3 * 256
    for report, size in ((own, 2), (wide, 4)):
        assert report.summary["parameters"] == parameters
        assert report.summary["weight_bytes_per_chip"] == approx(size * parameters, rel=1e-3)


def test_a_config_of_a_vision_model_gets_images(hf, write):
    config = {"model_type": "vit", "num_hidden_layers": 1, "image_size": 64}
    rows = model(write("config.json", json.dumps(config)), "batch=3", by="shape").rows
    assert any(row["shape"].startswith(f"m={3 * (4 * 4 + 1)} n=3072") for row in rows)


def test_compiled_experts_in_fp32_are_counted_as_in_bf16(hf, write):
    if hf.__version__.startswith("5.17."):
        pytest.skip("its backward pass loops over the experts' offsets, which only data can give")
    config = LLAMA | {"model_type": "mixtral", "num_key_value_heads": 4}
    path = write("config.json", json.dumps(config))
    wide, narrow = model(path, "length=16 dtype=fp32,bf16", train=True, compile=True).rows
    assert wide["flops"] == narrow["flops"]


def test_weights_that_the_inputs_leave_unused_are_named():
    module = Call(lambda used, _, x: used(x), nn.Linear(8, 8), nn.Linear(8, 8))
    assert "50.0% of the trainable weights" in model(module, empty(2, 8), train=True).warnings[0]


@pytest.mark.parametrize("options", [{}, {"do_sample": True}, {"num_beams": 3}])
def test_generate_runs_to_its_last_token(hf, options):
    def answer(llama, ids):
        mask = torch.ones_like(ids)
        return llama.generate(ids, attention_mask=mask, max_new_tokens=4, pad_token_id=0, **options)

    with torch.device("meta"):
        llama = hf.AutoModelForCausalLM.from_config(hf.AutoConfig.for_model(**LLAMA))
    step = Call(answer, llama), (torch.randint(3, 1000, (2, 5)),)
    calls = dry_run(lambda: step, Mode()).calls
    head = (2 * options.get("num_beams", 1), 1000, 256)
    assert sum(getattr(call.op, "gemm", None) == head for call in calls) == 4


def test_a_hand_written_decoder_never_meets_its_end_token():
    def decode(table, ids):
        is_done = torch.zeros_like(ids, dtype=torch.bool)
        for _ in range(7):
            ids = (table(ids) @ table.weight.T).argmax(-1)
            is_done |= ids == 2
            if is_done.all():
                break

    summary = model(Call(decode, nn.Embedding(99, 8)), torch.zeros(2).long()).summary
    assert summary["flops"] == 7 * 2 * 2 * 99 * 8


def test_padding_masks_and_packed_sequences():
    layer = nn.TransformerEncoderLayer(64, 2, 128, batch_first=True)
    inputs = {"src": empty(4, 16, 64), "src_key_padding_mask": torch.zeros(4, 16).bool()}
    flops = 2 * 64 * (4 * 64**2 + 2 * 64 * 128) + 4 * 4 * 16 * 16 * 64
    assert model(nn.TransformerEncoder(layer, 1), inputs).summary["flops"] == flops

    def packed(gru, x, lengths):
        return gru(nn.utils.rnn.pack_padded_sequence(x, lengths.cpu(), enforce_sorted=False))[1]

    summary = model(Call(packed, nn.GRU(8, 16)), (empty(3, 2, 8), torch.tensor([1, 3]))).summary
    assert summary["flops"] == 2 * (1 + 3) * 3 * 16 * (8 + 16)


def waits_for_a_value(x):
    while not x.max() < 0:
        x = x.sin()


def waits_for_a_number(x):
    while x.max().item() > 0:
        x = x.sin()


def runs_ops(x):
    while True:
        x = x.sin()


def runs_none(_):
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize("function", [waits_for_a_value, waits_for_a_number, runs_ops, runs_none])
def test_an_endless_loop_is_stopped_at_its_line(function, monkeypatch):
    monkeypatch.setattr(values, "_MOST_TESTS", 10)
    monkeypatch.setattr(recorder, "MOST_OPS", 100)
    if function is runs_none:
        monkeypatch.setattr(watchdog, "PATIENCE_S", 0.3)
    line = function.__code__.co_firstlineno + 1
    with pytest.raises(perfcalc.InputError, match=f"line {line}: this loop was stopped"):
        model(Call(function), empty(8))


def test_an_error_says_whose_fault_it_is():
    with pytest.raises(perfcalc.InputError, match="its own limit"):
        model(Call(lambda x: x.sin().numpy()), empty(8))
    with pytest.raises(perfcalc.InputError, match=r"line \d+: it failed with RuntimeError"):
        model(Call(lambda x: x @ x), empty(8, 9))


def test_a_step_with_nothing_counted_has_no_time_and_one_with_some_says_so():
    report = model(Call(torch.linalg.inv), empty(64, 64))
    assert (report.summary["estimate_s"], report.summary["step_s"]) == (None, None)
    assert (
        "without its uncounted ops" in model(Call(lambda x: x.inverse() + 1), empty(8, 8)).verdict
    )


def test_a_calibrated_chip_is_never_said_to_have_no_calibration():
    report = model(Call(lambda x: x @ x), empty(4096, 4096, dtype=torch.complex64))
    assert report.summary["flops"] == 8 * 4096**3
    assert "no calibration" not in report.render()


def test_inputs_that_were_made_up_take_the_blame(hf, write):
    config = {"model_type": "audio-spectrogram-transformer", "num_hidden_layers": 1}
    with pytest.raises(perfcalc.InputError, match="perfcalc made up"):
        model(write("config.json", json.dumps(config)))


def test_flash_attention_is_counted_as_torchs_own(hf):
    def build(attention):
        config = hf.AutoConfig.for_model(**LLAMA)
        llama = hf.AutoModel.from_config(config, attn_implementation=attention)
        return llama, torch.ones(1, 8).long()

    flash, own = (model(partial(build, x)) for x in ("flash_attention_2", "sdpa"))
    assert flash.summary["flops"] == own.summary["flops"]
    assert "flash_attention_2" in flash.warnings[0]


def test_layers_that_have_kernels_of_their_own_are_named(hf, write):
    path = write("config.json", json.dumps(LLAMA | {"model_type": "mamba"}))
    assert "plain torch" in "".join(model(path, "length=2").warnings)


def test_advice_is_shown_once_for_several_layouts():
    def build():
        return nn.Linear(4096, 4096), torch.randn(8192, 4096)

    report = perfcalc.model(build, chip="h100", train=True, gpus="1,8", zero="0,3")
    assert report.render("table").count("Call torch.set_float32") == 1
