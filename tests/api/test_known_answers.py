"""Answers from datasheets, the TPU v1 paper and arithmetic done by hand."""

import pytest

TEXTBOOK = (
    "pipeline --chip h100 --block 128x128x64 --latency 700ns --transfer 280ns --compute 280ns"
)
H100, TPU = "roofline --chip h100", "systolic --chip tpuv1"
SUMMARY = None


def case(line, where=SUMMARY, within=0.005, **expected):
    return pytest.param(line, where, within, expected, id=f"{line} [{where}]")


CASES = [
    case("peak h100", "dtype=bf16", peak_flops_per_s=989.4e12, ridge_flops_per_byte=295.3),
    case("peak h100", "dtype=fp8", peak_flops_per_s=1978.9e12),
    case("peak h100", "dtype=tf32", peak_flops_per_s=494.7e12),
    case("peak h100", "dtype=fp32", peak_flops_per_s=66.9e12),
    case("peak h100", "dtype=fp64", peak_flops_per_s=66.9e12, matrix_to_vector=2.0),
    case("peak h100 --clock 1.83GHz", "dtype=fp32", peak_flops_per_s=61.8e12),
    case("peak h100 --sparse", "dtype=bf16", peak_flops_per_s=1978.9e12),
    case("peak h100 --sparse", "dtype=fp32", peak_flops_per_s=66.9e12),
    case("peak 'NVIDIA H100 80GB HBM3'", "dtype=fp16", chip="h100", peak_flops_per_s=989.4e12),
    case(
        "peak v100 a100 h100 --dtype fp16",
        "chip=v100",
        peak_flops_per_s=125.3e12,
        flops_per_clock_per_sm=1024,
    ),
    case(
        "peak v100 a100 h100 --dtype fp16",
        "chip=a100",
        peak_flops_per_s=311.9e12,
        flops_per_clock_per_sm=2048,
    ),
    case("peak v100 a100 h100 --dtype fp16", "chip=h100", flops_per_clock_per_sm=4096),
    case("peak --chip a100", "dtype=bf16", ridge_flops_per_byte=153.0),
    case("peak h200", "dtype=bf16", peak_flops_per_s=989.4e12, ridge_flops_per_byte=206.1),
    case("peak tpuv1", "dtype=int8", peak_flops_per_s=91.75e12),
    case("chips", "chip=h100", 0.05, memory_reads_per_s=40.4),
    case("roofline --chip tpuv1", ridge_macs_per_byte=1350.0, ridge_flops_per_byte=2700.0),
    case(
        "roofline --chip tpuv1",
        "name=MLP0",
        bound_flops_per_s=13.6e12,
        measured_flops_per_s=12.3e12,
        fraction_of_bound=0.904,
        limit="memory",
    ),
    case("roofline --chip tpuv1", "name=CNN0", fraction_of_bound=0.936, limit="compute"),
    case("roofline --chip tpuv1 --bandwidth 180GB/s", ridge_macs_per_byte=255.0),
    case("roofline --chip tpuv1 --bandwidth 180GB/s", "name=MLP0", measured_flops_per_s=None),
    case("roofline --chip tpuv1 --intensity 200MAC/B", "", bound_flops_per_s=13.6e12),
    case(f"{H100} --intensity 64", "", fraction_of_peak=0.2167, limit="memory"),
    case(f"{H100} --flops 989.4e9 --bytes 1MB", "", bound_s=1e-3, limit="compute"),
    case(f"{H100} --clock 915MHz", peak_flops_per_s=494.7e12),
    case(
        f"{H100} matmul m=4096 n=4096 k=4096",
        "",
        flops=137438953472,
        bytes=100663296,
        bound_s=138.9e-6,
        limit="compute",
    ),
    case(f"{H100} matmul m=1 n=4096 k=4096", "", bound_s=10.02e-6, limit="memory"),
    case(f"{H100} copy n=2^28", "", flops=0, bound_s=320.5e-6),
    case(f"{H100} gelu n=2^28", "", bytes=2**30, bound_s=320.5e-6, limit="memory"),
    case(
        "tile --chip h100 --block 128x128x64",
        flops_per_byte=64.0,
        smem_ridge_flops_per_byte=32.0,
        dram_fraction_of_peak=0.2167,
        stage_bytes=32768,
        max_stages=7,
    ),
    case("tile --chip h100 --block 64x64x64", flops_per_byte=32.0),
    case("tile --chip a100 --block 128x128x64", smem_ridge_flops_per_byte=16.0, max_stages=5),
    case("tile --chip h100", "block=128x256x64", stage_bytes=49152, max_stages=4),
    case("peak h100-pcie", "dtype=bf16", peak_flops_per_s=756.4e12),
    case("peak rtx4090", "dtype=bf16", peak_flops_per_s=165.2e12),
    case("peak b200", "dtype=fp4", peak_flops_per_s=9000e12),
    case("peak b300 --sparse", "dtype=fp4", peak_flops_per_s=18000e12),
    case("peak tpuv5e", "dtype=bf16", peak_flops_per_s=196.6e12),
    case("peak mi300x", "dtype=bf16", peak_flops_per_s=1307.4e12),
    case("chips", "chip=groq", memory_reads_per_s=348000.0),
    case("roofline --chip k80", ridge_macs_per_byte=8.75),
    case("roofline --chip haswell --dtype fp32", ridge_macs_per_byte=12.75),
    case(
        "roofline --chip a100 --intensity 8 --level l2,smem",
        "level=l2",
        bound_flops_per_s=8 * 7219e9,
    ),
    case(f"{H100} --intensity 16 --level smem", "", fraction_of_peak=0.5),
    case(
        f"{H100} attention batch=8 heads=16 q_len=2048 head_dim=128",
        "",
        flops=2**38,
        bytes=2**28,
        unfused_bytes=2**28 + 2**32,
    ),
    case(
        f"{H100} attention batch=8 heads=16 q_len=2048 head_dim=128 causal=1",
        "",
        flops=137506062336,
    ),
    case(
        f"{H100} attention heads=32 kv_heads=8 q_len=1 kv_len=4096 head_dim=128",
        "",
        bytes=16793600,
        limit="memory",
    ),
    case(f"{H100} attention heads=1 q_len=2 kv_len=10 head_dim=64 causal=1", "", flops=4864),
    case(f"{H100} matmul m=1,4096 n=4096 k=4096", total_bound_s=148.9e-6, average_bound_s=138.9e-6),
    case(
        "tpu-study dies", "chip=tpuv1", flops_per_s_per_w=91.75e12 / 75, ridge_macs_per_byte=1350.0
    ),
    case("tpu-study watts", "chip=tpuv1", total_per_watt=17.0, incremental_per_watt=41.0),
    case("tpu-study watts", "chip=k80", within=0.03, total_per_watt=1.2, incremental_per_watt=1.7),
    case("tpu-study area", "name=control", share=0.02),
    case("peak rubin", "dtype=bf16", peak_flops_per_s=4e15),
    case("peak trainium3", "dtype=fp8", peak_flops_per_s=2517e12),
    case("peak rtx3060", "dtype=fp16", peak_flops_per_s=25.5e12),
    case("peak rtx4060", "dtype=int8", peak_flops_per_s=120.9e12),
    case("chips b300", power_w=1100.0),
    case("tpu-study cycles", within=0.02, useful_share=0.23, non_matrix_share=0.2),
    case("tpu-study speedups", "chip=tpuv1", geometric_mean=14.5),
    case("tpu-study latency", "batch=200", fraction_of_best=0.804, fits=True),
    case("tpu-study design", within=0.03, change="GDDR5", ridge_macs_per_byte=250.0),
    case(
        "tpu-study design --bandwidth 34GB/s",
        roofline_weighted_mean=1.0,
        counter_geometric_mean=1.0,
    ),
    case("energy", "engine=ffma", energy_j=10.1875e-12, arithmetic_share=0.1963),
    case("energy", "engine=wgmma", arithmetic_share=0.88),
    case("energy --batch 200", "engine=systolic", dram_j=1.625e-12),
    case(
        "occupancy --chip a100 --threads 224 --registers 92",
        blocks_per_sm=2,
        occupancy=0.21875,
        next_registers=80,
    ),
    case("occupancy --cc 9.0 --threads 256 --registers 33", blocks_per_sm=6, next_registers=32),
    case("occupancy --cc 8.6 --threads 64 --registers 32 --smem 7000", blocks_per_sm=12),
    case("occupancy --cc 8.0 --threads 1024 --registers 65", blocks_per_sm=0, limiter="registers"),
    case(
        "tile --chip v100 --dtype fp32 --block 128x128x8 --warp-tile 64x32 --thread-tile 8x8",
        warps=8,
        accumulators_per_thread=64,
    ),
    case(
        "tile --chip h100 --block 128x256x64 --stages 4 matmul m=4096 n=4096 k=4096",
        stage_bytes=49152,
        fits=True,
        tiles=512,
        waves=4,
        wave_efficiency=0.9697,
    ),
    case("tile --chip h100 --block 128x128x64 matmul m=129 n=128 k=64", tile_efficiency=129 / 256),
    case("tile --chip rtx4090 --block 128x256x64 --stages 4", fits=False),
    case("tile --chip h100 --block 128x128x64 --cluster 2x2", cluster_flops_per_byte=128.0),
    case("tile --chip h100 --block 256x256x64", fits=False, limiter="registers"),
    case("tile --chip b200 --block 256x256x64", fits=True, tensor_memory_bytes=2**18),
    case("tile --chip h100 matmul m=4096 n=4096 k=4096", "block=64x64x64", reason="L2 traffic"),
    case(
        "overlap --chip h100 --head-dim 128 --exp-rate 4.5e12",
        matmul_s=0.5175e-12,
        exp_s=0.2222e-12,
        serial_s=0.740e-12,
        overlapped_s=0.5175e-12,
        speedup=1.43,
    ),
    case("overlap --chip h100 --head-dim 128 --exp-rate 9e12", serial_s=0.628e-12),
    case("overlap --chip h100 --head-dim 64", "dtype=fp8", limit="exp"),
    case("pipeline --chip h100", "stages=3", blocks_per_sm=2, sm_utilization=1.0),
    case("pipeline --chip h100", "stages=4", blocks_per_sm=1, sm_utilization=0.889),
    case(
        "systolic --array 8x4 matmul m=10 n=6 k=20 --dataflow all --simulate", matches_matmul=True
    ),
    case(
        "systolic --array 8x4 matmul m=10 n=6 k=20 --dataflow is --convention scalesim", cycles=215
    ),
    case(
        "systolic --array 4x4,8x8 --dataflow ws,os matmul m=1000 n=8 k=8",
        array="8x8",
        dataflow="ws",
    ),
    case(
        "systolic --chip tpuv5e matmul m=65536 n=4096 k=4096 --buffer 2GiB",
        estimate_s=2**41 / 196.6e12,
    ),
    case(f"{TPU} matmul m=4097 n=256 k=512", fits_accumulators=False, fits_buffer=True),
    case("tile --mma m16n8k16", operands_per_mac=0.1875, a_reuse=8, b_reuse=16),
    case(
        "little --chip h100 --latency 700ns --access 16",
        bytes_per_sm=17765.0,
        requests_per_sm=1110.3,
        warps_per_sm=34.7,
        fits=True,
    ),
    case(
        "little --chip h100 --latency 0.7us --access 4",
        requests_per_sm=4441.3,
        warps_per_sm=138.8,
        fits=False,
    ),
    case("little --chip h100 --access 4 --loads-per-thread 3", warps_per_sm=46.26, fits=True),
    case("little --chip h100", "access=tma", requests_per_sm=0.542, fits=True),
    case("pipeline --chip h100 --block 128x128x64", compute_s=279.8e-9, transfer_s=279.8e-9),
    case(TEXTBOOK, stages_needed=5, smem_bytes=163840),
    case(TEXTBOOK, "stages=1", utilization=0.222),
    case(TEXTBOOK, "stages=4", 0.02, utilization=0.88),
    case(TEXTBOOK, "stages=6", 0.02, utilization=0.99),
    case(f"{TEXTBOOK} --stages 10-12", "stages=12", fits=False),
    case("pipeline --chip h100 --latency 700ns --source dram", "stages=6", utilization=0.217),
    case(
        "systolic --array 3x3 --batch 4 --simulate",
        cycles=9,
        macs=36,
        utilization=0.4444,
        matches_matmul=True,
    ),
    case("systolic --array 4x4 --batch 6", cycles=13, utilization=0.4615),
    case("systolic --chip tpuv4 matmul m=8192 n=128 k=128", accumulator_bytes=2**22),
    case("systolic --chip tpuv4 matmul m=1 n=256 k=768 --convention scalesim", cycles=4595),
    case("pipeline --chip h100 --block 256x256x64", max_stages=0),
    case(
        "roofline --chip a100,h100 matmul m=1,4096 n=4096 k=4096",
        "chip=h100",
        total_bound_s=148.9e-6,
    ),
    case(f"{TPU} --batch 6", cycles=517, utilization=0.0116, break_even_batch=1350.0),
    case(f"{TPU} matmul m=200 n=4096 k=4096", tiles=256, estimate_s=493.4e-6, limit="memory"),
    case(f"{TPU} matmul m=2048 n=4096 k=4096", estimate_s=749.0e-6, limit="compute"),
    # The paper's LSTM1 matrix takes 18 and 32 µs.
    case(
        f"{TPU} matmul m=96 n=600 k=600",
        within=0.06,
        tiles=9,
        weight_bytes=589824,
        estimate_s=18e-6,
    ),
    case(
        f"{TPU} matmul m=96 n=600 k=600 --array 512x512",
        within=0.06,
        tiles=4,
        weight_bytes=2**20,
        estimate_s=32e-6,
    ),
    case(f"{TPU} matmul m=96 n=1000 k=1000 --array 128x128", tiles=64, weight_bytes=2**20),
]


