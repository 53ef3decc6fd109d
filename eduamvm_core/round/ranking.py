"""Rank a round's applicants by its policy. Whatever shows a ranking gets it here."""

from eduamvm_core.awards.decision import Decision, decide
from eduamvm_core.awards.draws import Draws, draw_applicants
from eduamvm_core.awards.scoring import ScoringRules
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.results.round import AwardOutcome, Round
from eduamvm_core.round.lock import refuse_another_list

_DRAWING = 0.7  # its share of the bar


def scoring_rules(now: Round) -> ScoringRules:
    """The policy read against the table. It is quick, and raises UserError for a policy that does not fit."""
    return ScoringRules(now.profile, now.settings.policy)


def draw(now: Round, progress: Progress = SILENT) -> Draws:
    """Plausible values for the policy's columns of a filled round. They serve any policy on the same columns."""
    settings = now.settings
    return draw_applicants(
        now.source, now.table, now.profile, now.filled, settings.policy.columns, settings.seed, progress
    )


def rank(now: Round, draws: Draws | None = None, progress: Progress = SILENT) -> Decision:
    """Who gets an award and whom to ask, in a filled round. It draws first, unless it is given the draws."""
    rules = scoring_rules(now)
    if not draws:
        draws, progress = draw(now, progress.part(0, _DRAWING)), progress.part(_DRAWING, 1)
    return refuse_another_list(now, decide(draws, rules, progress, now.rulings))


def in_words(now: Round, decision: Decision) -> AwardWords:
    """A round's ranking, ready to be shown."""
    return AwardWords(decision, now.table, now.dataset.identity)


def ranking_if_any(now: Round, progress: Progress = SILENT) -> AwardWords | Message | None:
    """The ranking; or why the policy does not fit the table; or None where there is no policy or no fill."""
    if not now.fills or not now.settings.policy.criteria:
        return None
    try:
        return in_words(now, rank(now, None, progress))
    except UserError as error:
        return msg("The award policy cannot be applied. {why}", why=error.message)


def award_outcome(now: Round, progress: Progress = SILENT) -> AwardOutcome | None:
    """What a project stores of the ranking, if there is one."""
    words = ranking_if_any(now, progress)
    if not isinstance(words, AwardWords):
        return None
    ranking = words.decision.ranking
    return AwardOutcome(ranking.rank, ranking.chance, ranking.verdict, ranking.placed, ranking.fund)
