"""What a report is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from eduamvm_core.awards.decision import decide
from eduamvm_core.awards.draws import draw_applicants
from eduamvm_core.awards.identity import Identity
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import Progress
from eduamvm_core.base.table import Table
from eduamvm_core.evaluation.result import Evaluation
from eduamvm_core.imputation.fills import Fills
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.settings import Settings
from eduamvm_core.sheets.source import Source


@dataclass(frozen=True)
class Event:
    when: datetime
    who: str
    what: Message
    details: tuple[Message, ...] = ()


@dataclass(frozen=True, eq=False)
class Subject:
    source: Source
    as_read: Table
    table: Table  # with the verified cells
    profile: Profile
    settings: Settings
    fills: Fills
    evaluation: Evaluation | None = None
    history: Sequence[Event] = ()

    def awards(self, progress: Progress) -> AwardWords | Message | None:
        """None without a policy. A policy that does not fit the table is a line of the report, and not its end."""
        policy, seed = self.settings.policy, self.settings.seed
        if not policy.criteria:
            return None
        try:
            rules = ScoringRules(self.profile, policy)
        except UserError as error:
            return msg("The award policy cannot be applied. {why}", why=error.message)
        draws = draw_applicants(
            self.source, self.table, self.profile, self.fills, policy.columns, seed, progress.part(0, 0.7)
        )
        return AwardWords(decide(draws, rules, progress.part(0.7, 1)), self.table, Identity(self.table, self.profile))
