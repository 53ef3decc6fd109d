"""A study in words and tables."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import Message, figure, listing, msg, plural, sentences, tr
from eduamvm_core.methods.registry import label
from eduamvm_core.reports.result_table import ResultTable
from eduamvm_core.study.aggregation import by_model, by_table, recommend, summed
from eduamvm_core.study.data import Scope
from eduamvm_core.study.models import Measure
from eduamvm_core.study.names import MEASURE_NAMES, model_name
from eduamvm_core.study.result import Context, Study
from eduamvm_core.study.significance import SIGNIFICANT

_MEANINGS = {
    Measure.RMSE: msg("Root mean squared error: the model's typical miss on rows that it has not seen."),
    Measure.UNCERTAINTY: msg("The standard deviation that the model gives its own predictions, on average."),
    Measure.ACCURACY: msg("The share of unseen rows that the model gets right."),
    Measure.F1: msg("Like accuracy, but a rare answer counts as much as a common one."),
    Measure.ENTROPY: msg("How undecided the model is, in bits: 0 is certain, and 1 is a coin toss."),
}
_MOST_NAMED = 6


def conclusion(study: Study) -> str:
    """Say in one sentence which method to fill with, and why."""
    advice = recommend(study)
    method, others = label(advice.method), [label(name) for name in advice.level_with]
    if len(study.design.methods) == 1:
        return tr("Only {method} was tried, so there is nothing to compare it with.", method=method)
    if not others:
        return tr("Fill with “{method}”: overall, it changes a model's errors least.", method=method)
    return tr(
        "Fill with “{method}”: it ties with {others} on a model's errors, and changes its uncertainty least.",
        method=method,
        others=listing(others) if len(others) < 3 else plural("{count} other", "{count} others", len(others)),
    )


def how_measured(study: Study) -> str:
    """Say how the study was run, on what, and whether its order may be luck."""
    how = plural(
        "Models were trained after hiding and filling 10% to 50% of the cells, with {count} seed.",
        "Models were trained after hiding and filling 10% to 50% of the cells, with {count} seeds.",
        study.design.seeds,
    )
    used = [what_was_used(scope) for scope in study.scopes]
    if len(used) > 1:
        used = [msg("{table}: {used}", table=s.table, used=own) for s, own in zip(study.scopes, used, strict=True)]
    clear = any(ranking.p < SIGNIFICANT for ranking in study.rankings if ranking.measure is study.measures[0])
    doubt = [] if clear else [msg("The methods' errors do not differ significantly, so their order may be luck.")]
    return str(sentences([how, *doubt, *used]))


def what_was_used(scope: Scope) -> Message:
    """Say which rows and columns a study used, and which it set aside."""
    parts = [
        plural(
            "“{target}” is predicted from {count} column, on {rows:,} of the {all:,} rows.",
            "“{target}” is predicted from {count} columns, on {rows:,} of the {all:,} rows.",
            len(scope.features),
            target=scope.target,
            rows=scope.rows,
            all=scope.all_rows,
        )
    ]
    if scope.too_gappy:
        parts.append(msg("Set aside for their gaps: {columns}.", columns=_some(scope.too_gappy)))
    if gappy_rows := scope.all_rows - scope.complete_rows:
        parts.append(
            plural("{count:,} row with gaps is left out.", "{count:,} rows with gaps are left out.", gappy_rows)
        )
    if scope.unusable:
        parts.append(msg("Not learned from: {columns}.", columns=_some(scope.unusable)))
    return sentences(parts)


def duration(seconds: float) -> Message:
    """Word a length of time, as roughly as an estimate deserves."""
    if seconds < 8:
        return msg("a few seconds")
    if seconds < 55:
        return msg("about {seconds} seconds", seconds=10 * round(seconds / 10))
    if seconds < 90 * 60:
        return plural("about {count} minute", "about {count} minutes", round(seconds / 60))
    return plural("about {count} hour", "about {count} hours", round(seconds / 3600))


def study_tables(study: Study) -> list[ResultTable]:
    """Return all of a study's tables, with the overall ranking first."""
    tables = [_sum(study, tr("Overall ranking"), study.contexts)]
    if len(study.scopes) > 1:
        tables += [_sum(study, tr("Sum for {part}", part=own[0].scope.table), own) for own in by_table(study)]
        tables += [_sum(study, tr("Sum for {part}", part=model_name(own[0])), own) for own in by_model(study)]
    return [*tables, *(_one_context(study, context) for context in study.contexts), _pairs(study)]


