"""Reads and checks the flags of `llm` that only serving takes."""

from itertools import product
from typing import NamedTuple

from perfcalc import display, units
from perfcalc.api.common import inputs
from perfcalc.api.llm import arguments
from perfcalc.api.llm.arguments import MOST_TOKENS, Counts
from perfcalc.errors import InputError
from perfcalc.files import FilePath
from perfcalc.models.llm.batch import Limits
from perfcalc.units import Quantity
from perfcalc.workloads.llm.decoder import Decoder
from perfcalc.workloads.llm.passes import USUAL_PROMPT, usual_lengths
from perfcalc.workloads.readers.model_config import read_decoder

_MOST_REQUESTS_PER_S, _MOST_DRAFTED = 10**7, 64
_USUAL_DRAFTED, _USUAL_ACCEPTANCE = 3, 0.7
_RATE = units.Dimension(
    "rate", "20 (a second) or 600/min", {"/s": 1, "/min": 1 / 60, "/h": 1 / 3600, "/day": 1 / 86400}
)
_PERCENTILE = units.Dimension("percentile", "99", {"%": 1})


class DraftChoice(NamedTuple):
    decoder: Decoder
    tokens: int
    acceptance: float
    is_own: bool


class ServingOptions(NamedTuple):
    """The flags that only serving takes, as they were given."""

    prompt: Counts
    context: int | str | None
    generate: Counts
    requests: FilePath | None
    concurrency: Counts
    rate: Quantity | None
    max_tpot: Quantity | None
    max_ttft: Quantity | None
    percentile: Quantity | None
    chunk: int | str | None
    max_running: int | str | None
    prefix: int | str | None
    draft: FilePath | None
    draft_tokens: int | str | None
    acceptance: Quantity | None
    prefill_chip: object
    against: FilePath | None
    kv_dtype: str | None
    measure: bool

    @property
    def for_a_server(self) -> dict[str, object]:
        """Gives the flags that a lone batch has no use for."""
        shared = ("prompt", "context", "generate", "max_tpot", "max_ttft", "kv_dtype", "measure")
        return {name: value for name, value in self._asdict().items() if name not in shared}

    def limits(self) -> Limits:
        limits = Limits(_limit(self.max_ttft, "--max-ttft"), _limit(self.max_tpot, "--max-tpot"))
        if self.percentile is None:
            return limits
        text = str(self.percentile).lower().removeprefix("p")
        if not 1 <= (found := units.parse_quantity(text, _PERCENTILE, "--percentile")) <= 99.9:
            raise InputError("--percentile: give one from 1 to 99.9, like 99")
        return limits._replace(percentile=found)

    def requests_per_s(self) -> float | None:
        rate = None if self.rate is None else units.parse_quantity(self.rate, _RATE, "--rate")
        if rate and rate > _MOST_REQUESTS_PER_S:
            raise InputError(
                f"--rate: past the limit of {_MOST_REQUESTS_PER_S:,} requests a second"
            )
        return rate

    def lengths(self, decoder: Decoder) -> list[tuple[int, int]]:
        """Gives every combination of a prompt's and an answer's length."""
        prompts = arguments.counts(self.prompt, "--prompt", MOST_TOKENS)
        answers = arguments.counts(self.generate, "--generate", MOST_TOKENS)
        arguments.check_size(len(prompts), len(answers), flag="--prompt")
        context = inputs.optional_count(self.context, "--context", MOST_TOKENS)
        pairs = product(prompts or [0], answers or [0])
        return [_prompt_and_answer(decoder, prompt, answer, context) for prompt, answer in pairs]

    def draft_for(self, decoder: Decoder, warnings: list[str]) -> DraftChoice | None:
        if self.draft is None:
            unused = {"draft_tokens": self.draft_tokens, "acceptance": self.acceptance}
            inputs.refuse_unused("it is for speculative decoding; add --draft", **unused)
            return None
        if (is_own := self.draft == "self") and not decoder.has_prediction_layers:
            raise InputError(
                f"--draft: {decoder.name} has no multi-token prediction layers; give the config "
                "of a smaller model"
            )
        small = decoder.prediction_layer() if is_own else read_decoder(self.draft)
        if abs(small.vocabulary / decoder.vocabulary - 1) > 0.01:  # some are only padded otherwise
            warnings.append(f"{small.name} has another vocabulary, which most servers refuse.")
        tokens = inputs.optional_count(self.draft_tokens, "--draft-tokens", _MOST_DRAFTED)
        if self.acceptance is None:
            acceptance = _USUAL_ACCEPTANCE
            warnings.append(
                f"Each drafted token is assumed to be accepted {display.percent(acceptance)} of "
                "the time; measure yours, and pass --acceptance."
            )
        else:
            acceptance = arguments.share(self.acceptance, "--acceptance", allow_zero=True)
        return DraftChoice(small, tokens or _USUAL_DRAFTED, acceptance, is_own)


def _limit(value: Quantity | None, flag: str) -> float | None:
    """A number from Python is in seconds. Text needs a unit, as `30` may mean milliseconds."""
    value = f"{value}s" if isinstance(value, int | float) else value
    dimension = units.TIME._replace(example="30ms")
    return None if value is None else units.parse_quantity(value, dimension, flag)


def _prompt_and_answer(
    decoder: Decoder, prompt: int, answer: int, context: int | None
) -> tuple[int, int]:
    if answer:
        prompt = prompt or (max(1, context - answer) if context else USUAL_PROMPT)
        if context not in (None, prompt + answer):
            raise InputError("--context: it is --prompt and --generate together; give two of them")
        return prompt, answer
    prompt, context = usual_lengths(decoder, prompt, context)
    if prompt > context:
        raise InputError(f"--context: it includes the prompt, so give {prompt:,} or more")
    return prompt, context - prompt
