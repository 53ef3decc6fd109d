"""Prepares a table for the methods, and asks them. Every front, and the evaluation, comes through here."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from eduamvm_core.base.arrays import Bools, Floats, Ints
from eduamvm_core.base.status import Status
from eduamvm_core.imputation.column_groups import ColumnGroup, column_groups
from eduamvm_core.imputation.constraints import Constraints, Limits
from eduamvm_core.imputation.duplicate_rows import fingerprints, without_duplicates
from eduamvm_core.imputation.earlier_years import FEWEST_TO_TRY, EarlierYears, WithEarlier
from eduamvm_core.imputation.encoding import Encoding
from eduamvm_core.imputation.fills import Deduced
from eduamvm_core.imputation.relations import find_relations, scope_of, skips_blanks
from eduamvm_core.imputation.repeats import Repeats
from eduamvm_core.methods.blend import Blend
from eduamvm_core.methods.contract import Estimates, Method, Query
from eduamvm_core.methods.registry import METHODS, method_by_id
from eduamvm_core.methods.training import Training
from eduamvm_core.profiling.blanks import is_told_to_estimate
from eduamvm_core.profiling.not_applicable import has_something
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.settings import Settings

_CHUNK_ROWS = 2000
_CHUNK_CELLS = 1_000_000
_KEPT_CELLS = 6_000_000


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """A table's rows as the engine holds them: in the table's order, with the engine's columns."""

    values: Floats  # known and deduced
    deduced_by: Ints
    repeated: dict[int, Deduced]  # by the table's column, which need not be one of the engine's
    to_estimate: Bools
    fingerprints: Ints
    person: Ints
    ruled_out: dict[int, list[tuple[Bools, list[int]]]] = field(default_factory=dict)  # (rows, levels) of a column


