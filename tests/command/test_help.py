"""The help pages, which come from one table, against the options that the commands take."""

import re

import pytest

from command_table import COMMANDS
from commands import clshim
from harness import SOURCE

each_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)


@each_command
def test_command_has_its_own_page_with_each_option_and_an_example(linux, command):
    page = clshim(linux, command.name, "--help").out
    assert page.startswith(f"usage: clshim {command.name} ")
    assert re.findall(r"^  (--.*)\n      \w", page, re.M) == [o.form for o in command.options]
    assert page.endswith(f"Example:\n  clshim {command.example}\n")
    assert clshim(linux, "help", command.name).out == page
    assert re.search(rf"^  {command.name} +{command.summary}$", clshim(linux, "-h").out, re.M)


@each_command
def test_command_takes_each_option_of_its_page(linux, command):
    def complaint(*words):
        return clshim(linux, command.name, *words, "--no-such", check=False).err

    values = {"N": "1", "X": "0.5", "SECONDS": "1", "SIZE": "1M", "RANGES": "1", "A,B": "a,b"}
    values.update({"KIND[:KERNEL]": "crashes", "DIR": "."})
    for option in command.options:
        value = values.get(option.value, option.value.split("|")[0])
        assert complaint(option.name, *value.split()) == complaint(), option.name


def test_every_option_that_the_source_takes_is_on_a_page():
    source = "".join(path.read_text() for path in (SOURCE / "tools").rglob("*.c"))
    taken = set(re.findall(r'\{"(--[\w-]+)",\s+OPTION_', source))
    assert len(taken) > 20
    assert taken - {option.name for command in COMMANDS for option in command.options} == set()


def test_help_after_the_options_is_the_programs(linux):
    assert clshim(linux, "run", "--sync", "--help").out.startswith("usage: clshim run")
    for words in (["printf", "%s", "--help"], ["--", "printf", "%s", "--help"]):
        assert clshim(linux, "run", *words).out == "--help"
    assert clshim(linux, "help", "heal", check=False).status == 2
