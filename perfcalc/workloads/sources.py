"""Tells the user's own functions from the plumbing around them."""

import re
import sys
from functools import cache

_LIBRARIES = """
    torch functorch torchgen torchvision torchaudio triton numpy scipy pandas PIL cv2 sympy einops
    jax jaxlib flax optax absl accelerate deepspeed lightning pytorch_lightning lightning_fabric
    datasets pyarrow tokenizers safetensors tqdm rich wandb tensorboard yaml typing_extensions wrapt
    IPython ipykernel ipykernel_launcher traitlets tornado zmq uvloop ray pytest _pytest pluggy
    click typer hydra perfcalc
"""
_LIKELIER_A_USERS = {"profile", "trace", "code", "test", "token", "cmd", "site", "sched", "wave"}
_PLUMBING = {*_LIBRARIES.split(), *sys.stdlib_module_names} - _LIKELIER_A_USERS
_INSTALLED = re.compile(r".*(?:(?:site|dist)-packages|[Ll]ib/python[\d.]*)/")
_GENERATED = re.compile(r"torchinductor|^<(?!ipython|stdin)|^transformers/utils/")


@cache
def source_of(file: str, line: int | str, function: str) -> str | None:
    """`FILE:LINE FUNCTION`, or None for plumbing, a lambda or a comprehension."""
    file = _INSTALLED.sub("", file.replace("\\", "/"))
    is_plumbing = file.partition("/")[0].removesuffix(".py") in _PLUMBING or _GENERATED.search(file)
    is_unnamed = function.startswith("<") and function != "<module>"
    return None if is_plumbing or is_unnamed else f"{file}:{line} {function}"
