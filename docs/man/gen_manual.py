"""Fills a man page in with the settings table. usage: gen_manual.py PAGE.in settings.def PAGE"""

import re
import sys
from pathlib import Path


def main(template: Path, table: Path, page: Path) -> None:
    row = r'^SETTING\(\w+, +"(\w+)", +\w+, +"(.*?)", .*?, "(.*)"\)$'
    rows = re.findall(row, table.read_text(encoding="utf-8"), re.MULTILINE)
    entries = (f".TP\n.B {name}\n{words}. Takes {choices}." for name, choices, words in rows)
    settings = "\n".join(entries).replace("-", r"\-")
    page.write_text(template.read_text(encoding="utf-8").replace("@SETTINGS@", settings), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
