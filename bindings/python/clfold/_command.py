"""Starts the `clfold` command, which is a program of its own inside the package."""

import os
import signal
import sys
from pathlib import Path

from . import _native
from ._devices import nvrtc_libraries


def main() -> None:
    program = Path(_native.__file__).parent / "bin" / "clfold"
    folders = [os.environ.get("LD_LIBRARY_PATH"), *(each.parent for each in nvrtc_libraries())]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the program
    search_path = os.pathsep.join(str(folder) for folder in folders if folder)
    os.execve(program, ["clfold", *sys.argv[1:]], os.environ | {"LD_LIBRARY_PATH": search_path})
