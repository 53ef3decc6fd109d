"""The `eduamvm` command. Each subcommand is one module with `describe(parser)` and `run(arguments)`."""

import argparse
import io
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NoReturn, Protocol

import msgspec

from eduamvm_core import __version__
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.languages import LANGUAGES, of_console
from eduamvm_core.base.messages import Message, speak, tr
from eduamvm_core.cli import awards, evaluate, fill, profile, replay, report, study
from eduamvm_core.cli.common import Outcome
from eduamvm_core.round.guard import WouldLoseWork


class Command(Protocol):
    """A subcommand's module. `describe` adds its options, and its docstring is its line of help."""

    def describe(self, parser: argparse.ArgumentParser) -> None:
        """Add the subcommand's options to its parser."""

    def run(self, arguments: argparse.Namespace) -> Outcome:
        """Do the subcommand's work, and return what to print."""


COMMANDS: dict[str, Command] = {
    "profile": profile,
    "fill": fill,
    "evaluate": evaluate,
    "awards": awards,
    "study": study,
    "report": report,
    "replay": replay,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, without the whole usage."""
        self.exit(2, f"{self.prog}: {message}\n")


def main(words: Sequence[str] | None = None, more_commands: Mapping[str, Command] | None = None) -> int:
    """Run one command, and return the exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a heading in another script must not stop an old console
            stream.reconfigure(errors="replace")
    speak(LANGUAGES.get(_language_asked(words)) or of_console())
    parser = _Parser("eduamvm", description=tr("Fill the gaps in a spreadsheet of applicants."))
    _add_language(parser)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in {**COMMANDS, **(more_commands or {})}.items():
        summary = str(Message(command.__doc__ or name))
        own = commands.add_parser(name, help=summary, description=summary)
        command.describe(own)
        own.add_argument("--json", action="store_true", help=tr("print the result as one JSON document"))
        _add_language(own)
        own.set_defaults(run=command.run)
    arguments = parser.parse_args(words)
    try:
        outcome = arguments.run(arguments)
    except WouldLoseWork as error:
        print(error.message, tr("Choose another name, or add --overwrite."), file=sys.stderr)
        return 2
    except UserError as error:
        print(error.message, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    with suppress(BrokenPipeError):  # as when piped into `head`
        if arguments.json:  # in UTF-8 whatever the console's encoding, with null for NaN
            sys.stdout.buffer.write(msgspec.json.encode(outcome.data, enc_hook=_plain) + b"\n")
        else:
            print(outcome.text)
        sys.stdout.flush()
    return 0


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, help=tr("of sentences and numbers (default: the system’s)"))


def _language_asked(words: Sequence[str] | None) -> str:
    """Ahead of the other options, whose help has to be in that language."""
    early = argparse.ArgumentParser(add_help=False)
    early.add_argument("--language", nargs="?")
    return str(early.parse_known_args(words)[0].language)


def _plain(value: object) -> object:
    """For numpy's numbers, and paths."""
    return value.item() if hasattr(value, "item") else str(value)
