import os
import re
import subprocess
import sys

import pytest

import perfcalc
from perfcalc.cli.registry import COMMANDS


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_a_calculation_loads_no_heavy_library():
    done = python("-X", "importtime", "-m", "perfcalc", "peak", "h100")
    assert "989.4 TFLOP/s" in done.stdout
    assert not re.search(r"\| +(numpy|torch|matplotlib|triton)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize(
    ("missing", "line"),
    [("torch", "bench gelu"), ("matplotlib", "roofline --chip h100 --plot a.png")],
)
def test_a_missing_package_exits_3_with_its_install_command(missing, line):
    program = (
        f"import sys; sys.modules['{missing}'] = None; import perfcalc.cli.main as m; m.main()"
    )
    done = python("-c", program, *line.split())
    assert done.returncode == 3
    assert f"pip install {missing}" in done.stderr


def test_bench_runs_without_triton():
    program = "import sys; sys.modules['triton'] = None; import perfcalc.cli.main as m; m.main()"
    line = "bench gelu n=999 --device cpu --where impl=torch --require status=ok"
    assert python("-c", program, *line.split()).returncode == 0


def test_an_ascii_terminal_gets_ascii():
    done = python("-m", "perfcalc", "roofline", "--chip", "h100", PYTHONIOENCODING="ascii")
    assert "320.5 us" in done.stdout and done.stdout.isascii()


def test_the_shell_completes_chip_names():
    words = {"COMP_WORDS": "perfcalc peak h200", "COMP_CWORD": "2"}
    done = python("-m", "perfcalc", _PERFCALC_COMPLETE="complete_bash", **words)
    assert done.stdout.split() == ["h200", "h200-nvl"]


def test_version(cli):
    assert cli("--version").out == f"perfcalc {perfcalc.__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_an_example(cli, name):
    for line in ("--help", f"{name} --help"):
        assert f"perfcalc {COMMANDS[name].example}" in re.sub("\x1b.*?m", "", cli(line).out)


@pytest.mark.parametrize("name", [name for name in COMMANDS if COMMANDS[name].group == "Calculate"])
def test_each_calculators_example_runs(cli, name):
    assert cli(COMMANDS[name].example).status == 0
