"""Files run in worker processes, which they can neither take down nor leak through."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from perfcalc.measure.timing.sampling import BURST

HEAD = """import ctypes, os, signal, subprocess, time, torch, perfcalc
gelu = lambda x: torch.nn.functional.gelu(x, approximate="tanh")
mark = perfcalc.benchmark(op="gelu n=999")
"""
TRITON = """import triton, triton.language as tl
from triton.language.extra import libdevice
@triton.autotune([triton.Config({"BLOCK": b}) for b in (1024, 2048)], key=[])
@triton.jit
def kernel(x, y, n, MASK: tl.constexpr, SHIFT: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    half = tl.load(x + at, at < n) * 0.5
    v = 2 * half.to(tl.float32)
    v = half + half * libdevice.tanh(0.79788456 * (v + 0.044715 * v * v * v))
    tl.store(y + at + SHIFT, v, (at < n) | (not MASK))
def launch(x, mask=True, shift=0):
    y = torch.empty_like(x)
    kernel[lambda m: (triton.cdiv(len(x), m["BLOCK"]),)](x, y, len(x), mask, shift)
    return y
"""


def function(name, body):
    return f"@mark\ndef {name}(x):\n    {body}\n    return gelu(x)\n"


def outcomes(report):
    return {row["impl"]: (row["status"], row["reason"]) for row in report["rows"]}


def started(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "perfcalc", *arguments, "--device", "cpu", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, env=environment, **pipes, **options)


def test_each_way_to_die_costs_one_row_and_nothing_reaches_stdout(write):
    loud = 'print("a"); os.write(1, b"b"); subprocess.run(["echo", "c"]); ctypes.CDLL(0).puts(b"d")'
    source = HEAD + 'print("imported")\n' + function("before", "pass")
    source += function("exits", "os._exit(0)") + function("hangs", "time.sleep(99)")
    source += function("after", loud.replace("CDLL(0)", "CDLL(None)"))
    source += "@perfcalc.benchmark(inputs=lambda: torch.ones(9))\ndef crashes(x): os.abort()\n"
    names = "before,exits,hangs,after,crashes"
    process = started("bench", write("k.py", source), "--impl", names, "--timeout", "5s")
    assert outcomes(json.loads(process.communicate()[0])) == {
        "before": ("ok", None),
        "exits": ("error", "it ended its process, with exit status 0"),
        "hangs": ("error", "it timed out after 5 s; --timeout allows longer"),
        "after": ("ok", None),
        "crashes": ("error", "it crashed with SIGABRT"),
    }
    assert process.returncode == 1


def test_sigterm_keeps_what_was_measured_and_leaves_no_worker(write):
    stall = 'if len(x) == 20: print("stalled in", os.getpid()); time.sleep(99)'
    path = write("k.py", HEAD + function("mine", stall))
    with started("bench", path, "n=10,20", "--impl", "mine") as process:
        worker = int(next(line for line in process.stderr if "stalled" in line).split()[-1])
        process.send_signal(signal.SIGTERM)
        assert [row["status"] for row in json.load(process.stdout)["rows"]] == ["ok", "skipped"]
        assert process.wait() == 143
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_file_that_exits_on_import_is_bad_input(write, refused):
    write("k.py", "import os; os._exit(0)")
    refused("bench k.py --device cpu", "k.py", "imported", "exit status 0")


def test_each_file_has_its_own_neighbours_and_they_read_as_one_table(write, cli):
    for name in ("first", "second"):
        write(f"{name}/utils.py", f"OWNER = {name!r}")
        write(
            f"{name}/k.py", HEAD + function(name, f"import utils; assert utils.OWNER == {name!r}")
        )
    result = cli("bench first/k.py second/k.py --device cpu")
    assert result.status == 0, result.err
    assert result.out.count("\n─") == 1 and result.out.count("\ntorch ") == 1


def test_check_interprets_triton_kernels(no_workers, write, cli):
    pytest.importorskip("triton")
    source = HEAD + TRITON + function("masked", "return launch(x)")
    write("k.py", source + function("unmasked", "return launch(x, False)"))
    result = cli("check k.py --device cpu --json")
    statuses = {(row["impl"], row["status"]) for row in result.report["rows"]}
    assert (result.status, statuses) == (1, {("masked", "ok"), ("unmasked", "wrong")}), result.err
    assert "the store at k.py:13 writes" in result.err


def test_two_files_are_compared_in_turns(write, cli, monkeypatch):
    monkeypatch.setattr("perfcalc.api.compare.turns.IN_TURNS", (BURST, BURST))
    write("old/k.py", HEAD + function("kept", "pass") + function("gone", "pass"))
    write("new/k.py", HEAD + function("kept", "pass") + function("added", "x = x + 1"))
    result = cli("compare old/k.py new/k.py n=77 --device cpu --json --threshold 90%")
    rows = {row["impl"]: row for row in result.report["rows"]}
    assert [rows[name]["verdict"] for name in ("gone", "added")] == ["vanished", "broken"]
    assert (
        rows["kept"]["shape"] == "n=77" and rows["kept"]["low_change"] < rows["kept"]["high_change"]
    )
    assert result.status == 1


@pytest.mark.gpu
def test_on_a_gpu_an_unmasked_store_is_caught_and_a_wild_one_costs_one_row(write, cli):
    source = HEAD + TRITON + function("unmasked", "return launch(x, False)")
    source += function("wild", "return launch(x, shift=2**40)") + function(
        "good", "return launch(x)"
    )
    write("k.py", source)
    found = outcomes(cli("bench k.py n=1000003 --impl unmasked,wild,good,torch --json").report)
    assert [status for status, _ in found.values()] == ["wrong", "error", "ok", "ok"], found
    assert "past the end" in found["unmasked"][1] and "illegal" in found["wild"][1]
