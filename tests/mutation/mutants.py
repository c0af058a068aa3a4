"""Lists the small faults that can be planted in a C file.

Mull is in no distribution that we build on, and most of universalmutator's mutants of this code do
not compile.
"""

import re
from dataclasses import dataclass
from pathlib import Path

CHANGES = [
    (r" == ", " != "),
    (r" != ", " == "),
    (r" < ", " <= "),
    (r" <= ", " < "),
    (r" > ", " >= "),
    (r" >= ", " > "),
    (r"&&", "||"),
    (r"\|\|", "&&"),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" \+= ", " = "),
    (r"\btrue\b", "false"),
    (r"\bfalse\b", "true"),
    (r"!(?=[\w(*])", ""),
    (r"\bcontinue;", "break;"),
    # A call that stands alone is left out. Only a leak checker would miss one that frees.
    (r"(?m)(?<=    )(?!if|for|while|return|switch|\w*free)\w+\([^;{}]*\);$", ";"),
]
NOT_CODE = r"""(?sm)/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^#(?:\\\n|[^\n])*"""


@dataclass
class Mutant:
    path: Path
    start: int
    end: int
    new: str

    def planted_in(self, text):
        return text[: self.start] + self.new + text[self.end :]

    def described(self, text):
        number = text.count("\n", 0, self.start)
        before = text.split("\n")[number].strip()
        after = self.planted_in(text).split("\n")[number].strip()
        return f"{self.path}:{number + 1}\n    - {before}\n    + {after}"


def mutants_of(path, text):
    code = re.sub(NOT_CODE, lambda found: "_" * len(found[0]), text)
    return [
        Mutant(path, *found.span(), new)
        for pattern, new in CHANGES
        for found in re.finditer(pattern, code)
    ]
