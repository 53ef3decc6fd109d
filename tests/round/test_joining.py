"""A joined file gives true values to the right people, and nothing else passes for one."""

import csv
import json

import numpy as np
import pytest
from msgspec import structs

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import Message
from eduamvm_core.base.status import Status
from eduamvm_core.base.table import Origin
from eduamvm_core.cli import main
from eduamvm_core.dataset.other_files import Join, Key, OtherFile, Pair
from eduamvm_core.profiling.typed import column_named
from eduamvm_core.round.actions import fill, open_project, open_round, revise, typed_corrections
from eduamvm_core.round.answering import answer
from eduamvm_core.round.joining import preview_join, proposed, with_join, without_join
from eduamvm_core.round.newer_export import AnotherTable, update_from
from eduamvm_core.round.outputs import save_spreadsheet
from eduamvm_core.settings import Panel, ReadOptions, Settings, Strategy
from eduamvm_core.sheets.source import open_source
from tests.project import rounds
from tests.round import registry
from tests.round.registry import ABSENT, BLANK, GPA, HEADINGS, NAMES, NUMBERS, OVERSTATED, SUSPECT, THEIRS, TRUE
from tests.sheets.files import SHEET, parts_of, xlsx_file, zip_file

STEP, QUICK = Message("Step"), Settings(strategy=Strategy.PUBLISHED)
FILLED = [n for n in BLANK if n not in ABSENT]


def join(now, path, chosen=None):
    file = proposed(now.dataset, OtherFile(open_source(path), Join()), chosen)
    return revise(now, STEP, corrections=with_join(now.corrections, file))


def joined(folder, ours=None, theirs=None):
    source, other = registry.write(folder, ours, theirs)
    return join(open_round(source, QUICK), other)


def cells(now, name):
    return now.table.columns[column_named(now.profile, name)].cells().tolist()


def verified(now):
    return np.flatnonzero(now.statuses(3) == Status.VERIFIED).tolist()


def typing(now, typed):
    return revise(now, STEP, corrections=now.corrections.with_cells(typed_corrections(now.dataset, typed)))


def test_key_and_pairs_are_found_under_other_headings_and_spellings(tmp_path):
    now = joined(tmp_path)
    use = now.corrections.files[0].use
    assert (use.key, use.pairs) == (Key("Student ID", "Mahasiswa", ("Name",), ("Nama",)), (Pair(GPA, "IPK"),))
    assert verified(now) == FILLED
    assert [cells(now, GPA)[n] for n in FILLED] == [f"{TRUE[n]:.2f}" for n in FILLED]
    last = len(NAMES) - len(ABSENT) + 1
    assert now.dataset.origin(3, 3) == Origin("registry.csv", "", last - 3, 2)
    assert now.dataset.origin(0, 5) == Origin("registry.csv", "", last, 3)
    assert [n for n, cell in enumerate(cells(now, "In registry.csv")) if cell != "Yes"] == list(ABSENT)
    assert [n for n, cell in enumerate(cells(now, "Credits")) if cell is None] == list(ABSENT)


def test_true_values_test_the_estimates_and_further_columns_are_not_guessed(tmp_path):
    now = fill(joined(tmp_path))
    assert now.first_fills.estimated[3].rows.tolist() == list(BLANK)
    assert now.fills.estimated[3].rows.tolist() == [ABSENT[0]]
    assert (list(now.fills.checks), now.fills.total) == ([3], 1)


@pytest.mark.parametrize(("option", "replaced"), [(0, [SUSPECT, OVERSTATED]), (1, [SUSPECT]), (2, [])])
def test_known_cells_stay_until_the_user_says_which_source_wins(tmp_path, option, replaced):
    now = joined(tmp_path)
    question = now.profile.questions[0]
    assert (cells(now, GPA)[SUSPECT], cells(now, GPA)[OVERSTATED]) == ("350", "3.95")
    assert question.rows.tolist() == [SUSPECT, OVERSTATED]
    now = answer(now, question, question.options[option])
    assert verified(now) == sorted(FILLED + replaced)
    assert now.profile.columns[3].values[replaced].tolist() == [TRUE[n] for n in replaced]
    assert not any("registry.csv" in str(each.text) for each in now.profile.questions)


