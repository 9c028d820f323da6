"""Call a typed function from a command line. Its signature gives the options, and its docstring their help."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from jsonargparse import ArgumentParser, auto_cli


def call(command: Callable[..., Any] | Mapping[str, Callable[..., Any]], arguments: list[str], prog: str) -> None:
    if not callable(command):
        if arguments and arguments[0] in command:
            return call(command[arguments[0]], arguments[1:], f"{prog} {arguments[0]}")
        return auto_cli(dict(command), args=arguments, prog=prog)  # which lists the subcommands
    parameters = inspect.signature(command).parameters
    summary = (command.__doc__ or "").partition("Args:")[0].strip()
    parser = ArgumentParser(prog=prog, description=summary)
    several = [name for name, parameter in parameters.items() if parameter.kind is parameter.VAR_POSITIONAL]
    for name in several:  # jsonargparse passes over *args
        described = re.search(rf"{name}: (.*)", command.__doc__ or "")
        parser.add_argument(name, nargs="+", help=described and described[1])
    parser.add_function_arguments(command, as_positional=True, as_group=False)
    values = parser.instantiate_classes(parser.parse_args(_spelt_out(arguments, vars(parser.get_defaults()))))
    given = [value for name in several for value in values.pop(name)]
    return command(*given, **values.as_dict())  # vars() would disguise an option named `items` or `keys`


def _spelt_out(arguments: list[str], defaults: Mapping[str, Any]) -> list[str]:
    """Read `--dry-run` as jsonargparse's `--dry_run=true`."""
    spelt = []
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        flag, equals, value = word.partition("=")
        if flag.startswith("--") and (name := flag[2:].replace("-", "_")) in defaults:
            is_bare = not equals and following.lower() not in ("true", "false")
            word = f"--{name}=true" if is_bare and isinstance(defaults[name], bool) else f"--{name}{equals}{value}"
        spelt.append(word)
    return spelt
