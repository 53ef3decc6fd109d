"""The two entry points. Each imports only what it needs, and worker processes import neither."""

import multiprocessing
import sys


def window() -> None:
    """Run the window, and exit with its code."""
    multiprocessing.freeze_support()
    from eduamvm_gui.app import run

    sys.exit(run(sys.argv))


def command_line() -> None:
    """Run the `eduamvm` command, with `self-test` among its subcommands, and exit with its code."""
    multiprocessing.freeze_support()
    from eduamvm_core.cli import main
    from eduamvm_gui import self_test

    if sys.platform == "win32":  # where a file or a pipe would get a code page, which loses other scripts' letters
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8")

    sys.exit(main(more_commands={"self-test": self_test}))
