"""Runs the `clshim` command, and returns its JSON."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Union

from ._files import command

Word = Union[str, "os.PathLike[str]"]
Option = Union[bool, int, float, Word, Sequence[str], None]

# These take one value at a time. Any other takes a list with commas.
_REPEATED = ("ignore",)


def environment() -> dict[str, str]:
    """Tells the command of an environment that this Python is in, even if it is not activated."""
    variables = dict(os.environ)
    if sys.prefix != sys.base_prefix:
        variables["VIRTUAL_ENV"] = sys.prefix
    elif Path(sys.prefix, "conda-meta").is_dir():
        variables.pop("VIRTUAL_ENV", None)
        variables["CONDA_PREFIX"] = sys.prefix
    return variables


def _facts(name: str, words: Sequence[Word]) -> dict[str, Any]:
    """What the program printed goes on to sys.stderr, where a notebook or pytest shows it."""
    argv = [command(), name, "--json", *words]
    done = subprocess.run(argv, env=environment(), capture_output=True, check=False)
    printed = done.stderr.decode(errors="replace")
    if not done.stdout:
        raise RuntimeError(printed.strip())
    print(printed, end="", file=sys.stderr)
    facts: dict[str, Any] = json.loads(done.stdout)
    return facts


def _option(name: str, value: Option) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, os.PathLike):
        return [f"{flag}={os.fspath(value)}"]
    if isinstance(value, (str, int, float)):
        return [f"{flag}={value}"]
    if name in _REPEATED:
        return [f"{flag}={each}" for each in value]
    return [f"{flag}={','.join(value)}"]


def _on_program(name: str, argv: Sequence[Word], options: dict[str, Option]) -> dict[str, Any]:
    if isinstance(argv, (str, os.PathLike)):
        raise TypeError(f"argv is a list of a program and its arguments, such as [{argv!r}]")
    words = [word for option, value in options.items() for word in _option(option, value)]
    return _facts(name, [*words, "--", *argv])


def doctor(*arguments: Word) -> dict[str, Any]:
    """The facts of `clshim doctor --json`, which gets these further arguments."""
    return _facts("doctor", arguments)


def check(argv: Sequence[Word], **options: Option) -> dict[str, Any]:
    """The facts of `clshim check --json` for a program. Each keyword is one of its options."""
    return _on_program("check", argv, options)


def compare(
    argv: Sequence[Word], drivers: str | Sequence[str], **options: Option
) -> dict[str, Any]:
    """The facts of `clshim compare --json` for a program, from the first driver to the second."""
    return _on_program("compare", argv, {"drivers": drivers, **options})
