"""Models of `transformers` with no weights: from `from_pretrained`, a hub name or a config."""

import copy
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from perfcalc.dtypes import parse_dtype
from perfcalc.errors import InputError, UnavailableError, first_line
from perfcalc.files import note_input
from perfcalc.workloads.readers.model_config.hub import fetched, is_a_name
from perfcalc.workloads.readers.module.step import Built
from perfcalc.workloads.readers.module.tensors import dtype_of

_WHERE = ("cache_dir", "local_files_only", "token", "revision", "subfolder")
_LENGTH, _IMAGE_SIDE, _AUDIO_SAMPLES = 512, 224, 160_000
_PREDICTS_TOKENS = ("CausalLM", "MaskedLM", "LMHeadModel", "ConditionalGeneration")


def _stored_type(config: Any) -> Any:
    """A quantized checkpoint that names no type is taken to unpack to bf16."""
    usual = torch.bfloat16 if hasattr(config, "quantization_config") else torch.float32
    return config.dtype or config.get_text_config().dtype or usual


def _from_its_config(kind: Any, /, *args: Any, config: Any = None, **named: Any) -> Any:
    from transformers import GenerationConfig, PreTrainedConfig

    name, *others = args or [named.pop("pretrained_model_name_or_path")]
    dtype, where = named.pop("dtype", None), {k: named[k] for k in _WHERE if k in named}
    dtype = named.pop("torch_dtype", None) if dtype is None else dtype
    if isinstance(config, PreTrainedConfig):
        config = copy.deepcopy(config)
    else:
        config, _ = kind.config_class.from_pretrained(
            config or name, return_unused_kwargs=True, **named
        )
    if named.get("quantization_config"):
        config.quantization_config = named["quantization_config"]
    known = {*inspect.signature(kind).parameters, "attn_implementation", "experts_implementation"}
    model = kind._from_config(
        config,
        *others,
        dtype=_stored_type(config) if dtype in (None, "auto") else dtype,
        **{key: value for key, value in named.items() if key in known},
    )
    if model.can_generate():
        with suppress(OSError):  # most models have none
            model.generation_config = GenerationConfig.from_pretrained(name, **where)
    return model.eval()


@contextmanager
def without_weights() -> Iterator[None]:
    """Makes `from_pretrained` read only the config, and attention and beams run with no GPU."""
    with ExitStack() as patches:
        if "transformers" in sys.modules:
            from transformers import GenerationMixin, PreTrainedModel

            def goes_on(_improves: Any, _finished: Any, stopped: Any, *_: Any) -> Any:
                return ~stopped.all()

            def attention(model: Any, name: str | None, *rest: Any, **named: Any) -> Any:
                if name and "flash" in name:  # its package runs only on a GPU
                    model.replaced_attention, name = name, "sdpa"
                return choose(model, name, *rest, **named)

            choose = PreTrainedModel._check_and_adjust_attn_implementation
            patches.enter_context(patch.object(PreTrainedModel, choose.__name__, attention))
            loader, test = classmethod(_from_its_config), staticmethod(goes_on)
            patches.enter_context(patch.object(PreTrainedModel, "from_pretrained", loader))
            patches.enter_context(
                patch.object(GenerationMixin, "_beam_search_has_unfinished_sequences", test)
            )
        yield


def names_a_config(target: str) -> bool:
    return target.lower().endswith(".json") or Path(target).is_dir() or is_a_name(target)


def _read_config(target: str) -> Any:
    path = Path(fetched(target) if is_a_name(target) else target).expanduser()
    if not (path := path / "config.json" if path.is_dir() else path).is_file():
        raise InputError(f"{path}: no such file; check the path")
    if find_spec("transformers") is None:
        raise UnavailableError(
            f"{target}: building it needs transformers; pip install transformers"
        )
    from transformers import AutoConfig

    note_input(path)
    try:
        return AutoConfig.from_pretrained(path, trust_remote_code=False)
    except Exception as error:  # each family checks its own keys, with its own kinds of error
        raise InputError(
            f"{target}: transformers cannot read it ({first_line(error)}); write a function that "
            "builds it, or try `perfcalc llm`"
        ) from None


