"""Reading profiles: what is counted, other profilers' formats, and damaged files."""

import json
import sqlite3

import pytest
from pytest import approx

import perfcalc
from perfcalc.workloads.kinds import kind_of_name, readable_name
from perfcalc.workloads.readers.trace import json_file
from perfcalc.workloads.sources import source_of
from tests.traces import Profile

FP8, INT, IDS = "c10::Float8_e4m3fn", "int", "long int"
FLASH, Q = "aten::_flash_attention_forward", [2, 64, 4, 32]


@pytest.fixture
def trace(write):
    return lambda profile, **options: perfcalc.trace(write("t.json", profile.text), **options)


def scores(q_len, kv_len, sees):
    return sum(sees(query, key) for query in range(q_len) for key in range(kv_len))


def flash(*tensors, longest=64, causal=False, left=None, right=None):
    return FLASH, *tensors, longest, longest, 0.0, causal, False, None, left, right


def cudnn(q, k, v):
    return "aten::_cudnn_attention_forward", q, k, v, None, None, None, 0, 0, True, 0.0, True


@pytest.mark.parametrize(
    ("op", "flops"),
    [
        (("aten::_scaled_mm_v2", ([64, 128], FP8), ([128, 32], FP8)), 2 * 64 * 128 * 32),
        (("aten::_scaled_grouped_mm_v2", ([64, 128], FP8), ([4, 128, 32], FP8)), 2 * 64 * 128 * 32),
        (
            ("aten::_weight_int4pack_mm", [3, 256], ([8, 2, 32, 4], INT), 128, [2, 64, 2]),
            2 * 3 * 256 * 64,
        ),
        (
            ("aten::_weight_int8pack_mm", [3, 256], ([64, 256], "signed char"), [64]),
            2 * 3 * 256 * 64,
        ),
        (("aten::mm", *[([8, 8], "c10::complex<float>")] * 2), 8 * 8**3),
        (
            (
                "aten::cudnn_convolution_relu",
                [2, 8, 9, 9],
                [4, 8, 3, 3],
                [4],
                "[1, 1]",
                "[0, 0]",
                "[1, 1]",
                1,
            ),
            2 * 2 * 49 * 4 * 72,
        ),
        (("triton_tem_fused_addmm_relu_0", [48], [16, 32], [48, 32], [16, 48]), 2 * 16 * 32 * 48),
        (("triton_tem_fused_flex_attention_0", Q, Q, Q, Q), None),
        (
            flash(Q, Q, Q, None, None, causal=True, left=9, right=0),
            8 * 128 * scores(64, 64, lambda q, k: 0 <= q - k <= 9),
        ),
        (flash(Q, Q, Q, None, None, left=9, right=9), None),
        (flash(*[[128, 4, 32]] * 3, ([3], INT), ([3], INT)), 8 * 128 * 64 * 64),
        (flash(*[[100, 4, 32]] * 3, ([3], INT), ([3], INT)), None),  # lengths that are data
        (
            cudnn([1, 2, 16, 32], *[[1, 2, 40, 32]] * 2),
            2 * 128 * scores(16, 40, lambda q, k: k <= q),
        ),
        (
            cudnn([1, 2, 40, 32], *[[1, 2, 16, 32]] * 2),
            2 * 128 * scores(40, 16, lambda q, k: k <= q),
        ),
        (cudnn(*[[1, 1, 16, 192]] * 2, [1, 1, 16, 128]), 2 * (192 + 128) * 16 * 17 // 2),
        (("aten::linalg_lu_factor_ex", [64, 64]), None),
        (("aten::_cudnn_rnn", [20, 16, 128]), None),
        (("vllm::unified_attention", [8, 4, 64], [9999, 4, 64]), None),
    ],
)
def test_an_op_is_counted_right_or_not_at_all(trace, op, flops):
    (profile := Profile()).op(*op)
    report = trace(profile)
    assert (report.summary["total_flops"], report.summary["counted_share"]) == (flops, bool(flops))
    assert flops or "no change" not in report.verdict


@pytest.mark.parametrize(
    ("op", "elements"),
    [
        (("triton_poi_fused_embedding_0", ([8], IDS), [9999, 64], [8, 64], 512), 2 * 512 + 32),
        (("triton_poi_fused_mul_slice_0", [9999, 64], [8, 64], 512), 2 * 512),
        (("triton_poi_fused_index_index_add_0", ([99], IDS), [8, 64], [8, 64], 99, 64), 1024 + 396),
        (("triton_poi_fused_all_reduce_0", [8, 64], [8, 64], 512), 2 * 512),
        (("_C::rms_norm", [8, 64], [8, 64], [64], 1e-6), 2 * 512 + 64),
        (("_C::fused_add_rms_norm", [8, 64], [8, 64], [64], 1e-6), 4 * 512),
        (("sgl_kernel::silu_and_mul", [8, 64], [8, 128]), 3 * 512),
        (("_C::rotary_embedding", ([8], IDS), [8, 256], [8, 64], 64, [9999, 32], True), 8 * 320),
        (("sglang::store_cache", [8, 64], [8, 64], [9999, 64], [9999, 64]), 4 * 512),
    ],
)
def test_a_kernel_moves_what_it_touches(trace, op, elements):
    (profile := Profile()).op(*op, kernel=op[0])
    summary = trace(profile).summary
    assert (summary["total_bytes"], summary["communication_s"]) == (2 * elements, 0)


def test_a_time_under_its_bound_is_not_counted_and_leaves_no_mfu(trace):
    (profile := Profile()).matmuls(us=10)
    report = trace(profile)
    assert (report.summary["counted_share"], report.summary["mfu"]) == (0, None)
    assert "faster than its bound" in report.warnings[0]
    assert trace(profile, chip="a100").summary["counted_share"] == 1  # that card did not run it


def test_copies_to_the_host_are_bounded_by_its_link_or_not_at_all(trace):
    (profile := Profile()).launch("Memcpy HtoD (Pinned -> Device)", 2000, "gpu_memcpy", bytes=10**8)
    assert trace(profile).rows[0]["bound_s"] == approx(1e8 / 63e9)
    assert trace(profile, chip="mi300x").rows[0]["bound_s"] is None


@pytest.mark.parametrize(
    ("name", "kind", "readable"),
    [
        (
            "void cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_64x64_tn_align4>(Params)",
            "matmul",
            "cutlass_80_tensorop_s1688gemm_64x64_tn_align4",
        ),
        ("Cijk_Alik_Bljk_BBS_BH_MT256x256x64", "matmul", None),
        ("sm90_xmma_fprop_implicit_gemm_bf16", "convolution", None),
        (
            "void pytorch_flash::flash_fwd_kernel<Traits<64, 128>>(Params)",
            "attention",
            "flash_fwd_kernel",
        ),
        (
            "_ZN5aiter24add_rmsnorm_quant_kernelIDF16bLi64EEEvPT0_",
            "norm",
            "add_rmsnorm_quant_kernel",
        ),
        (
            "void vllm::reshape_and_cache_flash_kernel<bf16>(int)",
            "copy",
            "reshape_and_cache_flash_kernel",
        ),
        (
            "void at::native::vectorized_elementwise_kernel<4, at::native::BinaryFunctor<float, "
            "MulFunctor<float>>>(int)",
            "elementwise",
            "MulFunctor",
        ),
        (
            "void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, "
            "MeanOps<float>>>(int)",
            "reduction",
            "MeanOps",
        ),
        (
            "ncclDevKernel_AllGather_RING_LL(Args<4096ul>)",
            "communication",
            "ncclDevKernel_AllGather_RING_LL",
        ),
        ("void block_all_reduce_sum<256>(float*)", "reduction", "block_all_reduce_sum"),
        ("triton_poi_fused_addmm_gelu_3", "elementwise", None),
        ("loop_convert_fusion", "elementwise", None),
        ("mystery", "other", None),
    ],
)
def test_a_kernel_with_only_a_name_has_a_kind(name, kind, readable):
    assert (kind_of_name(name), readable_name(name)) == (kind, readable or name)


@pytest.mark.parametrize(
    ("file", "is_users"),
    [
        *(
            (x, True)
            for x in ("train.py", "profile.py", "/home/a/torch/net.py", "<ipython-input-3>")
        ),
        *((x, False) for x in ("torch/nn/linear.py", "/usr/lib/python3.12/json/decoder.py")),
        *(
            (x, False)
            for x in ("C:\\v\\Lib\\site-packages\\numpy\\a.py", "/tmp/torchinductor_a/c.py")
        ),
    ],
)
def test_plumbing_is_told_from_the_users_code(file, is_users):
    assert bool(source_of(file, 1, "f")) == is_users


def test_nsight_systems_with_nvtx_shapes_and_two_processes(tmp_path):
    database = sqlite3.connect(tmp_path / "a.sqlite")
    database.executescript("""
        CREATE TABLE StringIds (id, value);
        INSERT INTO StringIds VALUES (1, 'nvjet_sm90_tst_128x128'), (2, 'cudaLaunchKernel_v7000');
        CREATE TABLE TARGET_INFO_GPU (id, name);
        INSERT INTO TARGET_INFO_GPU VALUES (0, 'NVIDIA H100 80GB HBM3'), (1, NULL);
        CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL
            (start, end, deviceId, globalPid, correlationId, demangledName);
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
        CREATE TABLE NVTX_EVENTS (start, end, globalTid, text);
    """)
    for device, m in enumerate((64, 32)):
        process, text = (
            (device + 1) << 24,
            f"aten::mm, seq = 1, op_id = 2, sizes = [[{m}, 8], [8, 16]]",
        )
        database.execute(
            f"INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (9000, 14000, {device}, {process}, 5, "
            "1)"
        )
        database.execute(
            f"INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (3000, 4000, {process + 1}, 5, 2)"
        )
        ranges = [(1000, 8000, "block"), (1500, None, "a mark"), (2000, 5000, text)]
        database.executemany(f"INSERT INTO NVTX_EVENTS VALUES (?, ?, {process + 1}, ?)", ranges)
    database.commit()
    database.close()
    report = perfcalc.trace(tmp_path / "a.sqlite", by="rank")
    assert [row["total_flops"] for row in report.rows] == [2 * m * 8 * 16 for m in (64, 32)]
    assert (report.summary["chip"], report.summary["total_time_s"]) == ("h100", approx(10e-6))
    assert perfcalc.trace(tmp_path, by="range").rows[0]["range"] == "block"


def test_rocprof(write):
    timed = {"start_timestamp": 5000, "end_timestamp": 9000, "correlation_id": {"internal": 1}}
    process = {
        "agents": [{"id": {"handle": 2**64 - 1}, "type": 2, "product_name": "AMD Instinct MI300X"}],
        "kernel_symbols": [{"kernel_id": 8, "kernel_name": "Cijk_Alik.kd"}],
        "buffer_records": {
            "kernel_dispatch": [
                timed | {"dispatch_info": {"agent_id": {"handle": 2**64 - 1}, "kernel_id": 8}}
            ]
        },
    }
    report = perfcalc.trace(write("r.json", json.dumps({"rocprofiler-sdk-tool": [process]})))
    assert (report.summary["chip"], report.rows[0]["kind"], report.rows[0]["time_s"]) == (
        "mi300x",
        "matmul",
        approx(4e-6),
    )


def test_jax_counts_each_kernel_once(write):
    events = [{"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "/device:GPU:0"}}]
    for line, name in enumerate(("Stream #14(Compute)", "XLA Modules")):
        events += [
            {"ph": "M", "pid": 1, "tid": line, "name": "thread_name", "args": {"name": name}},
            {"ph": "X", "pid": 1, "tid": line, "ts": 5, "dur": 7, "name": "gemm_fusion_dot_1"},
        ]
    path = write("plugins/profile/run/a.trace.json", json.dumps({"traceEvents": [*events, {}]}))
    summary = perfcalc.trace(path.parents[3]).summary
    assert (summary["kernels"], summary["total_time_s"], summary["step_s"]) == (
        1,
        approx(7e-6),
        None,
    )


@pytest.mark.parametrize(
    ("name", "words"), [("a.nsys-rep", "nsys export"), ("a.xplane.pb", "trace.json.gz")]
)
def test_another_format_gets_the_way_on(refused, write, name, words):
    write(name, b"\0")
    refused(f"trace {name}", words)


@pytest.mark.parametrize(
    ("damage", "word"),
    [({"dur": 9e5}, "duration"), ({"ts": 0}, "timestamp"), ({"dur": "1000"}, "text")],
)
def test_a_damaged_kernel_gets_a_warning_and_a_sane_answer(trace, damage, word):
    (profile := Profile()).matmuls()
    [event for event in profile.events if event["cat"] == "kernel"][3].update(damage)
    report = trace(profile)
    assert (report.summary["total_time_s"], report.summary["idle_s"]) == approx((0.01, 0))
    assert word in report.warnings[0]


def test_a_small_overlap_is_real(trace):
    (profile := Profile()).matmuls(2)
    profile.events[1]["dur"] += 5
    assert trace(profile).summary["total_time_s"] == approx(2005e-6)


def test_an_empty_last_step_hides_no_regression(write):
    before, after = Profile(), Profile()
    for _ in before.steps(1):
        before.matmuls()
    for step in after.steps(2):
        after.matmuls(10 * (step == 0), us=1500)
    report = perfcalc.compare(write("a.json", before.text), write("b.json", after.text))
    assert report.summary["time_change"] == approx(0.5) and "step 1 is empty" in report.warnings[0]


def test_a_name_with_bare_quotes_is_named_with_its_line(refused, write):
    (profile := Profile()).matmuls(3000)
    with profile.range("MARK"):
        pass
    write("t.json", profile.text.replace("}}, {", "}},\n{").replace("MARK", 'a "warm" loop'))
    refused("trace t.json", "line 9001", "quotes")


@pytest.mark.parametrize("word", ["NaN", "Infinity", "inf", "nan", "-nan", "-Infinity"])
def test_a_figure_that_the_profiler_could_not_work_out_is_passed_over(write, monkeypatch, word):
    profile = Profile()
    profile.launch("kernel", 50, occupancy=0.125)
    text = profile.text.replace("0.125", word)
    for chunk_bytes in (2**18, text.index(word) + 2):  # the second cuts the word in two
        monkeypatch.setattr(json_file, "_CHUNK_BYTES", chunk_bytes)
        assert perfcalc.trace(write("trace.json", text)).summary["total_time_s"] == approx(50e-6)
