"""Hide known cells, fill them again, and compare the methods' errors."""

import argparse
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from eduamvm_core.base.messages import tr
from eduamvm_core.charts.evaluation import EVALUATION_CHARTS
from eduamvm_core.cli import common
from eduamvm_core.cli.common import Outcome
from eduamvm_core.evaluation.masking import Masking
from eduamvm_core.evaluation.result import SCENARIOS, Design, Evaluation
from eduamvm_core.reports.evaluation import conclusion, evaluation_tables, how_measured
from eduamvm_core.round.actions import measure
from eduamvm_core.round.outputs import save_charts
from eduamvm_core.sheets.atomic import make_folder

_METRICS = ("rmse", "mae", "mape")


def describe(parser: argparse.ArgumentParser) -> None:
    common.add_reading_options(parser)
    add, usual = parser.add_argument, Design()
    add("--repeats", type=common.whole_number(1, 1000), default=usual.repeats, metavar="N", help=tr("default: 30"))
    add("--methods", type=common.comma_list, default=usual.methods, metavar="ID,ID", help=tr("methods and strategies"))
    add("--masking", choices=[masking.value for masking in Masking], default=usual.masking, help=tr("default: random"))
    add(
        "--rows", type=common.whole_number(10), default=usual.most_rows, metavar="N", help=tr("at most (default: 5000)")
    )
    add("--charts", type=Path, metavar="DIR", help=tr("save the charts here as PNG, SVG and PDF"))
    common.add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> Outcome:
    now = common.round_from(arguments)
    design = Design(arguments.repeats, arguments.methods, Masking(arguments.masking), arguments.rows)
    if arguments.charts:
        make_folder(arguments.charts)
    evaluation = measure(now, design, common.console_progress())
    if arguments.charts:
        charts = {name: partial(chart, evaluation) for name, chart in EVALUATION_CHARTS.items()}
        save_charts(now, arguments.charts, charts, overwrite=arguments.overwrite)
    opening = f"{conclusion(evaluation)}\n{how_measured(evaluation)}"
    return Outcome(_data(evaluation), "\n\n".join([opening, *(t.as_text() for t in evaluation_tables(evaluation))]))


def _data(evaluation: Evaluation) -> dict[str, Any]:
    methods, by_column, pooled = evaluation.design.methods, evaluation.by_column(), evaluation.pooled()
    return {
        "conclusion": conclusion(evaluation),
        "rows": evaluation.rows,
        "repeats": evaluation.design.repeats,
        "errors": [
            {"scenario": SCENARIOS[s], "method": methods[m], "column": evaluation.columns[c].name}
            | dict(zip(_METRICS, by_column[s, m, c], strict=True))
            | {"zeros_left_out_of_mape": evaluation.zeros[s, c]}
            for s, m, c in np.ndindex(by_column.shape[:3])
        ],
        "pooled": [
            {"scenario": SCENARIOS[s], "method": methods[m]} | dict(zip(_METRICS, pooled[s, m], strict=True))
            for s, m in np.ndindex(pooled.shape[:2])
        ],
        "change": [
            {"method": method, "percent": percent, "low": low, "high": high}
            for method, percent, low, high in zip(
                methods, evaluation.change(), *evaluation.change_spread(), strict=True
            )
        ],
        "tests": [asdict(test) for test in evaluation.tests],
    }
