"""The options of `awards` that record decisions on applicants, close the round and reopen it."""

import argparse
from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.base.rulings import Ruling, RulingKind
from eduamvm_core.dataset.finding import applicant_named
from eduamvm_core.project.storage import is_project
from eduamvm_core.reports.questions import row_data
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import revise
from eduamvm_core.round.ruling import ruling_on


def add_deciding_options(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    for option, about in {
        "--withdraw": tr("this applicant declined, and is out of the round"),
        "--no-reply": tr("this applicant did not reply, and is out of the round"),
        "--exclude": tr("the office excludes this applicant"),
        "--choose": tr("the committee gives this applicant an award; it needs --reason"),
        "--take-back": tr("take back the decision on this applicant"),
    }.items():
        add(option, action="append", default=[], metavar="ID", help=about)
    add("--reason", default="", metavar="TEXT", help=tr("for the decisions that this command records"))
    add("--choose-from", default="", metavar="FUND", help=tr("the fund of --choose, where there are several"))
    add("--close", action="store_true", help=tr("close the round, which locks the project"))
    add("--reopen", metavar="REASON", help=tr("reopen a closed project"))
    add("--project", type=Path, metavar="P.eduamvm", help=tr("also save a project here"))


def project_to_save(a: argparse.Namespace) -> Path | None:
    """Return where the project goes. Closing and reopening mean nothing unless stored, so they default to FILE."""
    path: Path | None = a.project
    if path or not (a.close or a.reopen is not None):
        return path
    if not is_project(a.file):
        raise UserError(msg("A closed round is kept in a project. Name one with --project."))
    return Path(a.file)


def with_rulings(now: Round, a: argparse.Namespace) -> Round:
    """Return the round with the decisions that the options record, each as a step of its own."""
    asked = {
        None: a.take_back,
        RulingKind.DECLINED: a.withdraw,
        RulingKind.NO_REPLY: a.no_reply,
        RulingKind.EXCLUDED: a.exclude,
        RulingKind.CHOSEN: a.choose,
    }
    kinds: dict[int, RulingKind | None] = {}
    for kind, names in asked.items():
        for typed in names:
            row = applicant_named(now.dataset, typed)
            if kinds.setdefault(int(now.profile.person[row]), kind) != kind:
                raise UserError(msg("“{typed}” is given two different decisions.", typed=typed))
            change = ruling_on(now, row, Ruling(kind, a.reason, a.choose_from) if kind else None)
            now = revise(now, change.step, corrections=change.corrections)
    return now


def deciding_data(now: Round) -> dict[str, object]:
    """Return the JSON keys for the decisions and the closing."""
    rulings = [
        row_data(now.table, row) | {"decision": own.kind.value, "reason": own.reason, "fund": own.fund or None}
        for row, own in sorted(now.rulings.items())
    ]
    closed = now.closed and {"when": now.closed.when.isoformat(), "who": now.closed.who}
    return {"decisions": rulings, "closed": closed}
