"""Turns a text into C strings, one for each line. Usage: gen_lines.py INPUT OUTPUT."""

import json
import sys
from pathlib import Path

lines = Path(sys.argv[1]).read_text(encoding="ascii").splitlines(keepends=True)
Path(sys.argv[2]).write_text("".join(f"{json.dumps(line)},\n" for line in lines), encoding="ascii")
