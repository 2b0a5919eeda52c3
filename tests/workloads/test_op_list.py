import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from perfcalc import InputError
from perfcalc.workloads.ops.conv import Conv2d
from perfcalc.workloads.ops.matmul import Matmul
from perfcalc.workloads.readers.op_list import read_op_list
from perfcalc.workloads.readers.scalesim_config import read_scalesim_config

HEADER = "Layer, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, "
HEADER += "Strides,"
ROWS = "first, 20, 30, 3, 5, 1024, 8, 2,\nsecond, 9, 9, 1, 1, 8, 4, 1,\n"
CLEAN = f"{HEADER}\n{ROWS}"
OPS = [
    Conv2d(height=20, width=30, filter_h=3, filter_w=5, channels=1024, filters=8, stride=2),
    Conv2d(height=9, filter_h=1, channels=8, filters=4),
]


def ops_in(write, text):
    return [layer.op for layer in read_op_list(write("net.csv", text)).calls]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(", ", ",\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1024", "1.024"),
        CLEAN.replace("1024", '"1,024"'),
        CLEAN.replace("1024", "1024.0"),
        CLEAN.replace("IFMAP Height", "IFMAP Width"),
        f"My network, version 2\n\n{HEADER}\n,,,,\n\nBlock one,\n{ROWS}\n\n",
        f"# made by hand\n{CLEAN}".replace("2,\n", "2, # strided\n"),
        CLEAN.replace(",\n", ",,,note,7\n"),
        CLEAN.replace("second", f"{HEADER}\n\tsecond"),
        ROWS,
    ],
)
def test_files_as_people_save_them_read_alike(write, text):
    assert ops_in(write, text) == OPS


def test_our_columns_in_any_order_with_other_columns_beside_them(write):
    text = "K,n,M,time_us,Op,dtype\n3,2,1,9.5,MatMul,bfloat16\n,8,2,1.5,softmax,\n"
    first, second = read_op_list(write("ops.csv", text)).calls
    assert (first.op, first.dtype.name, first.origin[-6:]) == (Matmul(1, 2, 3), "bf16", "line 2")
    assert (second.label, second.dtype) == ("softmax m=2 n=8", None)


def test_gemm_topologies_and_batch_columns(write):
    assert ops_in(write, "Layer,M,N,K,\n1,4,5,6,\n") == [Matmul(4, 5, 6)]
    assert ops_in(write, "Layer,M,N,K,Batch Size\nfc,4,5,6,3\n") == [Matmul(12, 5, 6)]
    batched = f"{HEADER} Batch size,\nconv, 9, 9, 1, 1, 8, 4, 1, 16,\n"
    assert ops_in(write, batched)[0].batch == 16


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("conv3,", "line 4: passed over as a title"),
        ("#conv3, 9, 9, 1, 1, 8, 4, 1,", "line 4: passed over as a comment"),
        ("conv3, 9, 9, 1, 1, 8, 4, 1, 2:4,", "line 4: sparsity is not modelled"),
        ("conv3_DP, 9, 9, 3, 3, 8, 1, 1,", "line 4: read as depthwise"),
    ],
)
def test_nothing_is_passed_over_silently(write, row, words):
    (warning,) = read_op_list(write("net.csv", f"{HEADER} Sparsity,\n{ROWS}{row}\n")).warnings
    assert words in warning


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("lstm, 1, B, 1, 1, H, H, 1,", "width: 'B' is not a number"),
        ("fc, 1, 1, 1, , 2, 2, 1,", "no value for filter_w"),
        ("fc 1 1 1 1 2 2 1", "not separated like"),
        ("fc, 1, 1, 1", "no value for"),
        ("conv, 2, 2, 3, 3, 1, 1, 1", "filter is larger"),
        ("conv, 9, 9, 1, 1, 0, 1, 1", "channels: '0' is too small"),
        ("conv, 9, 9, 1, 1, 1,024, 1, 1", "drop the comma"),
        ("conv, 9, 9, 1, 1, 1.000, 1, 1", "ambiguous"),
        ('"conv, 9, 9, 1, 1, 1, 1, 1\nnext, 9, 9, 1, 1, 1, 1, 1', "quote is not closed"),
    ],
)
def test_a_broken_row_is_refused_with_its_line_and_cause(write, row, cause):
    with pytest.raises(InputError, match=f"net.csv, line 4: .*{cause}"):
        ops_in(write, f"{CLEAN}{row}\n")


def test_a_misspelt_column_and_a_broken_first_row_get_warnings(write):
    for text, words in (
        ("op,n,is_causal,strid,time_us\ngelu,8,1,2,3", "is_causal (did you mean causal?), strid"),
        ("a,x,y,64\nb,64,64,64", "line 1: passed over"),
    ):
        assert words in read_op_list(write("net.csv", text)).warnings[0]


def test_empty_and_oversized_files_are_refused(write):
    for text, cause in (("", "no layers"), (HEADER, "no layers"), ("\n" * 200_001, "limit")):
        with pytest.raises(InputError, match=cause):
            ops_in(write, text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.integers(len(HEADER) + 1, len(CLEAN)), st.text(',;\t"#\n .x0', max_size=4))
