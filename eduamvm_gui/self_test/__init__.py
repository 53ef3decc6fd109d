"""Check this installation, by using each part of the program in the real window."""

import argparse

from eduamvm_core.base.messages import tr
from eduamvm_core.cli.common import Outcome


def describe(parser: argparse.ArgumentParser) -> None:
    """Add no options, since the self-test has none."""


def run(arguments: argparse.Namespace) -> Outcome:
    """Run the self-test, and report the steps that passed."""
    from eduamvm_gui.self_test.driver import drive  # only now, since the other commands need no Qt

    passed, skipped = drive()
    lines = [tr("The self-test passed: {steps}.", steps=", ".join(passed))]
    if skipped:
        lines.append(tr("The study was skipped, because its libraries are not installed."))
    return Outcome({"passed": passed, "skipped": skipped}, "\n".join(lines))
