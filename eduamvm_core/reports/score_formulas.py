"""A policy's scores as a workbook's formulas, which anyone can check and which follow a changed value or weight."""

from collections.abc import Callable, Iterable, Sequence
from math import inf

import numpy as np

from eduamvm_core.awards.columns import amounts, by_level
from eduamvm_core.awards.scales import BEYOND, SawScale, Scale
from eduamvm_core.awards.scoring import ColumnRules
from eduamvm_core.base.messages import tr
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Cell
from eduamvm_core.dataset.request_sheet import ROW
from eduamvm_core.reports.awards import STATUS_WORDS, AwardWords
from eduamvm_core.settings.policy import Criterion
from eduamvm_core.sheets.addresses import letters
from eduamvm_core.sheets.formats.xlsx.styled import Formula, StyledSheet

Expression = Callable[[str], str]  # from the address of a value
_NOT_KNOWN = {"bg_color": "#FFF2CC", "italic": True}
_WIDTH = 20  # characters
_HEADINGS_HEIGHT = 60  # points, for a form's long questions


def score_format(words: AwardWords) -> str:
    """Return the number format of scores and points."""
    return "0." + "0" * words.decimals


def write_scores(scores: StyledSheet, scales: StyledSheet, words: AwardWords, progress: Progress) -> dict[int, Formula]:
    """Write everyone who competes, and the numbers that their formulas use. Returns a link to each row's score.

    A value that is not known stays empty. Its points are then the ranking's, until someone types the value in.
    """
    decision, ranking, numbers = words.decision, words.decision.ranking, _Scales(scales)
    rules = {j: decision.rules.columns[j] for j in ranking.points}
    expressions = {j: numbers.points(rule) for j, rule in rules.items()}
    first = len(words.identity.headings) + 1
    points_from, score_at = first + len(rules), first + 2 * len(rules)
    labels = [rule.column.label for rule in rules.values()]
    headings = [*words.identity.headings, str(ROW), *labels, *(tr("{column}: points", column=own) for own in labels)]
    scores.put_row(0, [*headings, tr("Score"), tr("Verdict"), tr("Not known")], bold=True, text_wrap=True, valign="top")
    scores.set_widths(dict.fromkeys(range(score_at + 2), _WIDTH) | {score_at + 2: 3 * _WIDTH})
    scores.set_height(0, _HEADINGS_HEIGHT)
    links, shown = {}, score_format(words)
    for line, row in enumerate(progress.over(ranking.order[~decision.draws.absent[ranking.order]].tolist(), SAVING), 1):
        scores.put_row(line, [*words.identity.cells(row), words.table.row_cell(row)])
        unknown = []
        for k, (j, rule) in enumerate(rules.items()):
            cells, points = decision.draws.columns[j], float(ranking.points[j][row])
            address, value, reading = f"{letters(first + k)}{line + 1}", float(cells.best[row]), rule.column.reading
            text, look = expressions[j](address), {}
            if cells.status[row] < Status.ESTIMATED:
                scores.put(line, first + k, reading.show(value) if reading.levels else value)
            else:
                text, look = f'IF({address}="",{points!r},{text})', _NOT_KNOWN
                scores.put(line, first + k, None, **look)
                unknown.append(f"{rule.column.label} ({STATUS_WORDS[Status(cells.status[row])]})")
            scores.put(line, points_from + k, Formula(text, points), num_format=shown, **look)
        score = float(ranking.score[row])
        total = Formula(f"SUM({letters(points_from)}{line + 1}:{letters(score_at - 1)}{line + 1})", score)
        scores.put(line, score_at, total, num_format=shown, bold=True)
        scores.put(line, score_at + 1, words.verdict(row), indent=1)
        scores.put(line, score_at + 2, "; ".join(unknown))
        links[row] = Formula(scores.down(score_at, line, line), score)
    return links


