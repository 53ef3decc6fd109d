"""One column's answers beside the estimates that they replace, and what they make of its other estimates."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats
from eduamvm_core.imputation.answer_checks import AnswerCheck, check_levels, check_numbers
from eduamvm_core.imputation.constraints import Limits
from eduamvm_core.imputation.fills import Estimated, LevelUncertainty, NumberUncertainty
from eduamvm_core.imputation.lessons import UNTESTED_DOUBT, Bins, Lesson, learn
from eduamvm_core.imputation.scores import (
    ReshapedNumbers,
    Reshaping,
    Spans,
    level_scores,
    score_of,
    share_below,
    with_ends,
)
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.settings import Kind

_NUMBER_BINS = 10
_MOST_LEVEL_BINS = 24  # more levels than this share bins with their neighbours
_FEWEST_PAST_AN_END = 3  # answers from which to tell how far past the known values the others lie
_EVEN_SPREAD = 12**0.5  # gives shares from 0 to 1 a standard deviation of 1
_RANGE_SCORES = np.array([-1.645, 1.645])  # of a 90% range
_AVERAGED_OVER = (np.arange(20) + 0.5) / 20  # the shares whose quantiles stand for a distribution in its mean


class AnsweredColumn(ABC):
    """`tested` are the estimated cells that now have `answers`. There may be none."""

    def __init__(self, tested: Estimated, answers: Floats) -> None:
        self.tested, self.answers = tested, answers
        self.bins = self._bins() if len(answers) else Bins(np.empty(0), None)
        self.spans = self._spans()
        self.lesson = Lesson(0.0, 1.0, np.zeros(1), UNTESTED_DOUBT)
        if len(answers):
            cuts = with_ends(self._scores(self.bins.edges[None]))
            self.lesson = learn(self.bins, cuts, np.searchsorted(self.bins.edges, self._places()), self.spans)

    def taught(self, cells: Estimated, lean: Floats, width: Floats) -> Estimated:
        """Return other cells of the column after the lesson. Numbers have yet to be made valid.

        `lean` and `width` are the mean and the spread of their scores, given the answers in related columns.
        """
        kept = (lean == 0) & (width == 1) & (len(self.answers) == 0)  # exactly as filled
        taught = self._taught(cells, lean + width * self.lesson.shift, width * self.lesson.stretch, kept)
        return replace(taught, shift_doubt=self.lesson.doubt)

    @abstractmethod
    def check(self) -> AnswerCheck:
        """Return how the estimates, as they were filled, fared against the answers."""

    @abstractmethod
    def _bins(self) -> Bins: ...
    @abstractmethod
    def _places(self) -> Floats:
        """The answers, on the line that the bins cut."""

    @abstractmethod
    def _scores(self, places: Floats) -> Floats:
        """Of places on that line, for each tested cell."""

    @abstractmethod
    def _spans(self) -> Spans: ...
    @abstractmethod
    def _taught(self, cells: Estimated, location: Floats, width: Floats, kept: Bools) -> Estimated: ...


class AnsweredNumbers(AnsweredColumn):
    """`limits` are those of the fill, and `widened` take in the answers."""

    def __init__(
        self, column: ColumnProfile, tested: Estimated, answers: Floats, limits: Limits, widened: Limits
    ) -> None:
        self._column, self._limits, self._widened = column, limits, widened
        starts, stops = _rounding_to(np.array(limits.seen), widened)
        self._seen = float(starts[0]), float(stops[1])
        self._past_the_ends = [past[past > 0] for past in (self._seen[0] - answers, answers - self._seen[1])]
        self._own = _numbers(tested).scores()
        super().__init__(tested, answers)

    def check(self) -> AnswerCheck:
        own, (below, above) = _numbers(self.tested), map(len, self._past_the_ends)
        check = check_numbers(self.answers, self.tested.values, own.low, own.high, self.spans)
        return replace(check, below_all=below, above_all=above)

    def _bins(self) -> Bins:
        known = np.sort(self._column.values[~np.isnan(self._column.values)])
        inner = _rounding_to(_cutting(known, _NUMBER_BINS), self._widened)[1]
        below, above = (len(past) > 0 for past in self._past_the_ends)
        edges = np.array(
            [self._seen[0]] * below + inner[inner < self._limits.seen[1]].tolist() + [self._seen[1]] * above
        )
        return Bins(edges, _heights(known, edges), (below, above))

    def _places(self) -> Floats:
        return self.answers

    def _scores(self, places: Floats) -> Floats:
        return self._own.of(places)

    def _spans(self) -> Spans:
        """An answer at the end of what can be drawn stands for the whole tail, as does one past the known values."""
        (least, most), (first, last), answers = self._seen, self._widened.reach, self.answers
        starts, stops = _rounding_to(answers, self._widened)
        low = np.where((answers < least) | (answers <= first), -np.inf, np.minimum(starts, most))
        high = np.where((answers > most) | (answers >= last), np.inf, np.maximum(stops, least))
        return Spans.between(*self._scores(np.column_stack([low, high])).T)

    def _taught(self, cells: Estimated, location: Floats, width: Floats, kept: Bools) -> Estimated:
        below, above = (
            float(np.median(past) / np.log(2)) if len(past) >= _FEWEST_PAST_AN_END else 0.0
            for past in self._past_the_ends
        )
        reshaping = Reshaping(location, width, self.bins.edges, self.lesson.tilts, (below, above))
        old = _numbers(cells)
        values, low, high = figures = np.array([old.centre, old.low, old.high])
        figures[:, ~kept] = self._estimates_and_ranges(old.of(~kept), reshaping.of(~kept))
        return replace(cells, values=values, uncertainty=replace(old, low=low, high=high, reshaping=reshaping))

    def _estimates_and_ranges(self, old: NumberUncertainty, reshaping: Reshaping) -> tuple[Floats, Floats, Floats]:
        scores, ends = old.scores(), share_below(_RANGE_SCORES * np.hypot(1, self.lesson.doubt))
        shares = np.tile(np.append(ends, _AVERAGED_OVER), (len(old.centre), 1))
        new = ReshapedNumbers(scores, reshaping).at(shares).clip(*self._widened.reach)
        was = scores.values(np.tile(score_of(_AVERAGED_OVER), (len(old.centre), 1))).clip(*self._limits.reach)
        # A method's estimate is not quite the mean of its distribution, and keeps its distance from it.
        distance = np.minimum(reshaping.width, 1) * (old.centre.clip(*self._limits.seen) - was.mean(axis=1))
        return new[:, 2:].mean(axis=1) + distance, new[:, 0], new[:, 1]


class AnsweredLevels(AnsweredColumn):
    """Levels stand in the order in which they are drawn, which is their own order if they have one."""

    def __init__(self, column: ColumnProfile, tested: Estimated, answers: Floats) -> None:
        self._column, self._own = column, _levels(tested)
        super().__init__(tested, answers)

    def check(self) -> AnswerCheck:
        return check_levels(self.answers.astype(int), self._own.levels, self._own.chances)

    def _bins(self) -> Bins:
        count, values = len(self._own.rank), self._column.values
        known = np.sort(self._own.rank[values[~np.isnan(values)].astype(int)]).astype(float)
        edges = np.arange(count - 1) + 0.5
        if count > _MOST_LEVEL_BINS:
            edges = _cutting(known, _MOST_LEVEL_BINS) + 0.5
        return Bins(edges, _heights(known, edges) if self._column.kind is Kind.ORDERED else None)

    def _places(self) -> Floats:
        return np.asarray(self._own.rank[self.answers.astype(int)], float)

    def _scores(self, places: Floats) -> Floats:
        return level_scores(self._own.rank[self._own.levels], self._own.chances, places)

    def _spans(self) -> Spans:
        return Spans.between(*self._scores(self._places()[:, None] + [-0.5, 0.5]).T)

    def _taught(self, cells: Estimated, location: Floats, width: Floats, kept: Bools) -> Estimated:
        old = _levels(cells)
        places = old.rank[old.levels]
        low, high = (
            share_below((level_scores(places, old.chances, places + side) - location[:, None]) / width[:, None])
            for side in (-0.5, 0.5)
        )
        chances = (high - low) * np.exp(self.lesson.tilts)[np.searchsorted(self.bins.edges, places)]
        return with_chances(cells, np.where(kept[:, None], old.chances, chances))


def with_chances(cells: Estimated, chances: Floats) -> Estimated:
    """Return cells of a category with their levels' chances in these new proportions, the likeliest as the value."""
    old, order = _levels(cells), np.argsort(-chances, axis=1, kind="stable")
    # The levels that are too unlikely to be kept still have their share.
    chances = chances * (old.chances.sum(axis=1) / chances.sum(axis=1))[:, None]
    levels, chances = np.take_along_axis(old.levels, order, 1), np.take_along_axis(chances.astype(np.float32), order, 1)
    return replace(cells, values=levels[:, 0].astype(float), uncertainty=replace(old, levels=levels, chances=chances))


