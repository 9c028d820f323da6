"""Load a model from the hub, a folder or a run, and keep it as it was while it is studied."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)
from transformers.utils import logging

from sprl.errors import SprlError
from sprl.kernels import fused
from sprl.models.run import RunFolder


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def locate(name: str | Path) -> str:
    """What `from_pretrained` needs for a hub name, a model's folder or a run."""
    return str(RunFolder.open(name).finished_model() if RunFolder(Path(name)).exists() else name)


@contextmanager
def translated(failure: str) -> Iterator[None]:
    """Turn transformers' errors into messages, and drop its table of unused weights: the callers check what matters."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    bars = logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **{**options, "disable": True}))
    try:
        yield
    except SprlError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise SprlError(f"{failure}: {str(error).strip().splitlines()[0]}") from error
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(bars)


def load_config(name: str | Path) -> PreTrainedConfig:
    with translated(f"Cannot load the model {name}"):
        return AutoConfig.from_pretrained(locate(name), trust_remote_code=False)


def load_model(
    name: str | Path, kind: Any = AutoModel, *, new_head: bool = False, **options: Any
) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """A float32 model in eval mode on the CPU, and its tokenizer. `kind` is a transformers auto class.

    Weights that the files lack would be random, so they are an error unless a `new_head` is wanted.
    """
    with translated(f"Cannot load the model {name}"):
        source = locate(name)
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model, loaded = kind.from_pretrained(
            source,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
            ignore_mismatched_sizes=new_head,
            **options,
        )
    unread = ("pooler.",) if kind is AutoModel else ()  # a bare encoder's pooler never touches its hidden states
    missing = sorted(key for key in loaded["missing_keys"] if not key.startswith(unread))
    if missing and not new_head:
        raise SprlError(
            f"{name} has no trained weights for {missing[0]}, so it cannot serve as {type(model).__name__}."
        )
    for path, module in list(model.named_modules()):
        if (faster := fused(module)) is not module:
            model.set_submodule(path, faster)
    return model.eval(), tokenizer


@contextmanager
def frozen(model: torch.nn.Module) -> Iterator[None]:
    """No dropout, gradients or autocast inside; every submodule's mode is put back afterwards."""
    modes = [(module, module.training) for module in model.modules()]
    model.eval()
    try:
        with torch.no_grad(), torch.autocast(next(model.parameters()).device.type, enabled=False):
            yield
    finally:
        for module, training in modes:
            module.training = training
