"""The roster and the corrections into the schema and out again."""

import numpy as np

from eduamvm_core.base.table import Origin
from eduamvm_core.dataset.corrections import CellKey, Correction, Corrections
from eduamvm_core.dataset.roster import Roster, SheetRoster
from eduamvm_core.project import schema
from eduamvm_core.project.sentences import valid_text


def stored_roster(roster: Roster, corrections: Corrections) -> list[schema.SheetRows]:
    """The rows of those of whom something was said. Nothing stored refers to the others."""
    stored = []
    for sheet, (rows, applicants) in roster.sheets.items():
        named = np.isin(applicants, list(corrections.applicants))
        stored.append(schema.SheetRows(sheet, rows[named].tolist(), applicants[named].tolist()))
    return stored


def stored_corrections(corrections: Corrections) -> list[schema.CorrectedCell]:
    """One entry for each corrected cell."""
    return [
        schema.CorrectedCell(*key, value, origin and schema.Address(valid_text(origin.file), *origin[1:]), is_answer)
        for key, (value, origin, is_answer) in corrections.cells.items()
    ]


def restored_roster(manifest: schema.Manifest, sheet_read: str) -> Roster:
    """Raises ValueError for one that gives two rows to an applicant, or two applicants to a row."""
    sheets = {
        sheet_read if own.sheet is None else own.sheet: SheetRoster(
            np.array(own.row_numbers, int), np.array(own.applicants, int)
        )
        for own in manifest.roster
    }
    everyone = [applicant for own in manifest.roster for applicant in own.applicants]
    in_order = all(len(rows) == len(applicants) and (np.diff(rows) > 0).all() for rows, applicants in sheets.values())
    if not in_order or len(set(everyone)) < len(everyone) or max(everyone, default=-1) >= manifest.issued:
        raise ValueError("a roster that does not tell its applicants apart")
    return Roster(sheets, manifest.issued)


def restored_corrections(manifest: schema.Manifest) -> Corrections:
    """All that the manifest says of particular applicants."""
    cells = {
        CellKey(cell.applicant, cell.column): Correction(
            cell.value, Origin(at.file, at.sheet, at.row, at.column) if (at := cell.origin) else None, cell.is_answer
        )
        for cell in manifest.corrections
    }
    return Corrections(cells, frozenset(manifest.left_out), frozenset(manifest.kept))
