"""Keeps compiled bytecode for a torch that was installed without any, as uv and many images do.

Python then compiles torch's source anew in every process, which is most of a first `bench`.
"""

import os
import subprocess
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# What torch imports once its libraries have loaded, and what torch.compile imports.
_LATER: tuple[tuple[str | Path, ...], ...] = (
    (*Path(sysconfig.get_path("stdlib")).glob("*.py"), "numpy/_core", "numpy/lib"),
    ("torch/nn", "torch/utils", "torch/_refs", "torch/_decomp", "torch/export", "torch/_export"),
    ("sympy", "networkx"),
    ("torch/_dynamo", "torch/_inductor"),
    ("mpmath", "triton", "torch/fx", "torch/_functorch", "torch/distributed"),
)
_UNUSED = r"/(tests|benchmarks|physics|parsing|stats|rubi|vendored_templates)/"


@cache
def _cache_settings() -> dict[str, str]:
    spec = find_spec("torch")
    if not (spec and spec.origin and spec.cached) or Path(spec.cached).exists():
        return {}
    home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    folder = Path(sys.pycache_prefix or home / "perfcalc/bytecode")
    # In the environment, as compileall does not hand `-X pycache_prefix` on to its own workers.
    settings = {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
    packages = Path(spec.origin).parents[1]
    if not folder.joinpath(*packages.parts[1:], "sympy").exists():
        jobs = f"-j{max(1, (os.cpu_count() or 1) // len(_LATER))}"
        command = [sys.executable, "-m", "compileall", "-qq", jobs, "-x", _UNUSED]
        for names in _LATER:
            subprocess.Popen(
                [*command, *(packages / name for name in names)],
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    return settings


def worker_environment() -> dict[str, str]:
    return os.environ | _cache_settings()