class Engine:
    """Learns from one table. Its `j` counts in `encoding.columns`, and `column` in the table."""

    def __init__(self, profile: Profile, settings: Settings) -> None:
        self.profile, self._settings = profile, settings
        self.encoding = encoding = Encoding(profile)
        self.position = {column: j for j, column in enumerate(encoding.columns)}
        known = encoding.matrix(profile)
        standardised = encoding.standardise(known)
        prints = fingerprints(standardised)
        self.all_rows = np.argsort(prints, kind="stable")  # equal rows side by side
        self.row_order = rows = without_duplicates(standardised, prints, profile.applicants_among(self.all_rows))

        columns = [profile.columns[column] for column in encoding.columns]
        limits = {j: Limits.of(column) for j, column in enumerate(columns) if column.kind.is_numeric}
        related = [j for j in limits if columns[j].learned_from and settings.column(columns[j].name).use_relations]
        shuffled = known[rows]
        relations = find_relations(shuffled, {j: limits[j].step for j in related})
        if not settings.blanks_are_gaps:
            relations = tuple(
                replace(each, skips_blanks=skips_blanks(each, shuffled), scope=scope_of(each, shuffled))
                for each in relations
            )
        del shuffled
        self.constraints, self._repeats = Constraints(limits, relations), Repeats(profile, settings)
        self.encoded = self._encoded(profile, known, prints)
        values = encoding.standardise(self.encoded.values[rows])
        self.training = Training(values, encoding.fields, settings.seed, self.encoded.to_estimate[rows])
        self.groups = self._groups(np.array([column.learned_from for column in columns], bool))
        self.group = {int(j): group for group in self.groups for j in group.members}
        self.earlier = EarlierYears(profile, encoding) if profile.earlier else None

    def encode(self, profile: Profile) -> EncodedTable:
        """New rows, read like the ones that it learned from."""
        known = self.encoding.matrix(profile)
        return self._encoded(profile, known, fingerprints(self.encoding.standardise(known)))

    def method(self, j: int, name: str) -> Method:
        """It sees the columns of `group[j]`. The blend sees earlier years too, if its trial shows a gain by them."""
        group = self.group[j]
        if self.earlier and name == Blend.id and self.can_try_earlier(j):
            joint, rescaled = self.earlier.joint(group), j in self.earlier.rescaled
            helped = WithEarlier(joint, group.place(j), self.fair_trial(j), rescaled)
            if helped.gains:
                return helped
        return group.training.once(method_by_id(name), group.place(j))

    def can_try_earlier(self, j: int) -> bool:
        """Returns whether earlier years have something on a column, and this year enough cells to try it on."""
        return bool(self.earlier and self.earlier.can_help(j, self.group[j]) and len(self.trial(j)) >= FEWEST_TO_TRY)

    def release(self, j: int) -> None:
        """Each fitted method holds its own copy of the sample, so a large table keeps them only while it needs them."""
        group = self.group[j]
        fitted = [(group.training, group.place(j))]
        if self.earlier and self.can_try_earlier(j):
            joint = self.earlier.joint(group)
            fitted.append((joint, joint.place(group.place(j))))
        for training, target in fitted:
            if len(training.sample) * len(training.owner) * len(self.group) > _KEPT_CELLS:
                for method in METHODS.values():
                    training.forget(method, target)

    def trial(self, j: int) -> Ints:
        """Returns the rows of the training on which the methods for a column are tried."""
        return self.group[j].training.trial(self.group[j].place(j))

    def fair_trial(self, j: int) -> Bools:
        """Which of the trial's cells would have to be estimated if they were blank, rather than deduced."""
        fair = np.ones(len(self.trial(j)), bool)
        if equations := [each for each in self.constraints.relations if each.exact and j in each.columns]:
            unknown = np.isnan(self.training.without(j, self.trial(j)))
            for relation in equations:
                fair &= unknown[:, relation.columns].sum(axis=1) > 1
        return fair if fair.sum() >= 5 else np.ones_like(fair)

    def estimates(
        self, encoded: EncodedTable, j: int, name: str
    ) -> tuple[Ints, Ints, Iterator[tuple[Query, Estimates]]]:
        """The rows to estimate; for each, its place among the different ones; and those, a chunk at a time.

        Identical applicants are estimated once, so not even rounding can set them apart.
        """
        rows = np.flatnonzero(encoded.to_estimate[:, j])
        _, first, place = np.unique(encoded.fingerprints[rows], return_index=True, return_inverse=True)
        if self.encoding.columns[j] in self._repeats.constant:  # one estimate for all of a person's rows
            least = np.full(len(encoded.person), len(first))
            np.minimum.at(least, encoded.person[rows], place)
            place = least[encoded.person[rows]]
        size = min(_CHUNK_ROWS, _CHUNK_CELLS // max(self.encoding.fields[j].levels, 1) + 1)

        def chunks() -> Iterator[tuple[Query, Estimates]]:
            for start in range(0, len(first), size):
                chunk = rows[first[start : start + size]]
                query = Query(self.encoding.standardise(encoded.values[chunk]).take(self.group[j].columns, axis=1))
                estimates = self.method(j, name).estimate(query)
                for where, levels in encoded.ruled_out.get(j, ()):
                    estimates.values[np.flatnonzero(where[chunk])[:, None], levels] *= 1e-9
                yield query, estimates

        return rows, place, chunks()

    def _groups(self, teaches: Bools) -> list[ColumnGroup]:
        """A column that is constant for a person is learned from one of their rows.

        Otherwise each row would vouch for the others, and ranges would be far too narrow where all are blank.
        """
        groups = column_groups(self.training, teaches)
        constant = [self.position[column] for column in self._repeats.constant & self.position.keys()]
        if not constant or self._repeats.are_few:
            return groups
        later = np.ones(len(self.row_order), bool)
        later[np.unique(self.profile.person[self.row_order], return_index=True)[1]] = False
        values = self.training.values.copy()
        values[np.ix_(later, np.array(constant))] = np.nan
        to_fill = self.encoded.to_estimate[self.row_order] & ~later[:, None]
        once = Training(values, self.encoding.fields, self._settings.seed, to_fill)
        parts = [replace(group, members=np.setdiff1d(group.members, constant)) for group in groups]
        parts += [replace(g, members=np.intersect1d(g.members, constant)) for g in column_groups(once, teaches)]
        return [group for group in parts if len(group.members)]

    def _encoded(self, profile: Profile, known: Floats, prints: Ints) -> EncodedTable:
        columns = [profile.columns[column] for column in self.encoding.columns]
        blank = np.array([(c.states == Status.BLANK) & c.estimated for c in columns], bool).reshape(-1, len(known)).T
        open_rows = profile.has_something_to_go_on | self._settings.fill_empty_rows
        repeated = self._repeats.cells(profile)
        for j, cells in ((self.position[k], own) for k, own in repeated.items() if k in self.position):
            known[cells.rows, j], blank[cells.rows, j] = cells.values, False
            open_rows[cells.rows] |= columns[j].learned_from and not columns[j].idle
        blank &= open_rows[:, None]
        deduced_by = self.constraints.deduce(known, blank)
        told = np.array([is_told_to_estimate(self._settings.column(c.name), self._settings) for c in columns], bool)
        to_estimate = blank & (deduced_by < 0) & (told | ~self.constraints.passed_over(known))
        encoded = EncodedTable(known, deduced_by, repeated, to_estimate, prints, profile.person)
        for column in columns:  # whoever has a wage is employed
            if (
                column.applies_unless
                and column.applies_unless.by in self.position
                and profile.columns[column.applies_unless.by].kind.has_levels
            ):
                closed = (has_something(column), [int(level) for level in column.applies_unless.values])
                encoded.ruled_out.setdefault(self.position[column.applies_unless.by], []).append(closed)
        return encoded
