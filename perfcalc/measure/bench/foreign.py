"""Reads the problems of KernelBench and of GPU MODE as marked functions."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any

import torch

from perfcalc.errors import InputError
from perfcalc.measure.bench.marks import Benchmark
from perfcalc.measure.checking.draws import vary_constant_parameters
from perfcalc.measure.checking.pretence import cpu_as_cuda
from perfcalc.measure.tensors import same_bits, tensors_in
from perfcalc.workloads.readers.python_file import parameters_of

_FORMS = {"ModelNew": ("Model", "get_inputs"), "custom_kernel": ("generate_input", "ref_kernel")}


def foreign_benchmarks(
    own: Mapping[str, Any], problem: Mapping[str, Any], path: str
) -> list[Benchmark]:
    """`own` holds the names of the answer's file, and `problem` those of the reference's."""
    names, found = {**own, **problem}, []
    for answer, needed in _FORMS.items():
        if answer not in own:
            continue
        if missing := [name for name in needed if name not in names]:
            raise InputError(
                f"{path}: it has {answer} but no {missing[0]}; add --reference FILE.py"
            )
        read = _kernelbench if answer == "ModelNew" else _gpu_mode
        function, inputs, reference = map(_without_a_gpu, read(own[answer], names))
        found.append(Benchmark(function, answer, None, inputs, reference, varies_weights=False))
    return found


def _kernelbench(answer: Any, names: Mapping[str, Any]) -> tuple[Callable[..., Any], ...]:
    """The problem's model is an input. The answer's is not, as an extension cannot be copied."""

    @cache
    def models(device: torch.device) -> tuple[Any, Any]:
        built = []
        for kind in (names["Model"], answer):
            with torch.random.fork_rng([]):  # the same seed gives both the same weights
                torch.default_generator.manual_seed(0)
                arguments = names["get_init_inputs"]() if "get_init_inputs" in names else ()
                built.append(kind(*arguments).requires_grad_(False).to(device))
        _vary_alike(*built)
        return built[0], built[1]

    def inputs(device: torch.device) -> tuple[Any, ...]:
        return models(device)[0], *names["get_inputs"]()

    def function(model: torch.nn.Module, *arguments: Any) -> Any:
        return models(next(tensors_in(arguments)).device)[1](*arguments)

    def reference(model: torch.nn.Module, *arguments: Any) -> Any:
        buffers = {
            name: x.clone() for name, x in model.named_buffers()
        }  # a batch norm writes these
        return torch.func.functional_call(model, buffers, arguments)

    return function, inputs, reference


def _vary_alike(problem: torch.nn.Module, answer: torch.nn.Module) -> None:
    """Varies each weight that the answer has too, under the same name or else with equal values.

    An answer may hold a weight in another form. One that holds none cannot be using them.
    """
    old, free = dict(problem.named_parameters()), dict(answer.named_parameters())
    if not list(tensors_in([vars(each) for each in answer.modules()])):
        vary_constant_parameters(old.values())
    for name in sorted(old, key=lambda name: name not in free):
        equal = (key for key in (name, *free) if key in free and same_bits(free[key], old[name]))
        if (key := next(equal, None)) is not None:
            vary_constant_parameters([old[name]])
            free.pop(key).copy_(old[name])


def _gpu_mode(answer: Any, names: Mapping[str, Any]) -> tuple[Callable[..., Any], ...]:
    def inputs(**sizes: Any) -> tuple[Any]:
        return (names["generate_input"](**sizes),)

    sizes = [
        each.replace(kind=each.KEYWORD_ONLY, default=0 if name == "seed" else each.default)
        for name, each in parameters_of(names["generate_input"]).items()
    ]
    inputs.__signature__ = inspect.Signature(sizes)  # type: ignore[attr-defined]
    return answer, inputs, names["ref_kernel"]


def _without_a_gpu(function: Callable[..., Any]) -> Callable[..., Any]:
    """KernelBench and GPU MODE files take a GPU for granted, and assert that tensors are on it."""
    if torch.cuda.is_available():
        return function

    @wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        with cpu_as_cuda(is_for_all=True):
            return function(*args, **kwargs)

    return run
