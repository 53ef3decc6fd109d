"""The roster and the corrections into the schema and out again."""

from pathlib import Path

import msgspec
import numpy as np

from eduamvm_core.base.rulings import Ruling, RulingKind
from eduamvm_core.base.table import Origin
from eduamvm_core.dataset.corrections import CellKey, Correction, Corrections
from eduamvm_core.dataset.other_files import OtherFile, Use
from eduamvm_core.dataset.roster import Roster, SheetRoster
from eduamvm_core.project import schema
from eduamvm_core.project.sentences import valid_text
from eduamvm_core.sheets.source import Source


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


def stored_rulings(corrections: Corrections) -> list[schema.Ruled]:
    """One entry for each applicant on whom there is a decision."""
    return [
        schema.Ruled(applicant, kind.value, valid_text(reason), fund)
        for applicant, (kind, reason, fund) in corrections.rulings.items()
    ]


def stored_files(corrections: Corrections) -> list[schema.OtherFile]:
    """One entry for each further file."""
    return [
        schema.OtherFile(
            valid_text(file.name),
            np.frombuffer(file.source.data, np.uint8),
            np.frombuffer(file.source.audit_beside, np.uint8) if file.source.audit_beside else None,
            msgspec.to_builtins(file.use),
            file.digest,
        )
        for file in corrections.files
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


def restored_corrections(manifest: schema.Manifest, project: Path) -> Corrections:
    """All that the manifest lays over the source. Further files are taken to lie beside the project."""
    cells = {
        CellKey(cell.applicant, cell.column): Correction(
            cell.value, Origin(at.file, at.sheet, at.row, at.column) if (at := cell.origin) else None, cell.is_answer
        )
        for cell in manifest.corrections
    }
    files = tuple(_restored_file(file, project) for file in manifest.files)
    rulings = {own.applicant: Ruling(RulingKind(own.kind), own.reason, own.fund) for own in manifest.rulings}
    return Corrections(cells, frozenset(manifest.left_out), frozenset(manifest.kept), files, rulings)


def _restored_file(file: schema.OtherFile, project: Path) -> OtherFile:
    path, audit = project.with_name(file.name.replace("\\", "_")), None if file.audit is None else file.audit.tobytes()
    return OtherFile(Source(path, file.data.tobytes(), audit), msgspec.convert(file.use, Use))
