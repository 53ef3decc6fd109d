"""Put a table in a form that depends only on its content: not on the order of rows or columns, nor on units."""

import hashlib

import numpy as np

from eduamvm_core.base.arrays import Floats, Ints
from eduamvm_core.imputation.duplicate_rows import fingerprints, without_duplicates
from eduamvm_core.methods.training import Field
from eduamvm_core.profiling.profile import ColumnProfile, Profile
from eduamvm_core.settings import Kind


class Encoding:
    """Position `j` of a matrix is the table's column `columns[j]`."""

    def __init__(self, profile: Profile) -> None:
        described = sorted((*_describe(c), j) for j, c in enumerate(profile.columns) if c.learned_from or c.estimated)
        self.columns = [j for *_, j in described]
        self.centre = np.array([centre for _, _, centre, _, _ in described])
        self.spread = np.array([spread for _, _, _, spread, _ in described])
        zeros = self.standardise(np.zeros(len(self.columns)))
        self.fields = [
            Field(len(profile.columns[j].reading.levels), profile.columns[j].kind is Kind.ORDERED, float(zero))
            for j, zero in zip(self.columns, zeros, strict=True)
        ]

    def matrix(self, profile: Profile) -> Floats:
        """In the columns' own units."""
        return np.array([profile.columns[j].values for j in self.columns]).reshape(-1, len(profile)).T

    def standardise(self, matrix: Floats) -> Floats:
        """Returns a matrix with each number column at a mean of 0 and a deviation of 1."""
        return _rounded((matrix - self.centre) / self.spread)

    def in_units(self, j: int, standardised: Floats) -> Floats:
        """Returns standardised values of column `j` in its own units."""
        values: Floats = standardised * self.spread[j] + self.centre[j]
        return values


def canonical_rows(profile: Profile) -> Ints:
    """The table's rows in the engine's order, of which any first part is a random sample. Copies are left out."""
    encoding = Encoding(profile)
    standardised = encoding.standardise(encoding.matrix(profile))
    prints = fingerprints(standardised)
    return without_duplicates(standardised, prints, profile.applicants_among(np.argsort(prints, kind="stable")))


def _describe(column: ColumnProfile) -> tuple[bytes, str, float, float]:
    """A sort key from the content, with the name to part two that are alike; then the mean and the spread."""
    known = np.sort(column.values[~np.isnan(column.values)])  # sorted, so that sums round the same way
    centre, spread = (0.0, 1.0) if column.kind.has_levels else (float(known.mean()), float(known.std()))
    if known[0] == known[-1]:
        centre, spread = float(known[0]), 1.0
    digest = hashlib.blake2b(_rounded((known - centre) / spread).tobytes()).digest()
    return digest, column.name.casefold(), centre, spread


def _rounded(values: Floats) -> Floats:
    """Drops the last bits, in which a sum in thousands differs from the same sum in units."""
    return np.asarray(np.round(values, 9).astype(np.float32).astype(float) + 0.0)
