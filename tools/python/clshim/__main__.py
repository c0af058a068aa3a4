"""The `clshim` command."""

import os
import signal
import subprocess
import sys

from ._commands import environment
from ._files import command


def main() -> None:
    words = [str(command()), *sys.argv[1:]]
    # The programs that the other commands start must get the variables as they are.
    looks_around = sys.argv[1:2] in (["doctor"], ["list"], ["disable"], ["enable"], ["replay"])
    variables = dict(os.environ)
    if looks_around and "--run" not in words:
        variables = environment()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.run(words, env=variables, check=False).returncode)
    # Python ignores these two, and an ignored signal stays so across exec.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execve(words[0], words, variables)


if __name__ == "__main__":
    main()
