"""The profile of one block of code, for a process that never exits, such as a notebook's."""

from __future__ import annotations

import contextlib
import ctypes
import html
import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ._files import library

Row = dict[str, Any]

_IDENTITY = ("kind", "driver", "device", "name")
_SUMS = ("count", "untimed", "total_ns", "bytes")
_HEADINGS = ("name", "count", "total ms", "mean ms", "bytes", "driver", "device")
_NUMBERS = range(1, 5)  # those columns are set to the right
_FIRST_ROOM = 65536

if sys.platform == "win32":
    _Library, _Function = ctypes.WinDLL, ctypes.WINFUNCTYPE
else:
    _Library, _Function = ctypes.CDLL, ctypes.CFUNCTYPE


def _reader() -> Callable[..., int]:
    ask = _Library(str(library())).clGetExtensionFunctionAddress
    ask.restype = ctypes.c_void_p
    address = ask(b"clGetProfileCLSHIM")
    if not address:
        raise RuntimeError(
            "the profile is off. Call clshim.activate(profile=True) before the first OpenCL call"
        )
    return _Function(ctypes.c_int, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_void_p)(address)


def _totals() -> dict[str, Any]:
    """Of the whole process so far. Another thread may add rows between two tries."""
    read = _reader()
    size = ctypes.c_size_t(_FIRST_ROOM)
    while True:
        text = ctypes.create_string_buffer(size.value)
        status = read(len(text), text, ctypes.byref(size))
        if status == 0:
            totals: dict[str, Any] = json.loads(text.value)
            return totals
        if size.value <= len(text):
            raise RuntimeError(f"the profile cannot be read: OpenCL error {status}")


def _identity(row: Row) -> tuple[Any, ...]:
    return tuple(row[key] for key in _IDENTITY)


def _added(before: Row, after: Row) -> Row:
    sums = {key: after[key] - before.get(key, 0) for key in _SUMS}
    row = {key: after[key] for key in ("name", "driver", "device")}
    row.update(count=sums["count"], total_ms=None, mean_ms=None, bytes=sums["bytes"])
    row.update(untimed=sums["untimed"], host_clock=after["host_clock"])
    timed = sums["count"] - sums["untimed"]
    if timed:
        row["total_ms"] = sums["total_ns"] / 1e6
        row["mean_ms"] = row["total_ms"] / timed
    return row


def _shown(text: str) -> str:
    """A name comes from the program or a driver, and must not steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _milliseconds(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}"


def _cells(row: Row) -> list[str]:
    times = [_milliseconds(row["total_ms"]), _milliseconds(row["mean_ms"])]
    numbers = [str(row["count"]), *times, str(row["bytes"] or "")]
    return [_shown(row["name"]), *numbers, _shown(row["driver"]), _shown(row["device"])]


class Profile(list[Row]):
    """A row for each kernel and each kind of transfer, the slowest first, once the block has ended.

    `missed` counts the commands that the profile had no room for.
    """

    missed = 0

    @property
    def rows(self) -> list[Row]:
        return list(self)

    def _remarks(self) -> list[str]:
        remarks = []
        if not self:
            remarks.append("No command finished in this block.")
        untimed = sum(row["untimed"] for row in self)
        if untimed:
            remarks.append(f"{untimed} commands have no time, since their driver gave none.")
        if any(row["host_clock"] for row in self):
            remarks.append("Some times are by the host's clock, since their driver has none.")
        if self.missed:
            remarks.append(f"{self.missed} commands were missed.")
        return remarks

    def __str__(self) -> str:
        table = [list(_HEADINGS), *map(_cells, self)]
        for column in range(len(_HEADINGS)):
            width = max(len(cells[column]) for cells in table)
            pad = str.rjust if column in _NUMBERS else str.ljust
            for cells in table:
                cells[column] = pad(cells[column], width)
        return "\n".join([*("  ".join(cells).rstrip() for cells in table), *self._remarks()])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """Jupyter would set what stands between two dollar signs as a formula, but for `code`."""
        lines = ["<table>", "<tr>", *(f"<th>{heading}</th>" for heading in _HEADINGS), "</tr>"]
        for row in self:
            cells = (f"<td><code>{html.escape(cell)}</code></td>" for cell in _cells(row))
            lines += ["<tr>", *cells, "</tr>"]
        lines += ["</table>", *(f"<p>{html.escape(remark)}</p>" for remark in self._remarks())]
        return "".join(lines)


@contextlib.contextmanager
def profile() -> Iterator[Profile]:
    """Gives the kernels and transfers that finish during a `with` block, in any thread.

    It waits for nothing, so end the block with a call that waits for its work.
    """
    before = _totals()
    result = Profile()
    try:
        yield result
    finally:
        after = _totals()
        earlier = {_identity(row): row for row in before["rows"]}
        commands = [row for row in after["rows"] if row["kind"] != "build"]
        rows = [_added(earlier.get(_identity(row), {}), row) for row in commands]
        result.extend(row for row in rows if row["count"])
        result.sort(key=lambda row: row["total_ms"] or 0, reverse=True)
        result.missed = after["missed"] - before["missed"]
