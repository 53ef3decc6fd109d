"""The user says what an answer means, or adds one that nobody has given."""

import json

import numpy as np
import pandas as pd

from eduamvm_core.base.status import Status
from eduamvm_core.dataset.frames import table_of
from eduamvm_core.profiling.profiler import read_like
from eduamvm_core.settings import Kind
from tests.core.tables import column_of, command, csv_of, filled, lines_of, mixed, profiled, settings_for, with_gaps

INCOMES = [f"Rp {n}.500.000" for n in range(1, 9)]


def labels(column):
    return [None if np.isnan(value) else column.reading.show(value) for value in column.values]


def test_a_word_means_a_number_in_any_case_and_spacing():
    column = column_of([*INCOMES, *["Sem renda", "SEM  RENDA ", "semrenda."] * 9], meanings={"sem renda": 0})
    assert (column.kind, column.count(Status.KNOWN)) == (Kind.INTEGER, 35)
    assert (column.values[8:] == 0).all()
    assert column.reading.cell(2_500_000) == "Rp 2.500.000"


def test_a_number_means_another_or_a_blank_however_it_is_spelled():
    column = column_of([*INCOMES, "2,5", 2.5, "Rp 999", 999], meanings={"2,50": "2,5 jt", "999": None})
    assert column.values[8:10].tolist() == [2_500_000] * 2
    assert column.states[10:].tolist() == [Status.BLANK] * 2


def test_blanks_and_their_markers_mean_a_new_level_but_what_is_meant_as_blank_stays_blank():
    column = column_of(["Gold", "Silver", None, "-", " ", "forgot", "#N/A"] * 3, meanings={"": "N/A", "forgot": None})
    assert labels(column)[:7] == ["Gold", "Silver", "N/A", "N/A", "N/A", None, None]
    assert column.states[5:7].tolist() == [Status.BLANK, Status.LOCKED]


def test_answers_merge_and_swap():
    column = column_of(["Kost", "Rented", "a", "b"] * 4, meanings={"kost": "rented", "a": "b", "b": "a"})
    assert labels(column)[:4] == ["Rented", "Rented", "b", "a"]


def test_meanings_hold_for_new_rows():
    profile = profiled({"Pay": [*INCOMES, "nada"]}, settings_for("Pay", meanings={"nada": 0, "": 7}))
    (column,) = read_like(profile, table_of(pd.DataFrame({"Pay": ["NADA", None, "?", "Rp 1.000"]}))).columns
    assert column.values.tolist() == [0, 7, 7, 1000]


def test_cells_with_a_meaning_are_saved_as_typed(tmp_path, capsys):
    table = with_gaps(mixed(60), columns=["GPA", "Housing"]).astype(object)
    table.loc[:5, "Parental income"] = "nada"
    own = {"Parental income": {"meanings": {"nada": 0}}, "Housing": {"meanings": {"": "None"}}}
    (tmp_path / "own.json").write_text(json.dumps({"columns": own}))
    source, saved = csv_of(tmp_path, table), tmp_path / "out.csv"
    result = command(capsys, "fill", source, "-o", saved, "--settings", tmp_path / "own.json")
    assert result["filled"] == table["GPA"].isna().sum()
    for name in own:
        assert [line[name] for line in lines_of(saved)] == [line[name] for line in lines_of(source)]


def test_an_added_level_takes_its_place_and_is_never_guessed():
    table = with_gaps(mixed(), columns=["Motivation"])
    done = filled(table, settings_for("Motivation", levels=("Very low", "high")))
    assert [level.label for level in done.column("Motivation").reading.levels] == ["Very low", "Low", "Medium", "High"]
    assert set(done.table["Motivation"]) == {"Low", "Medium", "High"}
    assert column_of(["Owned", "Rented"] * 4, levels=("Dormitory",)).reading.levels[-1].label == "Dormitory"
