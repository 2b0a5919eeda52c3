"""Output never costs an input, and a stream that fails gets one line."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import perfcalc
from perfcalc.report.plot import _looks

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("llm model --chip h100", "model/config.json"),
        ("roofline --chip h100 --ops a,b.csv", "a,b.csv"),
        ("peak child.yaml", "parent.txt"),
    ],
)
def test_no_input_is_replaced(refused, write, tmp_path, line, name):
    shutil.copy(EXAMPLES / "llama-8b.json", write("model/config.json", ""))
    write("a,b.csv", "op,n\ngelu,8\n")
    write("parent.txt", "extends: h100\n")
    write("child.yaml", "extends: ./parent.txt\n")
    before = (tmp_path / name).read_bytes()
    refused(f"{line} --output {name}", "also an input")
    assert (tmp_path / name).read_bytes() == before


def test_a_users_code_cannot_move_the_output_or_the_next_file(cli, write, tmp_path):
    mark = "import perfcalc\n@perfcalc.benchmark(op='copy n=9')\ndef {}(x): return x * 1\n"
    write("elsewhere/keep", "")
    write("moves.py", "import os\nos.chdir('elsewhere')\n" + mark.format("first"))
    write("stays.py", mark.format("second"))
    assert (
        cli("bench moves.py stays.py --device cpu --impl first,second --output a.json").status == 0
    )
    assert (tmp_path / "a.json").is_file()


@pytest.mark.skipif(sys.platform != "linux", reason="it needs bash and /dev/full")
@pytest.mark.parametrize("line", ["chips h100 --json", "--help", "--version"])
@pytest.mark.parametrize(("redirect", "status"), [(">/dev/full", 2), (">&-", 2), ("| true", 0)])
def test_a_stream_that_fails(line, redirect, status):
    script = f"set -o pipefail; {sys.executable} -m perfcalc {line} {redirect}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, int(bool(status)))


@pytest.mark.parametrize(
    "report",
    [
        lambda: perfcalc.roofline(chip="a10,a100,b200,b300,h100,h200,l4,l40s,t4,v100,tpuv4,mi300x"),
        lambda: perfcalc.overlap(chip="a100,h100,h200,b200"),
        lambda: perfcalc.roofline("gelu n=8 matmul m=8 n=8 k=8", chip="h100"),
    ],
)
def test_no_two_lines_look_alike(report):
    series = [each for each in report().view.chart.series if each.style != "points"]
    assert len({look[:2] for look in _looks(series)}) == len(series) > 3


def test_little_hides_no_curve():
    chart = perfcalc.little(chip="h100").view.chart
    panels = [chart, *chart.beside]
    assert [len({s.label.split(",")[0] for s in panel.series}) for panel in panels] == [1] * 4


def test_a_users_spec_fits_a_screen_and_loses_no_figure(cli):
    path = Path(__file__).parents[1] / "samples/calibrated_schema_1.yaml"
    assert len(cli(f"chips {path}").out.splitlines()) <= 50
    assert len(cli("chips h100").out.splitlines()) <= 100
    assert len(cli(f"chips {path} --json").report["rows"]) > 200
