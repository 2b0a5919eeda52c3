"""`llm` on a checkpoint's folder, and on a model's name."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import perfcalc

LLAMA = {"model_type": "llama", "hidden_size": 512, "intermediate_size": 1024, "vocab_size": 1000}
LLAMA |= {"num_hidden_layers": 4, "num_attention_heads": 8, "num_key_value_heads": 2}
IN_LAYERS, REST = 4 * 512 * (1280 + 3 * 1024), 2 * 1000 * 512 + 9 * 512


@pytest.fixture
def folder(tmp_path):
    def write(config=LLAMA, **files):
        for name, values in {"config": config, **files}.items():
            (tmp_path / f"{name}.json").write_text(json.dumps(values))
        return tmp_path

    return write


def test_hf_quant_config_sets_weights_cache_and_arithmetic(folder):
    scheme = {"quant_algo": "FP8", "kv_cache_quant_algo": "FP8", "exclude_modules": ["lm_head"]}
    path = folder(hf_quant_config={"quantization": scheme})
    hopper, ampere = perfcalc.llm(path, chip="h100,a100").rows
    assert hopper["weight_bytes"] == pytest.approx(IN_LAYERS + 2 * REST, rel=1e-4)
    assert (hopper["dtype"], ampere["dtype"], hopper["kv_dtype"]) == ("fp8", "bf16", "fp8")
    (told,) = perfcalc.llm(path, chip="h100", dtype="bf16", kv_dtype="bf16").rows
    assert (told["dtype"], told["kv_bytes"]) == ("bf16", 2 * hopper["kv_bytes"])


def test_each_layer_has_its_own_format(folder):
    listed = {
        f"model.layers.0.mlp.{x}_proj": {"quant_algo": "NVFP4"} for x in ("gate", "up", "down")
    }
    listed["lm_head"] = {"quant_algo": "FP8"}
    scheme = {"quant_algo": "MIXED_PRECISION", "quantized_layers": listed}
    summary = perfcalc.llm(folder(hf_quant_config={"quantization": scheme}), chip="b200").summary
    saved = 3 * 512 * 1024 * (2 - 4.5 / 8) + 1000 * 512
    assert summary["weight_bytes"] == pytest.approx(2 * (IN_LAYERS + REST) - saved, abs=20)
    assert (summary["weight_dtype"], summary["dtype"]) == ("nvfp4", "fp4")


def test_weights_alone_in_4_bits_compute_in_16(folder):
    path = folder(LLAMA | {"quantization_config": {"quant_method": "awq"}})
    rows = perfcalc.llm(path, chip="b200", by="op")
    assert rows.summary["dtype"] == "bf16"
    assert {row["op"] for row in rows.rows if row["name"] == "down"} == {"quantized_linear"}


@pytest.mark.parametrize(("bytes_a_weight", "is_doubted"), [(2, False), (1, True)])
def test_the_bytes_are_checked_against_safetensors_headers(folder, bytes_a_weight, is_doubted):
    size = bytes_a_weight * (IN_LAYERS + REST)
    names = ("model.layers.0.all", "model.visual.all", "model.layers.4.extra")
    header = json.dumps({name: {"data_offsets": [5, 5 + size]} for name in names}).encode()
    (folder() / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header)
    report = perfcalc.llm(folder(), chip="h100")
    assert report.summary["checkpoint_bytes"] == size
    assert any("files hold" in text for text in report.warnings) == is_doubted


def test_an_index_alone_will_do_and_a_damaged_one_is_named(folder):
    index = {"metadata": {"total_size": 1234}, "weight_map": {"lm_head.weight": "a.safetensors"}}
    path = folder(**{"model.safetensors.index": index})
    assert perfcalc.llm(path, chip="h100").summary["checkpoint_bytes"] == 1234
    (path / "a.safetensors").write_text("version https://git-lfs.github.com/spec/v1")
    assert "a.safetensors cannot be read" in " ".join(perfcalc.llm(path, chip="h100").warnings)


@pytest.mark.parametrize(
    ("skipped", "experts"),
    [
        (["model.layers.1.mlp.experts.0"], 1),
        ([f"model.layers.2.mlp.experts.{index}" for index in range(1, 12)], 11),
        ([r"re:.*\.experts\.(1|10)\..*"], 2 * 4),
        ([r"re:.*layers\.3\.mlp\.experts\.\d+\..*"], 12),
        (["model.layers.0.mlp.experts.1*"], 3),
    ],
)
def test_experts_are_skipped_one_by_one(folder, skipped, experts):
    def size(names):
        sparse = {"model_type": "qwen3_moe", "num_experts": 12, "moe_intermediate_size": 256}
        scheme = {"quant_method": "fp8", "ignored_layers": names}
        path = folder(LLAMA | sparse | {"quantization_config": scheme})
        return perfcalc.llm(path, chip="h100").summary["weight_bytes"]

    assert size(skipped) - size([]) == pytest.approx(experts * 3 * 256 * 512, rel=1e-4)


def test_a_quantized_head_and_a_group_size_are_followed(folder):
    def size(config=LLAMA, **files):
        return perfcalc.llm(folder(config, **files), chip="h100").summary["weight_bytes"]

    plain, narrow = (
        size(LLAMA | {"quantization_config": {"quant_method": "gptq", "lm_head": flag}})
        for flag in (False, True)
    )
    assert plain - narrow == pytest.approx(1000 * 512 * 1.5, rel=0.02)
    wide, fine = (
        size(hf_quant_config={"quant_algo": "W4A16_AWQ", "group_size": n}) for n in (128, 32)
    )
    assert fine - wide == pytest.approx(IN_LAYERS * 2.5 * (1 / 32 - 1 / 128))


def test_shards_need_no_index_once_all_are_there(folder):
    for number, expected in ((1, None), (2, 14)):
        header = json.dumps({f"x{number}": {"data_offsets": [0, 7]}}).encode()
        shard = folder() / f"model-0000{number}-of-00002.safetensors"
        shard.write_bytes(len(header).to_bytes(8, "little") + header)
        assert perfcalc.llm(folder(), chip="h100").summary["checkpoint_bytes"] == expected


def test_the_architecture_names_the_family(folder):
    path = folder(LLAMA | {"model_type": "own", "architectures": ["MistralForCausalLM"]})
    assert perfcalc.llm(path, chip="h100").summary["family"] == "mistral"


@pytest.mark.parametrize(
    ("scheme", "bytes_a_weight", "wide"),
    [
        ({"quant_method": "mxfp8"}, 1 + 1 / 32, 0),
        ({"quant_method": "nvfp4"}, 1 / 2 + 1 / 16, 0),
        ({"quant_method": "awq", "w_bit": 8, "q_group_size": 64}, 1 + 3 / 64, 0),
        ({"quant_method": "fp8", "modules_to_not_convert": [".*mlp.*"]}, 1, 12 * 512 * 1024),
        ({"quant_method": "fp8", "modules_to_not_convert": [".*(up|down)_proj"]}, 1, 8 * 2**19),
        ({"quant_method": "fp8", "modules_to_not_convert": [r".*mlp\.gate"]}, 1, 0),
        ({"quant_method": "fp8", "modules_to_not_convert": ["*.down_proj"]}, 1, 4 * 2**19),
        (
            {"quant_method": "fp8", "modules_to_not_convert": [r"model.layers.[01].mlp"]},
            1,
            6 * 2**19,
        ),
        ({"load_in_4bit": True}, 1 / 2 + 4 / 64, 0),
        ({"load_in_4bit": True, "llm_int8_skip_modules": ["lm_head"]}, 1 / 2 + 4 / 64, 0),
        ({"load_in_4bit": True, "llm_int8_skip_modules": []}, 1 / 2 + 4 / 64, -1000 * 512),
    ],
)
def test_a_scheme_is_read_as_transformers_reads_it(folder, scheme, bytes_a_weight, wide):
    summary = perfcalc.llm(folder(LLAMA | {"quantization_config": scheme}), chip="b200").summary
    expected = (IN_LAYERS - wide) * bytes_a_weight + 2 * (REST + wide)
    assert summary["weight_bytes"] == pytest.approx(expected, abs=100)


def test_a_group_with_no_weights_changes_none(folder):
    weights = {"num_bits": 8, "type": "float", "strategy": "tensor"}
    groups = {"a": {"targets": ["LlamaAttention"], "weights": None}, "b": {"weights": weights}}
    scheme = {"quant_method": "compressed-tensors", "config_groups": groups}
    summary = perfcalc.llm(folder(LLAMA | {"quantization_config": scheme}), chip="h100").summary
    assert summary["weight_bytes"] == pytest.approx(IN_LAYERS + 2 * REST, abs=100)


def test_bitsandbytes_leaves_experts_wide_and_says_so(folder):
    sparse = LLAMA | {"model_type": "qwen3_moe", "num_experts": 12, "moe_intermediate_size": 256}
    wide = perfcalc.llm(folder(sparse), chip="h100").summary["weight_bytes"]
    flagged = perfcalc.llm(folder(sparse), chip="h100", weight_dtype="nf4")
    stored = perfcalc.llm(
        folder(sparse | {"quantization_config": {"load_in_4bit": True}}), chip="h100"
    )
    for report in (flagged, stored):
        assert wide - report.summary["weight_bytes"] == 4 * 512 * 1280 * (2 - 1 / 2 - 4 / 64)
        assert any("experts stay in 16 bits" in text for text in report.warnings)


@pytest.fixture
def hub(cli, tmp_path, monkeypatch):
    """Runs `llm` against a stand-in for the Hub, on this machine."""
    constants = pytest.importorskip("huggingface_hub.constants")
    asked, files = [], {"config.json": LLAMA, "hf_quant_config.json": {"quant_algo": "FP8"}}
    faults = {"gated": (403, "GatedRepo"), "absent": (404, "RepoNotFound"), "no": (403, "")}
    faults |= {"v9": (404, "RevisionNotFound")}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            *words, name = self.path.split("/")
            status, code = next((faults[x] for x in words if x in faults), (200, ""))
            if name != "config.json" and "v2" not in words:
                status, code = 404, "EntryNotFound"
            body, commit = json.dumps(files[name]).encode(), "ab"["v2" in words] * 40
            self.send_response(status)
            headers = {"X-Error-Code": code, "X-Repo-Commit": commit, "ETag": f'"{len(body)}"'}
            for key, value in (headers | {"Content-Length": str(len(body))}).items():
                self.send_header(key, value)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    def run(name, is_offline=False):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", is_offline)
        return cli(f"llm {name} --chip h100 --json")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        settings = {"ENDPOINT": address, "HUGGINGFACE_CO_URL_TEMPLATE": template}
        settings |= {"HF_HUB_CACHE": str(tmp_path / "hf"), "HF_HOME": str(tmp_path / "home")}
        settings |= {"HF_HUB_DISABLE_TELEMETRY": True, "HF_HUB_DISABLE_IMPLICIT_TOKEN": True}
        for key, value in settings.items():
            monkeypatch.setattr(constants, key, value)
        for key in [key for key in os.environ if key.lower().endswith("_proxy")]:
            monkeypatch.delenv(key)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield run, asked
        server.shutdown()


def test_a_name_fetches_only_the_configs_and_then_works_offline(hub):
    run, asked = hub
    assert "not in the cache" in run("owner/tiny", is_offline=True).err
    for is_offline in (False, True):
        summary = run("owner/tiny", is_offline).report["summary"]
        assert (summary["model"], summary["parameters"]) == ("tiny", IN_LAYERS + REST)
    assert set(asked) == {f"/owner/tiny/resolve/main/{x}config.json" for x in ("", "hf_quant_")}


def test_a_name_needs_no_owner_and_may_have_a_revision(hub):
    run, _ = hub
    assert run("tiny").report["summary"]["weight_dtype"] == "bf16"
    assert run("owner/tiny@v2").report["summary"]["weight_dtype"] == "fp8-tensor"
    assert "no such branch" in run("owner/tiny@v9").err


def test_a_gated_or_missing_model_is_said_to_be_and_a_path_wins(hub, tmp_path):
    run, asked = hub
    gated, absent = run("owner/gated"), run("owner/absent")
    assert (gated.status, absent.status) == (3, 2)
    assert "accept its terms" in gated.err and "nor such a model" in absent.err
    assert "answered 403" in run("owner/no").err
    (tmp_path / "owner/local").mkdir(parents=True)
    (tmp_path / "owner/local/config.json").write_text(json.dumps(LLAMA))
    assert run("owner/local").status == 0 and not any("local" in path for path in asked)