def test_an_identifier_under_another_name_gives_nothing_and_is_asked_about(tmp_path):
    theirs = registry.students()
    theirs[3][1] = "Someone Else"
    now = joined(tmp_path, theirs=list(theirs.values()))
    assert (3 in verified(now), cells(now, "Credits")[3], cells(now, "In registry.csv")[3]) == (False, None, None)
    question = now.profile.questions[1]
    assert question.rows.tolist() == [3]
    now = answer(now, question, question.options[0])
    assert cells(now, "In registry.csv")[3] == "Yes"
    assert not any("may be in" in str(each.text) for each in now.profile.questions)


def test_the_same_identifiers_for_other_people_are_refused(tmp_path):
    theirs = [[number, NAMES[n - 9], *rest] for n, (number, _, *rest) in registry.students().items()]
    with pytest.raises(UserError, match="under other names"):
        joined(tmp_path, theirs=theirs)


def test_a_running_number_is_never_a_key_and_names_only_by_choice(tmp_path):
    ours = [[n + 1, *row[2:]] for n, row in enumerate(registry.applicants())]
    ours[30][1] = ours[33][1]
    theirs = [[n + 1, *row[1:]] for n, row in enumerate(list(registry.students().values())[::-1])]
    now = open_round(rounds.write(tmp_path / "list.csv", ours, ["No", *HEADINGS[2:]]))
    other = rounds.write(tmp_path / "other.csv", theirs, ["No", *THEIRS[1:]])
    with pytest.raises(UserError, match="shares no identifier"):
        join(now, other)
    with pytest.raises(UserError, match="only numbers the rows"):
        join(now, other, ("No", "No"))
    gpas = cells(join(now, other, ("Name", "Nama")), GPA)
    assert (gpas[3], gpas[33]) == (f"{TRUE[3]:.2f}", None)


def test_duplicates_give_a_value_only_if_they_agree_and_a_suspect_cell_gives_none(tmp_path):
    theirs = registry.students()
    theirs[43][2] = "999"
    again = [theirs[3], [*theirs[23][:2], "2,22", theirs[23][3]], [*theirs[33][:2], "", ""]]
    now = joined(tmp_path, theirs=[*theirs.values(), *again])
    assert verified(now) == [n for n in FILLED if n not in (23, 43)]
    assert (cells(now, "Credits")[23], cells(now, "In registry.csv")[23]) == (theirs[23][3], "Yes")


def test_the_other_file_s_estimates_are_no_true_values(tmp_path):
    theirs = registry.students()
    theirs[3][2] = theirs[4][3] = ""
    source, other = registry.write(tmp_path, theirs=list(theirs.values()))
    filled = fill(open_round(other, QUICK))
    assert filled.fills.total == 2
    save_spreadsheet(filled, tmp_path / "filled.csv")
    now = join(open_round(source), tmp_path / "filled.csv")
    assert (verified(now), cells(now, "Credits")[4]) == (FILLED[1:], None)


def test_a_stale_formula_gives_nothing_and_a_formula_is_never_replaced(tmp_path):
    ours, theirs = registry.applicants(), [[*row[:2], TRUE[n], row[3]] for n, row in registry.students().items()]
    ours[3][3] = '=IF(E5>0,"",1)'
    rows = [[*row, f"=D{n + 2}*2"] for n, row in enumerate(theirs)]
    rows[0][3] = None
    parts = parts_of(other := xlsx_file(tmp_path, [[*THEIRS, "Hours"], *rows], name="other.xlsx"))
    sheet = parts[SHEET].decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
    for n, row in enumerate(rows):
        sheet = sheet.replace(f"D{n + 2}*2</f><v>", f"D{n + 2}*2</f><v>{2 * (row[3] or 0)}")
    now = join(open_round(xlsx_file(tmp_path, [HEADINGS, *ours])), zip_file(other, {**parts, SHEET: sheet}))
    assert cells(now, "Hours")[:2] == [None, 2 * rows[1][3]]
    assert verified(now) == FILLED[1:]