def _some(names: Sequence[str]) -> Message:
    if len(names) <= _MOST_NAMED:
        return listing(names)
    return listing([*names[: _MOST_NAMED - 1], msg("{count} more", count=len(names) - _MOST_NAMED + 1)])


def _context_name(study: Study, context: Context) -> str:
    return f"{context.scope.table}: {model_name(context)}" if len(study.scopes) > 1 else model_name(context)


def _figure(value: float, beside: float) -> str:
    """Write a value to as many places as give `beside` three digits."""
    places = int(np.clip(2 - np.floor(np.log10(beside or 1)), 0, 6))
    return figure(value, f",.{places}f")


def _ranking(study: Study, title: str, distances: Callable[[Measure], Floats], caption: str) -> ResultTable:
    explained: dict[str, str] = {}
    columns = []
    for measure in study.measures:
        own, name = distances(measure), MEASURE_NAMES[measure]
        meaning = msg("How far it is from the model trained on undamaged data: the median over the five levels.")
        explained[tr("{measure}, distance", measure=name)] = str(sentences([_MEANINGS[measure], meaning]))
        explained[tr("{measure}, rank", measure=name)] = tr("1 is the closest to the undamaged model.")
        ranks = [1 + np.count_nonzero(own < d * (1 - 1e-9)) for d in own]  # accuracies often tie but for rounding
        columns += [[_figure(d, own.max()) for d in own], [str(rank) for rank in ranks]]
    rows = [
        [str(label(study.design.methods[m])), *(column[m] for column in columns)]
        for m in np.argsort(distances(study.measures[0]), kind="stable")
    ]
    return ResultTable(title, [tr("Method"), *explained], rows, 1, caption, explained)


def _sum(study: Study, title: str, contexts: Sequence[Context]) -> ResultTable:
    caption = (
        tr("Lower is better. The distances are summed over the models.")
        if contexts[0].scope.categorical
        else tr("Lower is better. The distances are summed over the models, in standard deviations of the target.")
    )
    return _ranking(study, title, partial(summed, contexts), caption)


def _one_context(study: Study, context: Context) -> ResultTable:
    notes = [
        msg(
            "{measure}: {baseline} undamaged; Kruskal-Wallis p {p}.",
            measure=MEASURE_NAMES[ranking.measure],
            baseline=_figure(context.baseline(ranking.measure), context.baseline(ranking.measure)),
            p="< " + figure(0.001) if ranking.p < 0.001 else "= " + figure(ranking.p, ".3f"),
        )
        for ranking in study.rankings
        if ranking.context is context
    ]
    notes.append(msg("The methods clearly differ where p is below {limit}.", limit=SIGNIFICANT))
    if context.selected:
        notes.append(msg("Boruta chose {columns}.", columns=listing(context.selected)))
    return _ranking(study, _context_name(study, context), context.distances, str(sentences(notes)))


def _pairs(study: Study) -> ResultTable:
    rows = []
    for ranking in study.rankings:
        where = _context_name(study, ranking.context), str(MEASURE_NAMES[ranking.measure])
        for method, _ in study.ranked(ranking.context.distances(ranking.measure)):
            if beaten := [label(b) for (a, b), p in ranking.pairs.items() if a == method and p < SIGNIFICANT]:
                rows.append([*where, str(label(method)), str(listing(beaten))])
    caption = (
        tr("Pairs that differ by the Mann-Whitney test at p < {limit}, uncorrected.", limit=SIGNIFICANT)
        if rows
        else tr("No two methods differ by the Mann-Whitney test at p < {limit}.", limit=SIGNIFICANT)
    )
    headings = [tr("Model"), tr("Measure"), tr("Method"), tr("Clearly closer than")]
    return ResultTable(tr("Which differences are real?"), headings, rows, len(headings), caption)
