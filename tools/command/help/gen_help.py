"""Generates the help pages, the man page and the completion from the table of commands.

usage: gen_help.py MAN.in COMPLETION.in PAGES.def MAN COMPLETION
"""

from __future__ import annotations

import json
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from command_table import COMMANDS, Command

WIDTH = 80


def wrapped(text: str, indent: int = 0) -> str:
    margin = " " * indent
    return textwrap.fill(
        text, WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def page(command: Command) -> Iterator[str]:
    start = "usage:"
    for usage in command.usages:
        yield f"{start} clshim {command.name} {usage}"
        start = "   or:"
    yield from ("", wrapped(command.about), "")
    if command.options:
        yield "Options:"
        for option in command.options:
            yield from (f"  {option.form}", wrapped(option.help, 6))
        yield ""
    yield from ("Example:", f"  clshim {command.example}")


def pages() -> Iterator[str]:
    """Each line is a string of its own, since C limits the length of one."""
    for command in COMMANDS:
        lines = "\n".join(page(command)).split("\n")
        words = [command.name, command.summary, *lines]
        yield f"PAGE({', '.join(map(json.dumps, words))})"


def roff(text: str) -> str:
    return "\\&" + text.replace("-", r"\-").replace("'", r"\(aq")


def manual() -> Iterator[str]:
    for command in COMMANDS:
        yield from (f".SS {command.name}", ".nf")
        yield from (".B " + roff(f"clshim {command.name} {usage}") for usage in command.usages)
        yield from (".fi", ".PP", roff(command.about))
        for option in command.options:
            yield from (".TP", f".B {roff(option.form)}", roff(option.help))
        yield from (".PP", "For example:", ".B " + roff(f"clshim {command.example}"))


def completion() -> Iterator[str]:
    yield f"    '') echo {' '.join(command.name for command in COMMANDS)} --help --version ;;"
    for command in COMMANDS:
        yield f"    {command.name}) echo {' '.join(o.name for o in command.options)} ;;"
        for option in command.options:
            if option.value:
                yield f"    '{command.name} {option.name}') echo '{option.value}' ;;"


def fill(template: Path, mark: str, lines: Iterator[str], output: Path) -> None:
    text = template.read_text(encoding="utf-8")
    output.write_text(text.replace(mark, "\n".join(lines)), encoding="utf-8")


def main(man_in: Path, completion_in: Path, table: Path, man: Path, script: Path) -> None:
    table.write_text("\n".join(pages()) + "\n", encoding="utf-8")
    fill(man_in, "@COMMANDS@", manual(), man)
    fill(completion_in, "@TABLE@", completion(), script)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
