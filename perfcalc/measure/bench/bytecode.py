"""Keeps compiled bytecode for a torch that was installed without any, as uv and many images do.

Python then compiles torch's source anew in every process, which is most of a first `bench`.
"""

import os
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# What torch.compile imports, soonest needed first. Torch's own core compiles as it is imported.
_LATER = ("sympy", "torch/_dynamo", "torch/_inductor", "torch/_functorch", "torch/fx", "networkx")
_UNUSED = r"/(tests|benchmarks|physics|parsing|stats|rubi)/"


@cache
def _cache_folder() -> Path | None:
    spec = find_spec("torch")
    if not (spec and spec.origin and spec.cached) or Path(spec.cached).exists():
        return None
    home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    folder, packages = (
        Path(sys.pycache_prefix or home / "perfcalc/bytecode"),
        Path(spec.origin).parents[1],
    )
    if not folder.joinpath(*packages.parts[1:], _LATER[0]).exists():
        for name in _LATER:
            subprocess.Popen(
                [
                    sys.executable,
                    "-X",
                    f"pycache_prefix={folder}",
                    "-m",
                    "compileall",
                    "-qq",
                    f"-j{max(1, (os.cpu_count() or 1) // 5)}",
                    "-x",
                    _UNUSED,
                    packages / name,
                ],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    return folder


def worker_environment() -> dict[str, str]:
    if (folder := _cache_folder()) is None:
        return dict(os.environ)
    return {**os.environ, "PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
