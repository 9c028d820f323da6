"""Find the command, parse its arguments from its signature, and turn the user's mistakes into messages."""

import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from sprl.errors import SprlError

# Each is the function of that name in the module, or a dict of such functions for a command with subcommands.
COMMANDS = {
    "fit": ("fit", "Fine-tune a model, with analyses at every checkpoint"),
    "validate": ("score", "Score a finished run on validation data"),
    "test": ("score", "Score a finished run on test data"),
    "predict": ("predict", "Label your own sentences"),
    "explain": ("explain", "Show what each word and span contributes to a decision"),
    "analyze": ("analyze", "Run the proto-role paper's studies on a finished run"),
    "faithfulness": ("faithfulness", "Compare GCD-T with other attribution methods"),
    "agreement": ("agreement", "Decompose subject-verb number agreement in language models"),
    "judgments": ("judgments", "Make, simulate and analyze the human experiment"),
    "scales": ("scales", "Project verbs on the stativity, telicity and durativity scales"),
    "imperfective": ("imperfective", "Compare verbs in the simple past and the past progressive"),
    "compare": ("compare", "Compare finished runs in one self-contained page"),
    "dashboard": ("dashboard", "Build the W&B workspace that compares models"),
    "data": ("data", "Count, export or passivize data without training"),
}


def usage() -> str:
    commands = "".join(f"  {name:<14}{summary}\n" for name, (_, summary) in COMMANDS.items())
    return f"usage: sprl COMMAND [options]\n\n{commands}\n`sprl COMMAND --help` lists a command's options."


def run(name: str, arguments: list[str]) -> None:
    if name not in COMMANDS:
        hint = "".join(f" Did you mean {match}?" for match in get_close_matches(name, COMMANDS, n=1))
        raise SprlError(f"There is no command {name!r}.{hint}\n\n{usage()}")
    command = getattr(import_module(f"sprl.cli.{COMMANDS[name][0]}"), name)
    if name == "fit":  # LightningCLI has a parser of its own
        command(arguments)
    else:
        from sprl.cli.arguments import call

        call(command, arguments, f"sprl {name}")


def main(arguments: Sequence[str] | None = None) -> None:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name in ("-h", "--help"):
        print(usage())
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("JSONARGPARSE_DEPRECATION_WARNINGS", "off")  # about calls that LightningCLI makes
    try:
        run(name, rest)
    except BrokenPipeError:  # as in `sprl data export | head`; Python flushes stdout once more on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SprlError, OSError) as error:
        raise SystemExit(f"sprl: {error}") from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
