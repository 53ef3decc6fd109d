"""Find the rows that are one person's: by an identifier that the name bears out, or by name and cells together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from eduamvm_core.base.arrays import Bools, Ints
from eduamvm_core.base.matching import names_agree
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Table
from eduamvm_core.profiling.distinct_values import DistinctValues
from eduamvm_core.profiling.headings import Hint, hints
from eduamvm_core.profiling.naming import cell_texts, counts_rows, holds_addresses, names_of
from eduamvm_core.profiling.profile import ColumnProfile, Naming
from eduamvm_core.profiling.rows.groups import (
    FEWEST_PEOPLE,
    MOST_OCCASIONS,
    MOST_OCCASIONS_UNNAMED,
    MOSTLY_EQUAL,
    NEIGHBOURS,
    SAMPLE,
    Comparison,
    Pairs,
    mostly_recur,
    neighbours,
)
from eduamvm_core.settings import Kind

_ISSUED = re.compile(r"(?=.{3,40}\Z).*[1-9@].*")  # what an identifier has, and "none" or "000" has not
_EXACT = 2**53  # a longer number loses its last digits as a float
_NEARLY_UNIQUE = 0.9  # different values per filled cell, from which a column names people and not households
_MOST_ENTRIES = 6  # rows with one identifier, past which it may be a placeholder such as 12345
_FALSE_ALARMS = 0.01  # for each table, that strangers agree so well by chance


class People(NamedTuple):
    """Whose each row is."""

    person: Ints  # for each row, the first row of the same person
    entry: Ints  # and the first of that person's for the same term or the like, where people have a row for each


def find_people(
    table: Table, answers: Sequence[DistinctValues], columns: Sequence[ColumnProfile], naming: Naming
) -> People:
    """Group the rows by person. Two rows that the user has confirmed are two people."""
    search = _Search(table, answers, columns, naming)
    kept = np.zeros(len(table), bool)
    kept[list(table.kept)] = True
    links = [pairs.where(~(kept[pairs.earlier] & kept[pairs.later])) for pairs in search.links()]
    person = _first_rows(len(table), links)
    if search.occasion is None:
        return People(person, person)
    cells = search.comparison.cells(search.occasion)
    occasions = np.unique(cells, return_inverse=True, equal_nan=False)[1]
    _, first, which = np.unique(occasions * len(table) + person, return_index=True, return_inverse=True)
    return People(person, first[which])


class _Search:
    def __init__(
        self, table: Table, answers: Sequence[DistinctValues], columns: Sequence[ColumnProfile], naming: Naming
    ) -> None:
        self._table, self._answers, self._columns, self._naming = table, answers, columns, naming
        self.comparison = Comparison(answers, columns)
        self.occasion: int | None = None

    def links(self) -> Iterator[Pairs]:
        """Pairs of rows that are one person's."""
        for j in range(len(self._columns)):
            if j not in self._naming.names and self._may_identify(j):
                yield self._by_identifier(j)
        if self._naming.names:
            yield self._by_name()

    def _may_identify(self, j: int) -> bool:
        """Identifiers that people repeat in a long table look like a category with very many levels."""
        column, answers = self._columns[j], self._answers[j]
        heading = hints(column.name)
        if column.kind is Kind.IDENTIFIER or j == self._naming.identifier:
            plausible = True
        elif column.kind is Kind.TEXT:
            plausible = holds_addresses(answers.column) or _holds_codes(answers)
        else:
            many = len(answers.counts) >= max(FEWEST_PEOPLE, len(self._table) / MOST_OCCASIONS)
            labels = column.kind is Kind.CATEGORY or (column.kind is Kind.INTEGER and Hint.IDENTIFIER in heading)
            plausible = many and labels and Hint.GROUP not in heading and _holds_codes(answers)
        # A running number may start again in each class, or count off people who have several rows.
        return plausible and (not counts_rows(answers.column) or self.comparison.are_occasions(self._keys(j), j))

    def _by_identifier(self, j: int) -> Pairs:
        keys = self._keys(j)
        pairs = neighbours(keys)
        if not len(pairs.later):
            return pairs
        sizes = np.bincount(keys[keys >= 0])
        unique = np.count_nonzero(sizes) / sizes.sum()
        personal = self._could_be_people(j, pairs.sample(), 1 / unique) and (
            self._is_long(keys, pairs) or self._mostly_equal(pairs.sample(), j).mean() > 0.5
        )
        if not personal and unique <= 0.5:  # the code of a school or a village
            return pairs.where(slice(0))
        pairs = pairs.where(self._names_agree(pairs))
        if personal:
            sure = sizes[keys[pairs.later]] <= max(_MOST_ENTRIES, MOST_OCCASIONS * (self.occasion is not None))
        else:
            # Without a name, a shared telephone number may be a brother's.
            own = j == self._naming.identifier or holds_addresses(self._answers[j].column)
            named = (self._names[pairs.earlier] >= 0) & (self._names[pairs.later] >= 0)
            sure = (sizes[keys[pairs.later]] <= _MOST_ENTRIES) & (named | (own and unique >= _NEARLY_UNIQUE))
        # With at most a row for each term, a short number or a name in one word is no placeholder.
        terms = len(self._answers[self.occasion].counts) if personal and self.occasion is not None else 0
        sure &= (sizes[keys[pairs.later]] <= terms) | self._is_issued(j, pairs.later)
        sure[~sure] = self._mostly_equal(pairs.where(~sure), j)
        return pairs.where(sure)

    def _could_be_people(self, j: int, pairs: Pairs, rows_each: float) -> bool:
        """A class or a household has several rows too. Without names, only its size and its cells can tell."""
        if self._naming.names:
            return True
        if j != self._naming.identifier and self._has_identifier:
            return False
        if rows_each > MOST_OCCASIONS_UNNAMED:
            return False
        return Hint.IDENTIFIER in hints(self._columns[j].name) or self.comparison.share_a_figure(pairs, j)

    def _by_name(self) -> Pairs:
        pairs = neighbours(self._names)
        if not len(pairs.later) or (not self._has_identifier and self._is_long(self._names, pairs)):
            return pairs
        if np.bincount(self._names + 1)[1:].max() > NEIGHBOURS + 1:
            # A common name has too many rows to compare all, so like rows are brought together.
            telling = sorted(self._measured, key=self.comparison.chance_of_equal.__getitem__)[:2]
            both = [neighbours(self._names, self.comparison.cells(j)) for j in telling]
            pairs = Pairs(*map(np.concatenate, zip(pairs, *both, strict=True)))
        return pairs.where(self._mostly_equal(pairs))

    def _is_long(self, keys: Ints, pairs: Pairs) -> bool:
        """Whether most keys have several rows, which one column, such as the term, tells apart."""
        if not mostly_recur(keys, MOST_OCCASIONS) or self._names_agree(pairs.sample()).mean() < MOSTLY_EQUAL:
            return False
        if (occasion := self.comparison.occasion(pairs.sample())) is not None:
            self.occasion = occasion
        return occasion is not None

    def _mostly_equal(self, pairs: Pairs, key: int | None = None) -> Bools:
        """Whether two rows agree in most cells, and in more than strangers would by chance."""
        equal, different, surprise = np.zeros((3, len(pairs.later)))
        for j in range(len(self._columns) if len(pairs.later) else 0):
            if j != key and j not in self._naming.names:
                gaps = self.comparison.gaps(j, pairs)
                equal += gaps == 0
                surprise -= (gaps == 0) * np.log(self.comparison.chance_of_equal[j])
                if j in self._measured:  # a second entry has its own number, time and attachments
                    different += gaps > 0
        beyond_chance = surprise >= np.log(max(len(pairs.later), 1) / _FALSE_ALARMS)
        return np.asarray((equal >= MOSTLY_EQUAL * (equal + different)) & beyond_chance)

    def _names_agree(self, pairs: Pairs) -> Bools:
        agree = self._names[pairs.earlier] == self._names[pairs.later]
        spelled = (names_of(self._table, self._naming.names, rows[~agree]) for rows in pairs)
        agree[~agree] = list(map(names_agree, *spelled))
        return np.asarray(agree)

    def _is_issued(self, j: int, rows: Ints) -> Bools:
        _, first, place = np.unique(self._answers[j].of_row[rows], return_index=True, return_inverse=True)
        texts = cell_texts(self._table.columns[j], rows[first])
        return np.array([bool(_ISSUED.fullmatch(text)) for text in texts], bool)[place]

    @cached_property
    def _has_identifier(self) -> bool:
        """Whether there is one that is more than a running number."""
        return self._naming.identifier is not None and not counts_rows(self._table.columns[self._naming.identifier])

    @cached_property
    def _names(self) -> Ints:
        """A number for each row's name, or -1."""
        names = np.zeros(len(self._table), int)
        for j in self._naming.names:
            keys = self._keys(j) + 1
            names = np.unique(np.append(names * (keys.max() + 1) + keys, 0), return_inverse=True)[1][:-1]
        return names - 1

    @cached_property
    def _measured(self) -> set[int]:
        kinds = {j: column.kind for j, column in enumerate(self._columns) if j not in self._naming.columns}
        return {j for j, kind in kinds.items() if kind.is_numeric or kind.has_levels}

    def _keys(self, j: int) -> Ints:
        """A number for each row's cell, whatever its case, spaces and leading zeros. -1 where it has none."""
        answers = self._answers[j]
        keys = np.arange(len(answers.counts))
        whole = (np.abs(answers.numbers) < _EXACT) & (answers.numbers == answers.numbers.round())
        _, first, place = np.unique(answers.numbers[whole], return_index=True, return_inverse=True)
        keys[whole] = keys[whole][first][place]
        words = answers.words[~answers.is_number].tolist()
        if len(set(words)) < len(words):
            numbered: dict[str, int] = defaultdict(count(len(keys)).__next__)
            keys[~answers.is_number] = list(map(numbered.__getitem__, words))
        return np.where(self._columns[j].states == Status.KNOWN, np.append(keys, -1)[answers.of_row], -1)


def _holds_codes(answers: DistinctValues) -> bool:
    """Whether a column's values are nearly all one word with digits, and of about one length."""
    texts = [text for text in cell_texts(answers.column, slice(None, None, 1 + len(answers.of_row) // SAMPLE)) if text]
    lengths = np.array([len(text) for text in texts if _ISSUED.fullmatch(text) and " " not in text])
    usual = np.count_nonzero(np.abs(lengths - np.median(lengths)) <= 1) if len(lengths) else 0
    return bool(usual > _NEARLY_UNIQUE * len(texts))


def _first_rows(rows: int, links: Sequence[Pairs]) -> Ints:
    """For each row, the first of those that it is linked with, directly or through others."""
    first = np.arange(rows, dtype=np.int32)
    while any((first[one] != first[other]).any() for one, other in links):
        for one, other in links:
            np.minimum.at(first, first[one], first[other])
            np.minimum.at(first, first[other], first[one])
        while (first != first[first]).any():
            first = first[first]
    return first
