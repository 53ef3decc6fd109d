"""The zip that a project is: project.json, the source's bytes, and arrays. Nothing in it is ever run."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
import numpy as np

from eduamvm_core.errors import UserError
from eduamvm_core.messages import msg
from eduamvm_core.progress import Cancelled
from eduamvm_core.project.schema import FORMAT, Manifest, Stamp
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.source import Source, open_source

_MANIFEST, _SOURCE, _AUDIT = "project.json", "source", "source-audit"
_ALWAYS_ALLOWED = 256 * limits.MB  # unpacked, however well it packs; and the most that project.json may be


def write_archive(destination: Path, manifest: Manifest, source: Source) -> None:
    with write_atomically(destination) as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=2) as archive:

            def stored(value: object) -> object:
                if isinstance(value, np.generic):
                    return value.item()
                name = f"arrays/{len(archive.filelist)}.npy"
                with archive.open(name, "w") as part:
                    np.save(part, np.asarray(value), allow_pickle=False)
                return name

            archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest, enc_hook=stored), indent=1))
            archive.writestr(_SOURCE, source.data)
            if source.audit_beside:
                archive.writestr(_AUDIT, source.audit_beside)
        _check_size(archive, file.tell(), destination)  # never write what could not be opened again


def read_archive(path: Path) -> tuple[Manifest, Source]:
    """The source is taken to lie beside the project: a path from another computer would mean nothing here."""
    data = open_source(path).data
    with refusing_damage(path), ZipFile(io.BytesIO(data)) as archive:
        _check_size(archive, len(data), path)
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.filelist):
            raise ValueError("packed by a method whose output cannot be limited")
        text, unread = archive.read(_MANIFEST), set(archive.namelist())
        stamp = msgspec.json.decode(text, type=Stamp)
        if stamp.format > FORMAT:
            raise UserError(
                msg(
                    "{file} was saved by a newer EDU-AMVM (version {version}). Update the program to open it.",
                    file=path.name,
                    version=stamp.program,
                )
            )

        def array(kind: type, name: str) -> object:
            unread.remove(name)  # once each, so that the limit on the zip is a limit on memory
            return np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)

        manifest = msgspec.json.decode(text, type=Manifest, dec_hook=array)
        audit = archive.read(_AUDIT) if _AUDIT in unread else None
        source = Source(path.with_name(manifest.source_name.replace("\\", "_")), archive.read(_SOURCE), audit)
        if source.sha256 != manifest.source_sha256:
            raise ValueError("another source than the one that was saved")
        return manifest, source


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Damage can show anywhere in zipfile, zlib, msgspec or numpy, as any kind of error."""
    try:
        yield
    except (UserError, Cancelled):
        raise
    except Exception as error:
        raise UserError(
            msg("{file} is damaged, or is not an EDU-AMVM project. Open another copy of it.", file=path.name)
        ) from error


def _check_size(archive: ZipFile, packed: int, path: Path) -> None:
    """zipfile never unpacks more than a part declares, so the declared sizes can be trusted."""
    most = min(limits.UNPACKED_BYTES, max(_ALWAYS_ALLOWED, packed * limits.PACKING_RATIO))
    unpacked = sum(part.file_size for part in archive.filelist)
    if packed > limits.FILE_BYTES or unpacked > most or archive.getinfo(_MANIFEST).file_size > _ALWAYS_ALLOWED:
        raise UserError(msg("{file} holds more than a project can.", file=path.name))
