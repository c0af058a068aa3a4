"""Activates clshim in a Python that an activated one has started, such as a spawned worker.

`activate` puts this folder on PYTHONPATH, so any Python at all may run this file.
"""

import importlib
import os
import sys


def _start() -> None:
    folder = os.path.dirname(__file__)
    sys.path[:] = [each for each in sys.path if each != folder]

    # The system may have a module of this name too, which this one has just hidden.
    ours = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours

    if os.environ.get("_CLSHIM_PYTHON") == sys.prefix:
        sys.path.append(os.path.dirname(os.path.dirname(folder)))
        try:
            importlib.import_module("clshim")._activate_in_worker()
        finally:
            sys.path.pop()


_start()
