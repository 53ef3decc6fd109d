"""Find the method that least disturbs a model trained on the filled table."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg, tr
from eduamvm_core.charts.study import study_charts
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.reports.study import conclusion, duration, how_measured, study_tables
from eduamvm_core.round.outputs import save_charts
from eduamvm_core.sheets.atomic import make_folder
from eduamvm_core.study.aggregation import by_model, by_table, recommend, summed
from eduamvm_core.study.data import FEWEST_ROWS, study_data
from eduamvm_core.study.design import LEVELS, MOST_ROWS, StudyDesign
from eduamvm_core.study.experiment import check, run_study
from eduamvm_core.study.result import Context, MethodRanking, Study
from eduamvm_core.study.timing import QUICK, estimated_seconds, kept_quick, quick_study_data

T = TypeVar("T")


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add, rows = parser.add_argument, common.whole_number(FEWEST_ROWS)
    add(
        "more_files", nargs="*", default=[], type=Path, metavar="FILE", help=tr("more tables, to sum the rankings over")
    )
    add("--target", required=True, action="append", metavar="COL", help=tr("to predict; once, or once for each file"))
    add("--rows", type=rows, action="append", metavar="N", help=tr("at most (default: 2000); once, or for each file"))
    add("--seeds", type=common.whole_number(1, 1000), metavar="N", help=tr("default: 16"))
    add("--methods", type=common.comma_list, metavar="ID,ID", help=tr("default: the paper's eight and both strategies"))
    add("--models", type=common.comma_list, metavar="ID,ID", help=tr("default: catboost,gp"))
    add("--no-selection", action="store_true", help=tr("do not repeat the study on Boruta's four best columns"))
    add("--quick", action="store_true", help=tr("up to two seeds, no selection and fewer rows"))
    add("--checkpoints", type=Path, metavar="DIR", help=tr("keep the scores here, so that seeds can be added later"))
    add("--charts", type=Path, metavar="DIR", help=tr("save the charts here as PNG, SVG and PDF"))
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    a, files = arguments, [arguments.file, *arguments.more_files]
    chosen: dict[str, Any] = common.given(seeds=a.seeds, methods=a.methods, models=a.models)
    design = replace(QUICK if a.quick else StudyDesign(feature_selection=not a.no_selection), **chosen)
    targets, limits = _for_each(files, a.target, "--target"), _for_each(files, a.rows or [None], "--rows")
    subjects = []
    for file, target, rows in zip(files, targets, limits, strict=True):
        now = common.round_from(argparse.Namespace(**vars(a) | {"file": file}))
        if a.quick and not rows:
            subjects.append(quick_study_data(now.profile, target, file.name))
        else:
            subjects.append(study_data(now.profile, target, rows or MOST_ROWS, file.name))
    check(subjects, design)
    if a.quick and not a.seeds:
        design = kept_quick(design, subjects)
    for folder in filter(None, (a.charts, a.checkpoints)):
        make_folder(folder)

    time = duration(sum(estimated_seconds(subject, design) for subject in subjects))
    common.warn(msg("The whole study takes {time}. If it is interrupted, the same command resumes it.", time=time))
    study = run_study(subjects, now.settings, design, common.console_progress(), a.checkpoints)
    if a.charts:
        save_charts(now, a.charts, study_charts(study), overwrite=a.overwrite)
    opening = f"{conclusion(study)}\n{how_measured(study)}"
    return Outcome(_data(study), "\n\n".join([opening, *(table.as_text() for table in study_tables(study))]))


def _for_each(files: list[Path], values: list[T], option: str) -> list[T]:
    if len(values) not in (1, len(files)):
        raise UserError(msg("Give {option} once, or once for each file.", option=option))
    return values * (len(files) // len(values))


def _data(study: Study) -> dict[str, Any]:
    return {
        "conclusion": conclusion(study),
        "recommended": asdict(recommend(study)),
        "seeds": study.design.seeds,
        "hidden": LEVELS,
        "tables": [asdict(scope) for scope in study.scopes],
        "rankings": [_ranking(study, ranking) for ranking in study.rankings],
        "overall": _sums(study, study.contexts),
        "by_table": [{"table": own[0].scope.table} | _sums(study, own) for own in by_table(study)],
        "by_model": [_model(own[0]) | _sums(study, own) for own in by_model(study)],
    }


def _model(context: Context) -> dict[str, Any]:
    return {"model": context.model, "feature_selection": bool(context.selected)}


def _ranking(study: Study, ranking: MethodRanking) -> dict[str, Any]:
    context, measure = ranking.context, ranking.measure
    scores = dict(zip(study.design.methods, context.medians(measure).T.tolist(), strict=True))
    return _model(context) | {
        "table": context.scope.table,
        "features": context.selected or context.scope.features,
        "measure": measure,
        "baseline": context.baseline(measure),
        "methods": [
            {"method": method, "distance": distance, "scores": scores[method]}
            for method, distance in study.ranked(context.distances(measure))
        ],
        "p": ranking.p,
        "pairs": [{"method": method, "against": other, "p": p} for (method, other), p in ranking.pairs.items()],
    }


def _sums(study: Study, contexts: Sequence[Context]) -> dict[str, Any]:
    return {
        measure.value: [{"method": m, "distance": distance} for m, distance in study.ranked(summed(contexts, measure))]
        for measure in study.measures
    }
