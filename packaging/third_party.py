"""Finds the header-only libraries that are compiled in, and passes their notices on.

usage: third_party.py borrow HEADER FOLDER
           Copies a library that the compiler did not find into FOLDER, and prints FOLDER. Prints
           nothing if the build machine lacks it too.
       third_party.py advise HEADER...
           Prints how to get these, with and without root.
       third_party.py notices FILE HEADER=FOLDER...
           Writes their notices. An empty FOLDER stands for the usual places.
       third_party.py bundle
           For `meson dist`: adds every library and licence to the source archive.
"""

from __future__ import annotations

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BUNDLE = "third_party"
APACHE = "Apache-2.0"


@dataclass
class Library:
    name: str
    debian: str
    conda: str = ""


LIBRARIES = {
    "CL/cl_icd.h": Library("OpenCL-Headers", "opencl-c-headers", "opencl-headers"),
    "uthash.h": Library("uthash", "uthash-dev"),
    "jsmn.h": Library("jsmn", "libjsmn-dev"),
    "xxhash.h": Library("xxHash", "libxxhash-dev", "xxhash"),
}

# apt-get keeps its lists in the new folder, so this needs neither root nor the system's lists.
DOWNLOAD = """\
    mkdir -p ~/clshim-headers/partial && (cd ~/clshim-headers &&
      apt="apt-get -qq -o Dir::State::Lists=$PWD -o Dir::Cache=$PWD" &&
      $apt update && $apt download {packages} &&
      for deb in *.deb; do dpkg -x "$deb" .; done)
    export C_INCLUDE_PATH=~/clshim-headers/usr/include"""


def usual_places() -> list[Path]:
    """What a source archive brings comes first, then what the user named or installed."""
    places = [SOURCE / BUNDLE / "include"]
    for variable in ("CPATH", "C_INCLUDE_PATH"):
        places += [Path(word) for word in os.environ.get(variable, "").split(os.pathsep) if word]
    prefixes = [os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX"), sys.prefix]
    for prefix in filter(None, prefixes):
        places += [Path(prefix, "include"), Path(prefix, "Library/include")]
    return [*places, Path("/usr/local/include"), Path("/usr/include")]


def find(header: str) -> Path | None:
    return next((place for place in usual_places() if (place / header).exists()), None)


def copy(header: str, place: Path, folder: Path) -> None:
    """Only the library: a cross compiler must not get the build machine's other headers."""
    subfolder = Path(header).parent
    (folder / subfolder).mkdir(parents=True, exist_ok=True)
    if subfolder.name:
        for path in (place / subfolder).glob("*.h"):
            shutil.copy(path, folder / subfolder)
    else:
        shutil.copy(place / header, folder)


def borrow(header: str, folder: str) -> None:
    place = find(header)
    if place:
        copy(header, place, Path(folder))
        print(folder)


def advice(*headers: str) -> str:
    missing = [LIBRARIES[header] for header in headers]
    packages = " ".join(library.debian for library in missing)
    from_conda = " ".join(library.conda for library in missing if library.conda)
    lines = [
        f"These headers were not found: {', '.join(headers)}.",
        "The source archive (sdist) and the wheels need none of them.",
        f"With root, on Debian or Ubuntu: apt-get install {packages}",
        "Without root, run this in the same shell, and then build again:",
        DOWNLOAD.format(packages=packages),
        "On another system, unpack its packages of them, and name the folder in C_INCLUDE_PATH.",
    ]
    if from_conda:
        lines.append(f"In a conda environment, conda-forge supplies: {from_conda}")
    return "\n".join(lines)


def apache_licence() -> Path | None:
    """The OpenCL headers name their licence, and leave its text to the system."""
    places = [
        SOURCE / BUNDLE / APACHE,
        Path("/usr/share/common-licenses", APACHE),
        Path("/usr/share/licenses/opencl-headers/LICENSE"),
    ]
    return next((path for path in places if path.exists()), None)


def notice_of(path: Path) -> str:
    """Each of these headers opens with a comment that holds its copyright and terms."""
    text = path.read_text(encoding="utf-8")
    comments = (part.partition("*/")[0] for part in text.split("/*")[1:])
    found = next((comment for comment in comments if "copyright" in comment.lower()), None)
    if not found:
        sys.exit(f"{path} has no copyright notice to pass on")
    return "\n".join(line.lstrip(" *").rstrip() for line in found.splitlines()).strip()


def notices(file: str, *choices: str) -> None:
    parts = ["clshim is under the MIT licence. These libraries are compiled into it."]
    for choice in choices:
        header, _, folder = choice.partition("=")
        place = Path(folder) if folder else find(header)
        if not place:
            sys.exit(f"{header} is not in the usual places. Name its folder in C_INCLUDE_PATH")
        parts.append(f"== {LIBRARIES[header].name} ==\n\n{notice_of(place / header)}")
    licence = apache_licence()
    if licence:
        parts.append(f"== {APACHE} ==\n{licence.read_text(encoding='utf-8').rstrip()}")
    Path(file).write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def bundle() -> None:
    folder = Path(os.environ["MESON_PROJECT_DIST_ROOT"], BUNDLE)
    for header in LIBRARIES:
        copy(header, find(header) or sys.exit(advice(header)), folder / "include")
    licence = apache_licence() or sys.exit(f"This system has no text of the {APACHE} licence")
    shutil.copy(licence, folder / APACHE)
    notices(str(folder / "NOTICES"), *(f"{header}={folder}/include" for header in LIBRARIES))


def main(action: str, *words: str) -> None:
    if action == "borrow":
        borrow(*words)
    elif action == "advise":
        print(advice(*words))
    elif action == "notices":
        notices(*words)
    else:
        bundle()


if __name__ == "__main__":
    main(*sys.argv[1:])
