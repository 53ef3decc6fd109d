"""Best tested: start from the rule's method, try the candidates on known cells, and keep what does best."""

from dataclasses import dataclass, replace

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import Message, msg, sentences
from eduamvm_core.imputation.column_groups import WIDE
from eduamvm_core.imputation.earlier_years import EarlierYears, WithEarlier
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.plan import MethodChoice
from eduamvm_core.methods.averages import AVERAGES
from eduamvm_core.methods.contract import Method
from eduamvm_core.methods.registry import label, method_by_id
from eduamvm_core.profiling.profile import ColumnProfile

CANDIDATES = (*AVERAGES, "regression", "curve", "forest", "similar")
_FAVOURITE = "blend"  # hedged against each candidate's accidents, so another has to beat it clearly
_CLEARLY = 2.0  # standard errors
_OVER_MORE_ROWS = 1.0  # by which this year's best, which is partly luck, has to beat a blend that earlier years help


@dataclass(frozen=True, eq=False)
class _Trial:
    losses: Floats  # each known cell's squared error; for levels, of the probabilities
    error: float  # as the user sees it: the typical miss in the column's units, or the share wrong

    def lead_over(self, other: "_Trial") -> float:
        """In standard errors."""
        gains = other.losses - self.losses
        return float(gains.mean() / (gains.std() / np.sqrt(len(gains)) + 1e-12))


def tested(engine: Engine, column: int, choice: MethodChoice) -> MethodChoice:
    """The last word on a column's method, which owns up to any sampling."""
    choice = _with_shortcuts(engine, _choose(engine, column, choice.method) if choice.open_to_test else choice)
    if engine.earlier:
        return replace(choice, why=sentences([choice.why, _about_earlier(engine, engine.earlier, column, choice)]))
    return choice


def _about_earlier(engine: Engine, earlier: EarlierYears, column: int, choice: MethodChoice) -> Message:
    j = engine.position[column]
    if not len(earlier.values):
        return msg("No earlier row could be learned from.")
    if not earlier.can_help(j, engine.group[j]):
        return msg("Earlier rows were not used: they have too little on this column.")
    if not engine.can_try_earlier(j):
        return msg("Earlier rows were not used: too few of this year’s cells are known to try them on.")
    if choice.method != _FAVOURITE and not choice.evidence:
        return msg("Earlier rows were not used: only {method} learns from them.", method=label(_FAVOURITE))
    if not isinstance(method := engine.method(j, choice.method), WithEarlier):
        return msg("Earlier rows were not used: they gave no gain on this year’s known cells.")
    alone, helped = (_try(engine, j, each).losses.mean() for each in (method.alone, method))
    used = msg(
        "It also learned from {rows:,} earlier rows, which cut its error on this year’s known cells by {gain:.1%}.",
        rows=int(earlier.known[j]),
        gain=float(1 - np.sqrt(helped / alone)),
    )
    return sentences([used, msg("Their values were brought to this year’s scale.")]) if j in earlier.rescaled else used


def _with_shortcuts(engine: Engine, choice: MethodChoice) -> MethodChoice:
    why, most = [choice.why], method_by_id(choice.method).most_rows
    if most and len(engine.training.values) > most:
        why.append(msg("To stay quick, it learns mainly from a random sample of up to {count:,} rows.", count=most))
    if most and len(engine.position) > WIDE:
        count = len(engine.groups[0].columns) - 1
        why.append(msg("In so wide a table, it learns from {count:,} related columns.", count=count))
    return replace(choice, why=sentences(why)) if len(why) > 1 else choice


def _choose(engine: Engine, column: int, rule: str) -> MethodChoice:
    j = engine.position[column]
    methods = {name: engine.method(j, name) for name in (rule, *CANDIDATES, _FAVOURITE)}
    trials = {
        name: _try(engine, j, own.alone if isinstance(own, WithEarlier) else own) for name, own in methods.items()
    }
    best = min(CANDIDATES, key=lambda name: trials[name].losses.mean())
    best = best if trials[best].lead_over(trials[_FAVOURITE]) > _CLEARLY else _FAVOURITE
    best = best if trials[best].losses.mean() < trials[rule].losses.mean() - 1e-12 else rule
    if isinstance(methods[_FAVOURITE], WithEarlier):
        trials[_FAVOURITE] = _try(engine, j, methods[_FAVOURITE])
        best = best if trials[best].lead_over(trials[_FAVOURITE]) > _OVER_MORE_ROWS else _FAVOURITE

    own = engine.profile.columns[column]
    why = _comparison(own, rule, best, trials)
    if min(trials[best].lead_over(trials[average]) for average in AVERAGES) < 1:
        warning = (
            msg("This column cannot be predicted from the others: nothing clearly beats its commonest answer.")
            if own.kind.has_levels
            else msg("This column cannot be predicted from the others: nothing clearly beats its median or mean.")
        )
        why = sentences([warning, why])
    return MethodChoice(best, rule, why, evidence=tuple((name, trial.error) for name, trial in trials.items()))


def _try(engine: Engine, j: int, method: Method) -> _Trial:
    training, fair = engine.training, engine.fair_trial(j)
    answers, truth = method.held_out[fair], training.truth(j, engine.trial(j)[fair])
    losses = ((answers - truth) ** 2).sum(axis=1)
    if training.fields[j].levels:
        return _Trial(losses, float(np.mean(answers.argmax(axis=1) != truth.argmax(axis=1))))
    return _Trial(losses, float(np.sqrt(losses.mean()) * engine.encoding.spread[j]))


def describe_error(column: ColumnProfile, error: float) -> Message:
    """Returns a method's error on known cells, in words."""
    if column.kind.has_levels:
        return msg("wrong {share} of the time", share=f"{error:.0%}")
    return msg("typically off by {amount}", amount=column.reading.show_amount(error))


def _comparison(column: ColumnProfile, rule: str, best: str, trials: dict[str, _Trial]) -> Message:
    rule_error, best_error = (describe_error(column, trials[name].error) for name in (rule, best))
    opening = msg("The rule says {method}, {error}.", method=label(rule), error=rule_error)
    if best == rule:
        verdict = msg("No other method did better.")
    elif trials[best].error < trials[rule].error and best_error != rule_error:
        verdict = msg("{method} is {error}.", method=label(best), error=best_error)
    elif trials[best].losses.mean() > trials[rule].losses.mean():
        verdict = msg(
            "{method} is {error}: too close to tell apart, and it has more rows to go on.",
            method=label(best),
            error=best_error,
        )
    elif column.kind.is_numeric:
        verdict = msg("{method} is only slightly better.", method=label(best))
    else:
        verdict = msg("{method} is {error}, and judges its chances better.", method=label(best), error=best_error)
    return sentences([opening, verdict])
