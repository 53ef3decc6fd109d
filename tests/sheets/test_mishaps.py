"""Files that ask for gigabytes, a kill or a full disk during a save, and a source that changes while it is open."""

import io
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from eduamvm_core.base.errors import UserError
from eduamvm_core.round.actions import open_project
from eduamvm_core.round.outputs import save_project
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.atomic import write_atomically
from eduamvm_core.sheets.saving import save
from eduamvm_core.sheets.source import open_source
from tests.project.rounds import begun, verified_in
from tests.sheets import files
from tests.sheets.files import SHEET, changes_for, fill, marked, parts_of, raw_file, read, rows_of

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and Linux's caps on a process")

GAPPY = [["Id", "GPA", "Income"], ["a1", 3.5, 100], ["a2", None, 200], ["a3", 2.5, None]]
FILLS = {(3, "GPA"): 3.0, (4, "Income"): 150.0}
WRITERS = [files.csv_file, files.xlsx_file, files.ods_file]
SAVES = [*zip(WRITERS, ("out.csv", "out.xlsx", "out.ods"), strict=True), (files.csv_file, "out.eduamvm")]


def mishap(*arguments):
    command = [sys.executable, "-m", "tests.sheets.mishaps", *arguments]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def swollen(path, name, part, before, piece, megabytes, declared=None):
    """A copy with `piece` repeated in one part. Random bytes keep it within the limit on how well a file may pack."""
    parts = parts_of(path)
    start, marker, end = parts.pop(part).partition(before)
    with zipfile.ZipFile(path.with_stem(name), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for other, content in (parts | {"noise": random.Random(0).randbytes(limits.MB)}).items():
            package.writestr(other, content)
        with package.open(part, "w") as file:
            file.writelines([start, *[piece * (limits.MB // len(piece))] * megabytes, marker, end])
        if declared:
            package.getinfo(part).file_size = declared
    return path.with_stem(name)


@on_linux
def test_small_files_that_ask_for_gigabytes_are_refused_within_a_cap_on_memory(tmp_path):
    xlsx, ods, project = tmp_path / "list.xlsx", files.ods_file(tmp_path, GAPPY), tmp_path / "round.eduamvm"
    with xlsxwriter.Workbook(xlsx) as book:
        book.add_worksheet().write_column(0, 0, ["Name", "Ana", "Budi"])
    save_project(begun(ods, {}), project)
    stored = parts_of(Path(__file__).parents[1] / "project/formats/1.eduamvm")
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**10,)})
    spaces = "<table:table-cell><text:p>{}" + '<text:s text:c="32000"/>' * 30 + "</text:p></table:table-cell>"
    repeated = '<table:table-row table:number-rows-repeated="{}">' + files.ods_cell(1) + "</table:table-row>"
    styles, strings, too_large = "xl/styles.xml", "xl/sharedStrings.xml", "too large once unpacked"
    causes = {
        xlsx: "opened",
        swollen(xlsx, "tail", SHEET, b"</worksheet>", b" ", 400): too_large,
        swollen(xlsx, "styles", styles, b"</cellXfs>", b"<xf/>", 50): too_large,
        swollen(xlsx, "strings", strings, b"</sst>", b"<si><t>ab</t></si>", 250): too_large,
        swollen(xlsx, "lying", styles, b"</cellXfs>", b" ", 500, declared=2000): "damaged",
        swollen(
            ods, "clutter", "content.xml", b"</table:table>", b"<a/>" * 9999 + b"<table:table-row/>", 99
        ): too_large,
        files.ods_file(tmp_path, [[spaces.format(i)] for i in range(1000)], "spaces.ods"): too_large,
        files.ods_file(tmp_path, [repeated.format(10**9)], "rows.ods"): "2,000,000 rows",
        raw_file(tmp_path, b"1," * 15_000_000): "2,000 columns",
        swollen(project, "lying", "source", b"PK", b" ", 500, declared=2000): "damaged",
        files.zip_file(tmp_path / "array.eduamvm", stored | {"arrays/0.npy": header.getvalue()}): "damaged",
    }
    for cause, outcome in zip(causes.values(), mishap("open_each", *causes), strict=True):
        assert cause in outcome


def saved_once(tmp_path, write, name):
    source, destination = write(tmp_path, GAPPY), tmp_path / "saves" / "first" / name
    destination.parent.mkdir(parents=True)
    if destination.suffix == ".eduamvm":
        save_project(begun(source, {(3, "GPA"): "3.0"}), destination)
    else:
        save(open_source(source), read(source), changes_for(read(source), FILLS), destination)
    return source, destination


@on_linux
@pytest.mark.parametrize(("write", "name"), SAVES)
def test_a_save_killed_at_any_step_leaves_a_whole_file_with_its_audit(tmp_path, write, name):
    source, first = saved_once(tmp_path, write, name)
    mishap("kill_at_each_step", source, first)
    copies = [first.parent.with_name(str(step)) / name for step in range(len(list(first.parents[1].iterdir())) - 1)]
    assert len(copies) > 5
    assert copies[0].read_bytes() == first.read_bytes() != copies[-1].read_bytes()
    assert {path.name for path in copies[-1].parent.iterdir()} == {path.name for path in first.parent.iterdir()}
    for path in copies:
        if path.suffix == ".eduamvm":
            assert verified_in(open_project(path)) in ({}, {(3, "GPA"): "3.0"})
        else:
            assert marked(read(path)) == set(FILLS)
        assert path.read_bytes() == first.read_bytes() or path.stat().st_size == copies[-1].stat().st_size


def test_the_next_save_removes_an_abandoned_copy_and_spares_one_in_use(tmp_path):
    abandoned, in_use = (raw_file(tmp_path, b"data", f".eduamvm-{name}.tmp") for name in "ab")
    os.utime(abandoned, (0, 0))
    with write_atomically(tmp_path / "new") as file:
        file.write(b"new")
    assert set(tmp_path.iterdir()) == {in_use, tmp_path / "new"}


def test_a_csv_file_that_cannot_be_replaced_keeps_its_audit(tmp_path, monkeypatch):
    source, first = saved_once(tmp_path, files.csv_file, "out.csv")
    before, replace = {path: path.read_bytes() for path in first.parent.iterdir()}, os.replace

    def locked(pending, target):
        if Path(target).name == first.name:
            raise PermissionError(13, "locked", pending, None, target)
        replace(pending, target)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(UserError, match=r"out\.csv was not saved"):
        save(open_source(source), read(source), changes_for(read(source), {(3, "GPA"): 1.0}), first)
    assert {path: path.read_bytes() for path in first.parent.iterdir()} == before


@on_linux
@pytest.mark.parametrize(("write", "name"), SAVES)
def test_a_full_disk_is_named_and_changes_nothing(tmp_path, write, name):
    failures = mishap("fill_the_disk", *saved_once(tmp_path, write, name))
    assert len(failures) > 1
    assert all("the disk is full" in failure for failure in failures)


@pytest.mark.parametrize("write", WRITERS)
def test_a_source_that_has_changed_is_saved_as_it_was_opened_but_never_overwritten(tmp_path, write):
    path = write(tmp_path, GAPPY)
    source, table = open_source(path), read(path)
    changes, expected = changes_for(table, FILLS), rows_of(read(fill(path, FILLS)))
    edited = write(tmp_path, [*GAPPY, ["late", 2, 1]]).read_bytes()
    with pytest.raises(UserError, match="has changed since it was opened"):
        save(source, table, changes, path)
    assert path.read_bytes() == edited
    assert rows_of(read(save(source, table, changes, path.with_stem("other")).paths[0])) == expected
    path.unlink()
    assert rows_of(read(save(source, table, changes, path).paths[0])) == expected


@pytest.mark.parametrize(("write", "limit"), [(files.csv_file, "FILE_BYTES"), (files.ods_file, "PART_BYTES")])
def test_what_could_not_be_opened_again_is_not_saved(tmp_path, monkeypatch, write, limit):
    path = write(tmp_path, GAPPY)
    monkeypatch.setattr(limits, limit, path.stat().st_size)
    with pytest.raises(UserError, match="too large to open again"):
        fill(path, FILLS)
    assert list(tmp_path.iterdir()) == [path]