class _Scales:
    """Writes each criterion's numbers, one below another, and builds the formula that uses them."""

    def __init__(self, sheet: StyledSheet) -> None:
        self._sheet, self._row = sheet, 2
        note = tr("The scores follow these numbers. The lists of winners and reserves do not: they are as decided.")
        sheet.put(0, 0, note, italic=True)
        sheet.set_widths({0: 3 * _WIDTH, 1: _WIDTH})

    def points(self, rule: ColumnRules) -> Expression:
        parts = [self._criterion(rule, *own) for own in zip(rule.criteria, rule.scales, strict=True)]
        return lambda cell: "+".join(part(cell) for part in parts)

    def _criterion(self, rule: ColumnRules, criterion: Criterion, scale: Scale | None) -> Expression:
        self._sheet.put(self._row, 0, rule.column.label, bold=True)
        self._row += 1
        weight, number = self._number(tr("Weight"), criterion.weight), self._reading(rule, criterion)
        share = self._scale(scale) if scale else self._bands(criterion) if criterion.bands else str
        self._row += 1
        return lambda cell: f"{weight}*{share(number(cell))}"

    def _reading(self, rule: ColumnRules, criterion: Criterion) -> Expression:
        """An answer is looked up letter for letter, and one that is not listed gives an error, not 0."""
        column = rule.column
        if not (levels := range(len(column.reading.levels))):
            return str
        figures = by_level(column, criterion.points) if criterion.points else amounts(column, np.array(levels, float))
        answers, worth = self._table((column.reading.show(i), float(figures[i])) for i in levels)
        return lambda cell: f"(SUMPRODUCT(EXACT({answers},{cell})*{worth})/SUMPRODUCT(EXACT({answers},{cell})*1))"

    def _bands(self, criterion: Criterion) -> Expression:
        self._sheet.put_row(self._row, [tr("Up to"), tr("Points")], italic=True)
        self._row += 1
        top, last = self._row, len(criterion.bands) - 1
        _, points = self._table((tr("the rest") if b.up_to is None else b.up_to, b.points) for b in criterion.bands)
        edges = self._sheet.down(0, top, top + last - 1)
        return lambda number: f"INDEX({points},1+SUMPRODUCT(({edges}<{number})*1))" if last else points

    def _scale(self, scale: Scale) -> Expression:
        limits = zip(
            ("MAX", "MIN"), (tr("Lower values count as"), tr("Higher values count as")), scale.clips, strict=True
        )
        clips = [(function, self._number(name, end)) for function, name, end in limits if abs(end) < inf]
        ends: Sequence[str]
        if isinstance(scale, SawScale):
            ends = [self._number(tr("Best value"), scale.best)]
        else:
            ends = [self._number(tr("Floor"), scale.floor), self._number(tr("Cap"), scale.cap)]

        def share(number: str) -> str:
            for function, end in clips:
                number = f"{function}({number},{end})"
            if isinstance(scale, SawScale):
                over, under = (number, ends[0]) if scale.better == "higher" else (ends[0], number)
                return f"IF({over}>{under},1+{BEYOND}*(1-{under}/{over}),{over}/{under})"
            along = f"(({number}-{ends[0]})/({ends[1]}-{ends[0]}))"
            past_cap, past_floor = f"1+{BEYOND}*(1-1/{along})", f"{BEYOND}*(1/(1-{along})-1)"
            flattened = f"IF({along}>1,{past_cap},IF({along}<0,{past_floor},{along}))"
            return flattened if scale.better == "higher" else f"(1-{flattened})"

        return share

    def _number(self, name: str, value: float) -> str:
        return self._table([(name, value)])[1]

    def _table(self, lines: Iterable[tuple[Cell, float]]) -> tuple[str, str]:
        top = self._row
        for line in lines:
            self._sheet.put_row(self._row, line)
            self._row += 1
        return self._sheet.down(0, top, self._row - 1), self._sheet.down(1, top, self._row - 1)
