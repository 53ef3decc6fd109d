"""A made-up round to practise on: a form with open questions, a joined registry and a policy."""

from pathlib import Path

from msgspec.structs import replace

from eduamvm_core.base.messages import msg, spoken
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.resources import SAMPLE_ROUNDS
from eduamvm_core.dataset.other_files import Join, OtherFile
from eduamvm_core.results.round import Round
from eduamvm_core.round.actions import open_round, revise
from eduamvm_core.round.joining import joining_step, proposed, with_join
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from eduamvm_core.sheets.source import open_source

_GPA, _INCOME = 4, 6  # their places in the form, whose headings follow the language


def sample_form() -> Path:
    """Return the made-up round's form, in the user's language."""
    return next((SAMPLE_ROUNDS / spoken().code).glob("*.xlsx"))


def open_sample_round(form: Path, progress: Progress = SILENT) -> Round:
    """Open the made-up form, join the registry that lies beside it, and set a policy."""
    now = open_round(form, progress=progress.part(0, 0.5))
    registry = proposed(now.dataset, OtherFile(open_source(next(form.parent.glob("*.csv"))), Join()))
    now = revise(now, joining_step(registry), corrections=with_join(now.corrections, registry))
    gpa, income = (now.profile.columns[j].name for j in (_GPA, _INCOME))
    policy = Policy(20, (Criterion(income, 60, "lower"), Criterion(gpa, 40)), (Condition(gpa, ">=", 2.75),))
    return revise(now, msg("Change the policy"), replace(now.settings, policy=policy))