def test_damage_never_loses_a_layer_silently(write, at, inserted):
    try:
        read = read_op_list(write("net.csv", CLEAN[:at] + inserted + CLEAN[at:]))
    except InputError as error:
        assert "line" in str(error)
    else:
        assert len(read.calls) == 2 or read.warnings


CONFIG = "[general]\nrun_name = x\n[architecture_presets]\n"
CONFIG += "ArrayHeight: 8\n  arraywidth = 4 ; narrow\nDataflow : IS\n"


def test_a_scalesim_config_sets_the_array_the_dataflow_and_the_convention(cli, write):
    write("a.cfg", CONFIG + "IfmapOffset: 0\n[run_presets]\nInterfaceBandwidth: CALC\n")
    report = cli("systolic --scalesim-config a.cfg matmul m=10 n=6 k=20 --json").report
    assert (report["summary"]["cycles"], report["warnings"]) == (215, [])


def test_settings_that_are_not_modelled_get_a_warning(write):
    text = CONFIG + "InterfaceBandwidth: USER\nSparsitySupport: true\nTurbo: 1\n"
    assert len(read_scalesim_config(write("a.cfg", text)).warnings) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CONFIG.replace("8", "eight"), "line 4: ArrayHeight"),
        (CONFIG.replace("IS", "rs"), "line 6: Dataflow"),
        (CONFIG + "ArrayHeight: 9", "twice"),
        (CONFIG + "what is this?", "line 7"),
        ("[general]", "no ArrayHeight"),
    ],
)
def test_a_bad_config_is_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_scalesim_config(write("a.cfg", text))


def read(write, text):
    return read_op_list(write("ops.csv", text))


@pytest.mark.parametrize(
    ("text", "op", "dtype", "calls"),
    [
        ("op,m,n,Precision,Count\nsoftmax,2,8,TF32,1.0\n", "softmax m=2 n=8", "tf32", 1),
        ('op,n,calls,data type\nSwish,8,"1,200",nvfp4\n', "silu n=8", "fp4", 1200),
        ("op,dtype\nmatmul m=1 n=2 k=3,float8_e4m3fnuz\n", "matmul m=1 n=2 k=3", "fp8", 1),
        (
            "op,shape,dtype,bias\ngemm,m=1 n=2 k=3,half,true\n",
            "matmul m=1 n=2 k=3 bias=1",
            "fp16",
            1,
        ),
        ("op,flops,bytes,dtype\nscan,2e3,1KiB,bf16\n", "scan flops=2000 bytes=1024", "bf16", 1),
        (
            "N,C,H,W,K,R,S,dtype\n2,3,9,8,4,3,1,int8\n",
            "conv2d batch=2 channels=3 height=9 width=8 filters=4 filter_h=3 filter_w=1",
            "int8",
            1,
        ),
    ],
)
def test_other_usual_names_are_read(write, text, op, dtype, calls):
    workload = read(write, text)
    (call,) = workload.calls
    assert (str(call.op), call.dtype.name, call.calls, workload.warnings) == (op, dtype, calls, [])


@pytest.mark.parametrize(
    ("heading", "cell", "is_named"),
    [
        *(("rows", "8192", True), ("B", "4", True), ("type", "fp8", True), ("time", "3", True)),
        *(("masked", "yes", True), ("window", "4", True), ("flops", "5", True)),
        *(("notes", "2 of them", False), ("owner", "Ada", False), ("window", "0", False)),
    ],
)
def test_an_unread_column_is_named_if_it_could_matter(write, heading, cell, is_named):
    workload = read(write, f"op,{heading},n\nsoftmax,{cell},64\n")
    assert str(workload.calls[0].op) == "softmax n=64"
    assert [heading in text for text in workload.warnings] == [True] * is_named


def test_a_synonym_beside_the_usual_name_gives_way_and_is_named(write):
    workload = read(write, "op,n,precision,dtype\ngelu,8,fp32,bf16\n")
    assert workload.calls[0].dtype.name == "bf16" and "precision" in workload.warnings[0]


@pytest.mark.parametrize("heading", ["time_ms", "Time (ms)", "latency ms"])
def test_times_come_in_the_unit_that_their_heading_names(write, heading):
    calls = read(write, f"op,n,{heading}\ngelu,8,1.5\ngelu,8,20us\n").calls
    assert [call.time_s for call in calls] == pytest.approx([1.5e-3, 20e-6])


@pytest.mark.parametrize("code", ["#REF!", "#N/A", "#DIV/0!", "#NAME?", "#WERT!", "#¡VALOR!"])
@pytest.mark.parametrize("row", ["{},1,8,2", "gelu,{},8,2", "gelu,1,8,{}", "{},,,"])
def test_a_spreadsheets_error_is_one(write, code, row):
    with pytest.raises(InputError, match=f"line 3.*{re.escape(code)}"):
        read(write, f"op,m,n,time_us\ngelu,1,8,2\n{row.format(code)}\n")


def test_a_hash_and_a_digit_are_a_name_and_any_other_hash_a_comment(write):
    first = read(write, "name,op,n\n#1,gelu,8\n# 2 was slow\n#off,gelu\n").calls
    last = read(write, "op;n;name\ngelu;8;#1\n").calls
    assert [call.name for call in first + last] == ["#1", "#1"]
