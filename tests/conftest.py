import json
import shlex
from contextlib import nullcontext
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import settings

from perfcalc.cli.main import run
from tests.emitted import check_pinned


@cache
def has_gpu():
    """Tests of arithmetic never ask, and so run without importing torch."""
    return pytest.importorskip("torch").cuda.is_available()


settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the slowest kernel tests")


def pytest_collection_modifyitems(items):
    """The kernels' tests take longest, so they start first and the workers end together."""
    items.sort(key=lambda item: item.path.parent.name != "kernels")


def pytest_runtest_setup(item):
    if item.get_closest_marker("thorough") and not (item.config.option.thorough or has_gpu()):
        pytest.skip("needs --thorough")
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("needs a CUDA GPU")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, at 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def invoke(line):
        status = run(shlex.split(line))
        return Result(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def refused(cli):
    """Checks that a command line ends in one line on stderr that holds these words."""

    def check(line, *words, status=2):
        result = cli(line)
        assert (result.status, result.out) == (status, ""), result.err
        assert result.err.count("\n") == 1
        for word in words:
            assert word in result.err

    return check


@pytest.fixture
def pinned():
    return check_pinned


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def kernel_device():
    """The GPU if there is one; otherwise Triton's interpreter runs kernels on the CPU."""
    torch, _ = pytest.importorskip("torch"), pytest.importorskip("triton")
    from perfcalc.measure.checking.interpreter import interpreting

    with nullcontext() if has_gpu() else interpreting():
        yield torch.device("cuda" if has_gpu() else "cpu")
