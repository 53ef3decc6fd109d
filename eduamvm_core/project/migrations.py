"""Bring a stored project.json up to today's format. Each step works on plain JSON, and stays once released."""

from collections.abc import Callable
from typing import Any

from eduamvm_core.settings import migrations as settings_migrations

Stored = dict[str, Any]


def _from_1(manifest: Stored) -> Stored:
    """Format 1 kept verified cells by their row in the sheet that was read, and learned from them as known cells."""
    verified = manifest.pop("verified")
    rows = sorted({cell["row"] for cell in verified})
    applicant_in = {row: applicant for applicant, row in enumerate(rows)}
    cells = [
        {"applicant": applicant_in[cell["row"]], "column": cell["column"], "value": cell["value"]} for cell in verified
    ]
    roster = [{"sheet": None, "row_numbers": rows, "applicants": list(applicant_in.values())}]
    return manifest | {"roster": roster, "issued": len(rows), "corrections": cells, "left_out": [], "kept": []}


_STEPS: dict[int, Callable[[Stored], Stored]] = {1: _from_1}  # by the format that each takes


def migrated(manifest: Stored) -> Stored:
    """A manifest of any released format as today's, with its settings. Its `format` still says which it was."""
    for number in range(manifest["format"], len(_STEPS) + 1):
        manifest = _STEPS[number](manifest)
    return manifest | {"settings": settings_migrations.migrated(manifest["settings"])}