def test_the_user_s_correction_wins_and_taking_it_back_shows_the_joined_value(tmp_path):
    now = typing(fill(joined(tmp_path)), {(3, 3): "2.11", (23, 3): None})
    assert (cells(now, GPA)[3], cells(now, GPA)[23], now.dataset.origin(3, 3)) == ("2.11", None, None)
    lines = preview_join(now, now.corrections.files[0]).tables[0].rows
    assert [line[0] for line in lines if line[-1] == "Your correction stays"] == ["5", "25"]
    assert verified(typing(now, {(3, 3): "", (23, 3): ""})) == FILLED


def test_an_earlier_join_keeps_its_values_and_a_later_one_is_compared_with_them(tmp_path):
    theirs = registry.students() | {13: [NUMBERS[13], NAMES[13], "3,33", 50]}
    theirs[3][2] = "2,22"
    now = join(joined(tmp_path), rounds.write(tmp_path / "second.csv", theirs.values(), THEIRS))
    assert (cells(now, GPA)[3], cells(now, GPA)[13]) == (f"{TRUE[3]:.2f}", "3.33")
    assert 3 in now.profile.questions[1].rows
    assert cells(now, "Credits (second.csv)")[13] == 50


def test_numbers_in_other_units_are_converted_and_unrelated_columns_stay_apart(tmp_path):
    ours = registry.applicants()
    theirs = [[row[1], row[4] / 1000, 7 + n * 13 % 50] for n, row in enumerate(ours)]
    income, ours[2][4] = ours[2][4], ""
    source, _ = registry.write(tmp_path, ours)
    now = join(open_round(source), rounds.write(tmp_path / "tax.csv", theirs, ["Student ID", "Thousands", GPA]))
    assert now.corrections.files[0].use.pairs == (Pair("Income", "Thousands"),)
    assert (now.profile.columns[4].values[2], verified(now)) == (income, [])


def test_a_join_follows_a_newer_export_and_can_be_removed(tmp_path):
    now = typing(joined(tmp_path, registry.applicants()[:50]), {(ABSENT[0], 5): "77"})
    now = revise(now, STEP, structs.replace(now.settings, panels=(Panel("Both", ("Credits", "Income")),)))
    headings = ["Application ID", "Student ID no.", *HEADINGS[2:]]
    updated = update_from(now, rounds.write(tmp_path / "later.csv", registry.applicants()[::-1], headings))
    last, now = len(NAMES) - 1, updated.round
    assert (sorted(last - row for row in verified(now)), updated.needs_a_look) == (FILLED, False)
    assert cells(now, "Credits")[last - ABSENT[0]] == 77
    now = revise(now, STEP, QUICK, without_join(now.corrections, now.dataset.joins[0]))
    assert (verified(now), len(now.table.columns), bool(now.corrections)) == ([], len(HEADINGS), False)


def test_another_table_is_no_newer_export(tmp_path):
    source, _ = registry.write(tmp_path)
    other = rounds.write(tmp_path / "other.csv", [row[:2] for row in registry.applicants()], HEADINGS[:2])
    with pytest.raises(AnotherTable):
        update_from(open_round(source), other)
    assert len(update_from(open_round(source), other, any_table=True).round.table.columns) == 2


