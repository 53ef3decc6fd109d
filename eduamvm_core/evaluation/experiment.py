"""The paper's experiment on any table. Every method meets the same masks, through the engine that fills."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.evaluation.masking import RATES, Scenario, draw_mask, masked
from eduamvm_core.evaluation.result import SCENARIOS, Case, Design, Evaluated, Evaluation
from eduamvm_core.evaluation.significance import compare
from eduamvm_core.imputation.columnwise import columnwise, one_blas_thread
from eduamvm_core.imputation.encoding import Encoding, canonical_rows
from eduamvm_core.imputation.engine import Engine
from eduamvm_core.imputation.filling import Guesses, guess, settled
from eduamvm_core.imputation.plan import Plan
from eduamvm_core.methods.averages import AVERAGES
from eduamvm_core.methods.contract import FEWEST_KNOWN
from eduamvm_core.methods.registry import method_by_id
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.selection.rules import plan_by_rules
from eduamvm_core.selection.tested import tested
from eduamvm_core.settings import Settings, Strategy

_FEWEST_TO_HIDE_FROM = FEWEST_KNOWN + 2


def quick_design(profile: Profile) -> Design:
    """Return a design that is small enough to follow a fill within seconds."""
    return Design(repeats=5, most_rows=int(np.clip(8000 // max(len(profile.usable), 1), 150, 500)))


def evaluate(whole: Profile, settings: Settings, design: Design, progress: Progress = SILENT) -> Evaluation:
    """Hide known cells again and again, fill them by each method, and measure the errors."""
    for name in set(design.methods) - set(Strategy):
        method_by_id(name)
    # The methods are compared as they are, so the user's own choices of method play no part.
    own = {name: structs.replace(column, method=None) for name, column in settings.columns.items()}
    plain = structs.replace(settings, method=None, columns=own, strategy=Strategy.TESTED, fill_empty_rows=True)
    doing = msg("Measuring accuracy")
    progress.report(0, doing)
    profile = _sample(whole, design.most_rows)
    columns = [j for j in Encoding(profile).columns if _can_be_scored(profile.columns[j])]
    if not columns:
        raise UserError(msg("No column has enough different known values to measure accuracy on."))

    shown = sorted(sorted(columns, key=lambda j: -whole.columns[j].count(Status.BLANK))[: design.most_columns])
    errors = np.empty((len(SCENARIOS), len(design.methods), design.repeats, len(shown), 3))
    zeros, left_blank = np.zeros((len(SCENARIOS), len(shown)), int), [_left_blank(whole, settings, shown)]
    cases: list[list[Case]] = []
    with one_blas_thread():
        for repeat, s in progress.over(list(np.ndindex(design.repeats, len(SCENARIOS))), doing):
            random = np.random.default_rng([settings.seed, s, repeat])
            mask = draw_mask(profile, columns, SCENARIOS[s], design.masking, random)
            hidden = masked(profile, mask, SCENARIOS[s], settings.rules)
            plan = plan_by_rules(hidden, plain)
            ticking = progress.part(*[(2 * repeat + s + end) / (2 * design.repeats) for end in (0, 1)])
            scored = {j: rows for j, rows in mask.items() if j in shown}
            filled = _fill_by_each(
                Engine(replace(hidden, earlier=whole.earlier), plain), plan, design.methods, scored, ticking
            )
            for c, j in enumerate(shown):
                truth = profile.columns[j].values[mask[j]]
                errors[s, :, repeat, c] = _errors(profile.columns[j], truth, filled[j])
                zeros[s, c] += np.count_nonzero(truth == 0) * profile.columns[j].kind.is_numeric
            if repeat == 0:
                cases.append(
                    [_scenario_case(hidden.columns[j], len(mask[j]), SCENARIOS[s], plan[j].method) for j in shown]
                )
                left_blank.append(sum(int(np.isnan(filled[j]).any(axis=0).sum()) for j in shown))

    described = tuple(_described(whole.columns[j], settings, own) for j, *own in zip(shown, *cases, strict=True))
    yardsticks = np.array([_yardsticks(profile.columns[j]) for j in shown])
    result = Evaluation(design, len(profile), len(whole), described, errors, yardsticks, zeros, np.array(left_blank))
    return replace(result, tests=compare(result))


def _sample(profile: Profile, most_rows: int) -> Profile:
    sample = profile.of_rows(canonical_rows(profile)[:most_rows])
    lost = msg("The column is empty, so there is nothing to learn from.")
    return Profile(tuple(c if not np.isnan(c.values).all() else replace(c, set_aside=lost) for c in sample.columns))


def _can_be_scored(column: ColumnProfile) -> bool:
    varies = np.nanmin(column.values) < np.nanmax(column.values)
    return bool(varies) and column.count(Status.KNOWN) >= _FEWEST_TO_HIDE_FROM


def _fill_by_each(
    engine: Engine, plan: Plan, methods: tuple[str, ...], mask: dict[int, Ints], progress: Progress
) -> dict[int, Floats]:
    """For each of these columns, (method, hidden cell). The tested strategy selects afresh, from what is not hidden."""

    def method_for(column: int, name: str) -> str:
        choice = plan[column]
        if name not in tuple(Strategy) and (len(engine.position) > 1 or name in AVERAGES):
            return name
        if name == Strategy.TESTED and engine.encoded.to_estimate[:, engine.position[column]].any():
            choice = tested(engine, column, choice)
        return choice.method if choice.fills else "median"  # a column that is left blank is scored as if given that

    def guesses(column: int) -> list[Guesses]:
        j, chosen = engine.position[column], [method_for(column, name) for name in methods]
        made = {method: guess(engine, engine.encoded, j, method) for method in set(chosen)}
        engine.release(j)
        return [made[method] for method in chosen]

    by_column = columnwise(guesses, list(mask), len(engine.profile), progress, msg("Measuring accuracy"))
    filled: dict[int, list[Floats]] = {column: [] for column in mask}
    places = [engine.position[column] for column in mask]
    for of_one_method in zip(*by_column, strict=True):
        values, _ = settled(engine, engine.encoded, dict(zip(places, of_one_method, strict=True)))
        for column, rows in mask.items():
            filled[column].append(values[rows, engine.position[column]])
    return {column: np.array(each) for column, each in filled.items()}


def _errors(column: ColumnProfile, truth: Floats, filled: Floats) -> Floats:
    """(method, metric)"""
    misses = (filled != truth).astype(float) if column.kind.has_levels else np.abs(filled - truth)
    defined = (truth != 0) & column.kind.is_numeric
    mape = 100 * (misses[:, defined] / np.abs(truth[defined])).mean(axis=1) if defined.any() else misses[:, 0] * np.nan
    return np.column_stack([np.sqrt((misses**2).mean(axis=1)), misses.mean(axis=1), mape])


def _yardsticks(column: ColumnProfile) -> Floats:
    known = column.values[~np.isnan(column.values)]
    average = np.bincount(known.astype(int)).argmax() if column.kind.has_levels else known.mean()
    return np.append(_errors(column, known, np.full((1, len(known)), average))[0, :2], 1)  # MAPE has no unit already


def _scenario_case(column: ColumnProfile, hidden: int, scenario: Scenario, method: str) -> Case:
    return Case(hidden, RATES[scenario][column.category], column.severity, method)


def _described(column: ColumnProfile, settings: Settings, scenarios: list[Case]) -> Evaluated:
    method = settings.rules.method(column.category, column.severity)
    as_it_is = Case(column.count(Status.BLANK), column.share_missing, column.severity, method)
    return Evaluated(column.name, column.category, column.reading, as_it_is, tuple(scenarios), column.label)


def _left_blank(profile: Profile, settings: Settings, columns: list[int]) -> int:
    """Blanks of the file itself that a fill would leave: those of applicants with nothing to go on."""
    plan, open_rows = plan_by_rules(profile, settings), profile.has_something_to_go_on | settings.fill_empty_rows
    return sum(int(((profile.columns[j].states == Status.BLANK) & ~(open_rows & plan[j].fills)).sum()) for j in columns)
