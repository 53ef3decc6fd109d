"""The zip that a project is: project.json, the source's bytes, and arrays. Nothing in it is ever run."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import READING, SILENT, Cancelled, Progress
from eduamvm_core.project.migrations import Stored, migrated
from eduamvm_core.project.schema import FORMAT, Manifest, Stamp
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.source import Source, open_source

SAVING_PROJECT = msg("Saving the project")
_MANIFEST, _SOURCE, _AUDIT = "project.json", "source", "source-audit"
_ALWAYS_ALLOWED = 256 * limits.MB  # unpacked, however well it packs; and the most that project.json may be


def write_archive(destination: Path, manifest: Manifest, source: Source, progress: Progress, *, packed: bool) -> None:
    parts: dict[str, bytes | memoryview] = {}

    def stored(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        name, array = f"arrays/{len(parts)}.npy", io.BytesIO()
        np.save(array, np.asarray(value), allow_pickle=False)
        parts[name] = array.getbuffer()
        return name

    parts[_MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest, enc_hook=stored), indent=1)
    parts[_SOURCE] = source.data
    if source.audit_beside:
        parts[_AUDIT] = source.audit_beside
    size = sum(map(len, parts.values()))
    packed = packed or size > limits.FILE_BYTES // 2
    with write_atomically(destination, progress.cancel_only()) as file:
        with ZipFile(file, "w", ZIP_DEFLATED if packed else ZIP_STORED, compresslevel=1) as archive:
            done = 0
            for name, data in parts.items():
                with archive.open(name, "w") as part:
                    for start in range(0, len(data), limits.MB):
                        progress.report(done / size, SAVING_PROJECT)
                        done += part.write(data[start : start + limits.MB])
        _check_size(archive, file.tell(), destination)  # never write what could not be opened again


def read_archive(path: Path, progress: Progress = SILENT) -> tuple[Manifest, Source]:
    """The manifest in today's format, and the source, which is taken to lie beside the project.

    A path from another computer would mean nothing here.
    """
    with _reading(path, progress) as (read, parts):
        stored = _stored_manifest(read(_MANIFEST), path)
        manifest = msgspec.convert(stored, Manifest, str_keys=True, dec_hook=lambda _, name: _array(read(name)))
        audit = read(_AUDIT) if _AUDIT in parts else None
        source = Source(path.with_name(manifest.source_name.replace("\\", "_")), read(_SOURCE), audit)
        if source.sha256 != manifest.source_sha256:
            raise ValueError("another source than the one that was saved")
        return manifest, source


def read_manifest(path: Path) -> Manifest:
    """The manifest in today's format, without its results and with no bytes for its other files."""
    with _reading(path, SILENT) as (read, _):
        return msgspec.convert(_stored_manifest(read(_MANIFEST), path) | {"results": None}, Manifest, dec_hook=_unread)


@contextmanager
def _reading(path: Path, progress: Progress) -> Iterator[tuple[Callable[[str], bytes], set[str]]]:
    """A function that reads each part once, so that the limit on the zip is a limit on memory; and the unread parts."""
    data = open_source(path).data
    with refusing_damage(path), ZipFile(io.BytesIO(data)) as archive:
        _check_size(archive, len(data), path)
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.filelist):
            raise ValueError("packed by a method whose output cannot be limited")
        unread = set(archive.namelist())

        def read(name: str) -> bytes:
            """In pieces: asked for a whole part, zipfile unpacks all that is there, whatever size it declares."""
            unread.remove(name)
            data = io.BytesIO()
            with archive.open(name) as part:
                while data.write(part.read(limits.MB)):
                    progress.report(0, READING)
            return data.getvalue()

        yield read, unread


def _stored_manifest(text: bytes, path: Path) -> Stored:
    stamp = msgspec.json.decode(text, type=Stamp)
    if stamp.format > FORMAT:
        raise UserError(
            msg(
                "{file} was saved by a newer EDU-AMVM (version {version}). Update the program to open it.",
                file=path.name,
                version=stamp.program,
            )
        )
    return migrated(msgspec.json.decode(text))


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Damage can show anywhere in zipfile, zlib, msgspec or numpy, as any kind of error."""
    try:
        yield
    except (UserError, Cancelled):
        raise
    except MemoryError as error:
        raise UserError(msg("There is not enough memory for {file}.", file=path.name)) from error
    except Exception as error:
        raise UserError(
            msg("{file} is damaged, or is not an EDU-AMVM project. Open another copy of it.", file=path.name)
        ) from error


def _unread(kind: type, name: object) -> object:
    return np.empty(0, np.uint8)


def _array(data: bytes) -> object:
    """numpy sets aside the memory that a header asks for before it looks at the data."""
    file = io.BytesIO(data)
    np.lib.format.read_magic(file)
    shape, _, kind = np.lib.format.read_array_header_1_0(file)
    if prod(shape) * kind.itemsize != len(data) - file.tell() or max(shape, default=0) > max(len(data), limits.COLUMNS):
        raise ValueError("an array that is not the size that it declares")
    return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)


def _check_size(archive: ZipFile, packed: int, path: Path) -> None:
    most = min(limits.UNPACKED_BYTES, max(_ALWAYS_ALLOWED, packed * limits.PACKING_RATIO))
    unpacked = sum(part.file_size for part in archive.filelist)
    if packed > limits.FILE_BYTES or unpacked > most or archive.getinfo(_MANIFEST).file_size > _ALWAYS_ALLOWED:
        raise UserError(msg("{file} holds more than a project can.", file=path.name))
