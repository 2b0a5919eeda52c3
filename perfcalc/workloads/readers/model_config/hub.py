"""Fetches a model's config by its name on the Hugging Face Hub: `[OWNER/]MODEL[@REVISION]`."""

import os
import re
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

from perfcalc.errors import InputError, UnavailableError, first_line
from perfcalc.files import FilePath

_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}(@\w[\w./-]{0,95})?", re.ASCII)
_BESIDE = "hf_quant_config.json"


def is_a_name(path: FilePath) -> bool:
    """A path wins, and so does what looks like a mistyped one."""
    if not (isinstance(path, str) and _NAME.fullmatch(path)) or os.path.lexists(path):
        return False
    return not path.lower().endswith((".json", ".jsn", ".yaml", ".yml", ".txt", ".csv", ".py"))


def fetched(name: str) -> str:
    try:
        return _downloaded(name)
    except UnavailableError as error:
        if "/" in name:
            raise
        raise InputError(str(error)) from None  # a lone word is most often a mistyped path


def _downloaded(name: str) -> str:
    if find_spec("huggingface_hub") is None:
        raise UnavailableError(
            f"{name}: there is no such file; to fetch a model's config by its name, run: "
            "pip install huggingface_hub"
        )
    from huggingface_hub import constants, errors, hf_hub_download

    model, _, revision = name.partition("@")
    download = partial(hf_hub_download, model, revision=revision or None, library_name="perfcalc")
    try:
        config = download("config.json")
        with suppress(errors.EntryNotFoundError):  # few checkpoints have one
            download(_BESIDE)
        return str(config)
    except errors.RevisionNotFoundError:
        raise InputError(f"{name}: {model} has no such branch, tag or commit") from None
    except errors.GatedRepoError:
        raise UnavailableError(
            f"{name} is gated; accept its terms at {constants.ENDPOINT}/{model}, then set HF_TOKEN "
            "or run: hf auth login"
        ) from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InputError(
            f"{name}: there is no such file, nor such a model on the Hub; check the spelling, and "
            "set HF_TOKEN for a private one"
        ) from None
    except errors.LocalEntryNotFoundError as error:
        if isinstance(error.__cause__, errors.HfHubHTTPError):
            raise UnavailableError(
                f"{name}: the Hub answered {error.__cause__.response.status_code}; check HF_TOKEN, "
                "or give the path of its config.json"
            ) from None
        cause = "HF_HUB_OFFLINE is set" if constants.HF_HUB_OFFLINE else "the Hub cannot be reached"
        raise UnavailableError(
            f"{name}: there is no such file, it is not in the cache, and {cause}; give the path of "
            "its config.json"
        ) from None
    except errors.EntryNotFoundError:
        raise InputError(
            f"{name} has no config.json; name the model that it was made from"
        ) from None
    except Exception as error:  # the HTTP client's own, whose kinds vary between releases
        raise UnavailableError(
            f"{name}: the Hub did not give its config ({first_line(error)})"
        ) from None
