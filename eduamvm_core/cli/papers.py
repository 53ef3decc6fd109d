"""The options for papers and exports. Each wins over the settings."""

import argparse

from msgspec.structs import replace

from eduamvm_core.base.messages import tr
from eduamvm_core.cli.common import given, whole_number
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.results.round import Round
from eduamvm_core.round.papers import with_new_papers
from eduamvm_core.settings.papers import FORMS, SIZES, Signatory

# An option's destination is its setting's name after this, so that it cannot clash with another of the command's.
_PREFIX = "papers_"


def _signatory(text: str) -> Signatory:
    return Signatory(*(part.strip() for part in text.split(";", 2)))


def add_size_option(parser: argparse.ArgumentParser) -> None:
    """Add the choice of paper."""
    about = tr("the size of the pages (default: a4)")
    parser.add_argument("--paper", dest=f"{_PREFIX}size", type=str.lower, choices=list(SIZES), help=about)


def add_papers_options(parser: argparse.ArgumentParser) -> None:
    """Add what the decision says of the office, and what exports say of an applicant."""

    def add(option: str, setting: str, about: str, **how: object) -> None:
        parser.add_argument(option, dest=_PREFIX + setting, help=about, **how)  # type: ignore[arg-type]

    add_size_option(parser)
    add("--serves-as", "form", tr("what the decision serves as (default: minutes)"), choices=list(FORMS))
    add("--heading", "heading", tr("a line of the office’s heading"), action="append", metavar="TEXT")
    add("--subject", "subject", tr("the scholarship and its year"), metavar="TEXT")
    add("--number", "number", tr("the decision’s number"), metavar="TEXT")
    add("--town", "town", tr("where it is signed"), metavar="TEXT")
    add("--date", "date", tr("when it is signed"), metavar="TEXT")
    add("--currency", "currency", tr("printed before each amount, such as Rp or $"), metavar="TEXT")
    signed = tr("a signature block")
    add("--signed-by", "signatories", signed, action="append", type=_signatory, metavar="POSITION;NAME;NUMBER")
    add("--reserves", "reserves", tr("how many reserves it lists (default: 10)"), type=whole_number(0), metavar="N")
    add(
        "--carry", "carried", tr("a further column for the lists and the request sheet"), action="append", metavar="COL"
    )
    blind = tr("only the identifier on the lists and the request sheet")
    add("--blind", "blind", blind, action=argparse.BooleanOptionalAction)


def with_papers(now: Round, arguments: argparse.Namespace) -> Round:
    """Return the round with these options in its settings."""
    own = {name.removeprefix(_PREFIX): value for name, value in vars(arguments).items() if name.startswith(_PREFIX)}
    if own.get("carried"):
        own["carried"] = [now.table.columns[column_named(now.profile, name)].name for name in own["carried"]]
    changes = {name: tuple(value) if isinstance(value, list) else value for name, value in given(**own).items()}
    return with_new_papers(now, replace(now.settings.papers, **changes))
