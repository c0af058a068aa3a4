"""Copies a header-only library from the build machine, for a cross compiler to use.

usage: borrow_headers.py HEADER FOLDER
Prints FOLDER, or nothing if the build machine lacks the header too.
"""

import shutil
import sys
from pathlib import Path


def main(header: Path, folder: Path) -> None:
    for system in map(Path, ("/usr/local/include", "/usr/include")):
        if (system / header).exists():
            folder.mkdir(exist_ok=True)
            if header.parent.name:
                shutil.copytree(system / header.parent, folder / header.parent, dirs_exist_ok=True)
            else:
                shutil.copy(system / header, folder)
            print(folder)
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
