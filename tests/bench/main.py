"""Measures clshim beside other loaders, and prints the results as Markdown."""

import argparse
import tempfile
from pathlib import Path

import captures
import chart
import check
import dispatch
import launches
import replay
import startup
import tracing
import weights
from common import Bench

PARTS = {
    "dispatch": dispatch,
    "startup": startup,
    "tracing": tracing,
    "launches": launches,
    "capture": captures,
    "replay": replay,
    "check": check,
    "weight": weights,
}


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--small", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    parser.add_argument("--intercept", metavar="PATH", help="the OpenCL Intercept Layer's library")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the results here")
    parser.add_argument("peers", nargs="*", metavar="NAME=PATH", help="a further loader")
    options = parser.parse_intermixed_args()

    loaders = {"clshim": options.build / "loader" / "libOpenCL.so.1"}
    for peer in options.peers:
        name, _, path = peer.rpartition("=")
        if not Path(path).is_file():
            parser.error(f"{path} is not a file")
        loaders[name or path] = path
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build.resolve(), Path(scratch), loaders, options.intercept)
        bench.small = options.small
        for name, part in PARTS.items():
            if options.only in (None, name):
                part.run(bench)
    if options.chart:
        options.chart.write_text(chart.svg(bench.panels))


if __name__ == "__main__":
    main()
