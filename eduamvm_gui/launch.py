"""The two entry points. Each imports only what it needs, and worker processes import neither."""

import multiprocessing
import sys


def window() -> None:
    multiprocessing.freeze_support()
    from eduamvm_gui.app import run

    sys.exit(run(sys.argv))


def command_line() -> None:
    multiprocessing.freeze_support()
    from eduamvm_core.cli import main
    from eduamvm_gui import self_test

    sys.exit(main(more_commands={"self-test": self_test}))