def test_both_lists_may_be_spread_over_sheets(tmp_path):
    ours, theirs, reading = registry.applicants(), list(registry.students().values()), ReadOptions(all_sheets=True)
    source = xlsx_file(tmp_path, [HEADINGS, *ours[30:]], before={"Law": [HEADINGS, *ours[:30]]})
    first = {"North": [row[::-1] for row in [THEIRS, *theirs[:25]]]}
    other = open_source(xlsx_file(tmp_path, [THEIRS, *theirs[25:]], name="other.xlsx", before=first))
    now = open_round(source, Settings(reading=reading))
    assert "may list more people" in str(preview_join(now, OtherFile(other, Join())).summary)
    file = preview_join(now, OtherFile(other, Join(reading))).file
    now = revise(now, STEP, corrections=with_join(now.corrections, file))
    assert verified(now) == FILLED
    assert [now.dataset.origin(row, 3)[1:] for row in (3, 33)] == [("North", 5, 1), ("List", 8, 2)]


def test_a_join_leaves_the_check_codes_of_request_sheets_alone(tmp_path):
    now, rows = joined(tmp_path), np.arange(len(NAMES))
    assert now.dataset.identity.check_codes(rows) == open_round(now.source.path).dataset.identity.check_codes(rows)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    registry.write(tmp_path)

    def command(line, *more, status=0):
        assert main([*line.split(), *more, "--json"]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return command


def test_the_command_saves_true_values_with_their_source_and_replays_without_the_file(run, tmp_path):
    line = "fill list.csv --join registry.csv --join-wins suspects -o out.csv --audit a.csv --project p.eduamvm"
    run(line)
    (pair,) = run(line)["joins"][0]["pairs"]
    assert (pair["filled"], pair["replaced"]) == (len(FILLED), 1)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        lines = {int(own["row"]) - 2: own for own in csv.DictReader(file) if own["status"] == "verified"}
    assert sorted(lines) == sorted([SUSPECT, *FILLED])
    assert all("of registry.csv" in own["reason"] and float(own["value"]) == TRUE[n] for n, own in lines.items())
    assert "Credits" not in (tmp_path / "out.csv").read_text("utf-8")
    (tmp_path / "registry.csv").unlink()
    assert run("replay p.eduamvm -o again.csv")["identical"]
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()
    assert verified(open_project(tmp_path / "p.eduamvm")) == sorted(lines)


def test_holders_of_another_scholarship_are_barred(run, tmp_path):
    holders = sorted(range(len(NAMES)), key=lambda n: -TRUE[n])[:3]
    rounds.write(tmp_path / "holders.csv", [[NUMBERS[n], "State"] for n in holders], ["Penerima", "Fund"])
    line = "awards list.csv --join registry.csv --join holders.csv --places 10 --higher Credits=1"
    free = run(line, "--higher", f"{GPA}=99")["applicants"]
    barred = run(line, "--higher", f"{GPA}=99", "--require", "In holders.csv=No")["applicants"]
    chances = [[own["chance"] for own in each if own["row"] - 2 in holders] for each in (free, barred)]
    assert (min(chances[0]) > 0.9, max(chances[1])) == (True, 0)


def test_a_joined_file_is_guarded_like_a_source(run):
    run("fill registry.csv -o filled.csv")
    assert "takes values from" in run("fill list.csv --join filled.csv -o filled.csv", status=2)


def test_the_command_can_overrule_what_is_proposed(run):
    (own,) = run("profile list.csv --join registry.csv --join-pair =IPK --join-key", "student id=mahasiswa")["joins"]
    assert (own["pairs"], own["added"]) == ([], ["Credits", "IPK", "In registry.csv"])
    assert "no column called" in run("profile list.csv --join registry.csv --join-key Name=Nope", status=2)


def test_a_value_that_was_taken_out_as_untrue_gets_the_true_one(tmp_path):
    now = typing(joined(tmp_path), {(SUSPECT, 3): None})
    assert cells(now, GPA)[SUSPECT] == f"{TRUE[SUSPECT]:.2f}"
    assert now.dataset.origin(SUSPECT, 3).file == "registry.csv"
    assert now.profile.columns[3].values[SUSPECT] == TRUE[SUSPECT]
    refused = typing(now, {(SUSPECT, 3): None, (0, 3): None})  # the second is what the registry says too
    assert (cells(refused, GPA)[SUSPECT], cells(refused, GPA)[0]) == (None, None)
