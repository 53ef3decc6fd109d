"""A project in memory."""

from dataclasses import dataclass, field

from eduamvm_core import __version__
from eduamvm_core.awards.decision import decide
from eduamvm_core.awards.draws import draw_applicants
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import Progress
from eduamvm_core.evaluation.result import Evaluation
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.verified import Verified
from eduamvm_core.project.history import Entry
from eduamvm_core.settings import Settings
from eduamvm_core.use_cases import Opened


@dataclass(frozen=True, eq=False)
class AwardOutcome:
    """What an auditor compares. Each array has an entry for each of the table's rows."""

    rank: Ints
    chance: Floats
    verdict: Ints
    placed: Bools


@dataclass(frozen=True, eq=False)
class Project:
    opened: Opened
    settings: Settings
    verified: Verified = field(default_factory=dict)
    fills: Fills | None = None
    evaluation: Evaluation | None = None
    awards: AwardOutcome | None = None
    history: tuple[Entry, ...] = ()
    program: str = __version__  # the version that worked out the fills
    caveat: Message | None = None  # why the stored results were left out


def award_outcome(project: Project, progress: Progress) -> AwardOutcome | None:
    """None while the table is not filled, or the policy cannot rank anyone."""
    opened, fills, policy = project.opened, project.fills, project.settings.policy
    if not fills:
        return None
    try:
        rules, seed = ScoringRules(opened.profile, policy), project.settings.seed
        draws = draw_applicants(opened.source, opened.table, opened.profile, fills, policy.columns, seed, progress)
        ranking = decide(draws, rules).ranking
    except UserError:
        return None
    return AwardOutcome(ranking.rank, ranking.chance, ranking.verdict, ranking.placed)