def widened(limits: Limits, answers: Floats) -> Limits:
    """Return limits that take in the answers. Draws may go a little past those that lie outside the known values."""
    (least, most), (floor, cap) = limits.seen, limits.possible
    seen = float(max(answers.min(initial=least), floor)), float(min(answers.max(initial=most), cap))
    # The furthest of k answers leaves about a k-th of the way uncovered.
    first = seen[0] - (least - seen[0]) / max(int(np.sum(answers < least)), 1)
    last = seen[1] + (seen[1] - most) / max(int(np.sum(answers > most)), 1)
    first, last = max(first, floor, 0 if seen[0] >= 0 else floor), min(last, cap)
    steps = tuple(sorted({*limits.steps, *answers.tolist()})) if limits.steps else ()
    return replace(limits, seen=seen, reach=(min(first, limits.reach[0]), max(last, limits.reach[1])), steps=steps)


def _rounding_to(values: Floats, limits: Limits) -> tuple[Floats, Floats]:
    """The ends of the run of numbers that would be rounded to each value."""
    if not limits.steps:
        return values - limits.step / 2, values + limits.step / 2
    steps = np.array(limits.steps)
    halfway = np.concatenate([[-np.inf], (steps[1:] + steps[:-1]) / 2, [np.inf]])
    place = halfway[1:-1].searchsorted(values)
    return halfway[place], halfway[place + 1]


def _cutting(known: Floats, parts: int) -> Floats:
    """The different values that cut the sorted known ones into so many equal parts."""
    return np.unique(known[np.arange(1, parts) * len(known) // parts])


def _heights(known: Floats, edges: Floats) -> Floats:
    """Of each bin's middle among the sorted known values."""
    shares = np.concatenate([[0], np.searchsorted(known, edges) / len(known), [1]])
    return np.asarray((shares[1:] + shares[:-1] - 1) / 2 * _EVEN_SPREAD)


def _numbers(cells: Estimated) -> NumberUncertainty:
    assert isinstance(cells.uncertainty, NumberUncertainty)
    return cells.uncertainty


def _levels(cells: Estimated) -> LevelUncertainty:
    assert isinstance(cells.uncertainty, LevelUncertainty)
    return cells.uncertainty
