import random
import re
from contextlib import suppress

import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.source import OLE_SIGNATURE
from tests.sheets import files
from tests.sheets.files import HEADINGS, MAIN, SHEET, applicants, fill, names, parts_of, raw_file, read, rows_of

TABLE = [HEADINGS, *applicants(6)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "every cell is empty"),
        (b"Name,GPA\n", "no rows of data"),
        (b'a,b\n1,"open\n2,3\n', "Row 2 .* never closed"),
        (b"%PDF-1.7", "not a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a spreadsheet"),
        (b"<html><table>", "web page"),
        (b"PK\x03\x04 cut short", "damaged"),
        (OLE_SIGNATURE + b" cut short", "damaged"),
        (OLE_SIGNATURE + "EncryptedPackage".encode("utf-16-le"), "password"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, data, cause):
    with pytest.raises(UserError, match=cause):
        read(raw_file(tmp_path, data, "list.xlsx"))


def test_other_things_than_spreadsheets_are_named(tmp_path):
    locked = files.ods_file(tmp_path, TABLE)
    files.zip_file(locked, parts_of(locked) | {"META-INF/manifest.xml": "<encryption-data/>"})
    archive = files.zip_file(tmp_path / "photos.zip", {"a.txt": "a"})
    causes = {tmp_path: "folder", tmp_path / "gone": "not found", archive: "not a spreadsheet", locked: "password"}
    for path, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            read(path)


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS", "FILE_BYTES"])
@pytest.mark.parametrize("write", [files.csv_file, files.xlsx_file, files.ods_file])
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, write, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(UserError, match=r"(more|larger) than"):
        read(write(tmp_path, TABLE))


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", limits.MB)
    with pytest.raises(UserError, match="too large once unpacked"):
        read(files.with_sheet_xml(tmp_path, b" " * 10 * limits.MB))


def test_an_ods_cell_repeated_a_billion_times_is_refused(tmp_path):
    row = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
        'office:value="1" table:number-columns-repeated="1000"/></table:table-row>'
    )
    with pytest.raises(UserError, match="cells"):
        read(files.ods_file(tmp_path, [row]))


def test_xml_entities_are_never_resolved(tmp_path):
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{raw_file(tmp_path, b"private").as_uri()}">]>'
    cell = '<row r="1"><c r="A1" t="str"><v>&e;</v></c></row>'
    xlsx = files.with_sheet_xml(
        tmp_path, f'{doctype}<worksheet xmlns="{MAIN}"><sheetData>{cell}</sheetData></worksheet>'
    )
    ods = files.ods_file(tmp_path, TABLE)
    content = doctype.encode() + parts_of(ods)["content.xml"].replace(b"Law", b"&e;")
    for path in (xlsx, files.zip_file(ods, parts_of(ods) | {"content.xml": content})):
        with pytest.raises(UserError, match="damaged"):
            read(path)


def test_two_cells_with_one_address_are_damage(tmp_path):
    path = files.xlsx_file(tmp_path, TABLE)
    parts = parts_of(path)
    with pytest.raises(UserError, match="damaged"):
        read(files.zip_file(path, parts | {SHEET: parts[SHEET].replace(b'r="E3"', b'r="E5"')}))


def damage(data, draw):
    """Some bytes, or a whole number or tag, which more often leaves the XML well formed."""
    if draw.random() < 0.5 and (pieces := list(re.finditer(draw.choice([rb"\d+", rb"<[^<>]*>"]), data))):
        piece, other = draw.choice(pieces), draw.choice(pieces)[0]
        return data[: piece.start()] + draw.choice([b"", b"-1", b"9" * 20, other]) + data[piece.end() :]
    at = draw.randrange(len(data))
    return data[:at] + draw.choice([b"", draw.randbytes(2), b'"', b"<", b"9999999"]) + data[at + draw.randint(0, 9) :]


@pytest.mark.parametrize("write", [files.xlsx_file, files.ods_file])
def test_a_workbook_with_damaged_bytes_is_refused_or_read_right(tmp_path, write):
    draw, data = random.Random(1), write(tmp_path, TABLE).read_bytes()
    for _ in range(60):
        with suppress(UserError):
            assert rows_of(read(raw_file(tmp_path, damage(data, draw)))) == TABLE[1:]


@pytest.mark.parametrize("write", [files.csv_file, files.xlsx_file, files.ods_file])
def test_damaged_content_is_refused_or_survives_a_save(tmp_path, write):
    draw, path = random.Random(2), write(tmp_path, TABLE)
    data = path.read_bytes()
    parts = {} if path.suffix == ".csv" else parts_of(path)
    for _ in range(80):
        if parts:
            name = draw.choice([name for name in parts if re.search("sheet|styles|content|workbook", name)])
            files.zip_file(path, parts | {name: damage(parts[name], draw)})
        else:
            path.write_bytes(damage(data, draw))
        try:
            table = read(path)
            saved = fill(path, {(int(table.row_numbers[0]), names(table)[-1]): "7"})
        except UserError:
            continue
        assert rows_of(read(saved))[1:] == rows_of(table)[1:]


def test_a_sheet_that_is_cut_short_is_not_half_read(tmp_path):
    path = files.xlsx_file(tmp_path, TABLE)
    parts = parts_of(path)
    with pytest.raises(UserError, match="damaged"):
        read(files.zip_file(path, parts | {SHEET: parts[SHEET].partition(b'<row r="5"')[0]}))
