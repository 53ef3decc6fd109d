"""A file's bytes, kept from the moment of opening, so that later changes on disk cannot reach them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    data: bytes
    audit_beside: bytes | None = None  # the audit that an earlier save left next to a CSV file