@pytest.mark.parametrize(("line", "where", "within", "expected"), CASES)
def test_known_answer(cli, line, where, within, expected):
    result = cli(f"{line} --json" + (f" --where {where}" if where else ""))
    assert result.status == 0, result.err
    record = result.report["summary"] if where is SUMMARY else result.report["rows"][0]
    for key, value in expected.items():
        assert record[key] == (
            pytest.approx(value, rel=within, abs=0) if isinstance(value, float) else value
        )


@pytest.mark.parametrize("line", dict.fromkeys(each.values[0] for each in CASES))
def test_tables_fit_80_columns_and_end_in_the_verdict(cli, line):
    table = cli(f"{line} --explain").out
    assert max(map(len, table.splitlines())) <= 80
    assert " ".join(table.split()).endswith(cli(f"{line} --json").report["summary"]["verdict"])
    assert "…" not in table and "\x1b" not in table


def test_explain_shows_the_arithmetic(cli):
    line = "bf16  132 SMs × 4 tensor cores × 512 FMA/clock × 2 × 1.83 GHz = 989.4 TFLOP/s"
    assert line in cli("peak h100 --explain").out
    assert line not in cli("peak h100").out


def test_the_wavefront_moves_diagonally(cli):
    table = cli("systolic --array 3x3 --batch 4 --trace").out
    assert "row 2   ...  ...  0..  10.  210  321  .32  ..3  ..." in table


def test_the_timeline_of_one_stage_never_overlaps(cli):
    trace = cli(f"{TEXTBOOK} --stages 1 --trace --json").report["trace"]
    bars = [line[8:] for line in trace if line.startswith("tile")]
    assert sum(len(bar.strip()) for bar in bars) == len(bars[-1])