def _class_of(config: Any) -> Any:
    """Returns the class that the config names, or else its family's language model or body."""
    import transformers

    for name in config.architectures or ():
        if kind := getattr(transformers, name, None):
            return kind
    is_seq2seq = config.is_encoder_decoder
    heads = "SEQ_TO_SEQ_CAUSAL_LM" if is_seq2seq else "MASKED_LM", "CAUSAL_LM"
    tables = [*(f"MODEL_FOR_{head}_MAPPING" for head in heads), "MODEL_MAPPING"]
    for table in (getattr(transformers, name) for name in tables):
        if type(config) in table:
            return table[type(config)]
    raise InputError(f"{config.model_type}: its config names no class that transformers has")


def config_function(target: str, *, train: bool) -> Callable[..., Built]:
    """Returns a function of `batch`, `length` and `dtype` that builds the model and its inputs."""
    config = _read_config(target)
    kind, text = _class_of(config), config.get_text_config()
    main, accepted = kind.main_input_name, inspect.signature(kind.forward).parameters
    main = main if isinstance(main, str) else main[0]
    vision = getattr(config, "vision_config", None) or getattr(config, "encoder", config)
    side = getattr(vision, "image_size", None) or _IMAGE_SIDE
    positions = getattr(text, "max_target_positions", getattr(text, "max_position_embeddings", 0))
    usual_length = min(_LENGTH, positions) if positions and positions > 0 else _LENGTH
    is_paired = "pixel_values" in accepted and "return_loss" in accepted  # as CLIP is
    has_text = (
        main == "input_ids" or (config.is_encoder_decoder and kind.can_generate()) or is_paired
    )
    usual_type = dtype_of(_stored_type(config)).name

    def build(batch: int = 1, length: int = usual_length, dtype: str = usual_type) -> Built:
        if length > (positions or length) > 0 and has_text and not hasattr(text, "rope_parameters"):
            raise InputError(f"length: {target} has only {positions:,} positions")
        torch_type = getattr(torch, str(parse_dtype(dtype, "dtype").torch_name))
        model, inputs = kind._from_config(copy.deepcopy(config), dtype=torch_type), dict[str, Any]()
        # Ids at both ends of a vocabulary stand for padding, images and the like.
        words = getattr(text, "vocab_size", 0) or getattr(config, "vocab_size", 4)
        ids = torch.randint(words // 4, words // 2, (batch, length))
        if main == "pixel_values" or is_paired:
            sides = side if isinstance(side, list | tuple) else (side, side)
            frames = [vision.num_frames] if hasattr(vision, "num_frames") else []
            shape = (batch, *frames, getattr(vision, "num_channels", 3), *sides)
            inputs["pixel_values"] = torch.randn(shape, dtype=torch_type)
        elif main == "input_values":
            inputs[main] = torch.randn(batch, length, dtype=torch_type)
        elif main == "input_features" and hasattr(config, "num_mel_bins"):
            shape = (batch, config.num_mel_bins, 2 * config.max_source_positions)
            inputs[main] = torch.randn(shape, dtype=torch_type)
        elif main != "input_ids":
            raise InputError(
                f"{target}: perfcalc cannot make up its {main}; write a function that returns the "
                "model and its inputs"
            )
        if main == "input_ids" or is_paired:
            inputs["input_ids"] = ids
        if has_text and config.is_encoder_decoder and "decoder_input_ids" in accepted:
            inputs["decoder_input_ids"] = ids
        if train and has_text and (kind.can_generate() or kind.__name__.endswith(_PREDICTS_TOKENS)):
            inputs["labels"] = ids
        options = {"use_cache": False, "return_loss": True} if train else {}
        return model, inputs | {key: x for key, x in options.items() if key in accepted}

    def of_audio(batch: int = 1, length: int = _AUDIO_SAMPLES, dtype: str = usual_type) -> Built:
        return build(batch, length, dtype)

    def of_images(batch: int = 1, dtype: str = usual_type) -> Built:
        return build(batch, 1, dtype)

    return of_audio if main == "input_values" else build if has_text else of_images
