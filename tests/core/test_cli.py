import json
import subprocess
import sys

import pandas as pd
import pytest

from eduamvm_core.cli import main
from tests.core.tables import applicants, blanked, command, csv_of, like_the_paper, lines_of, mixed, with_gaps


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = mixed(40)
    return csv_of(tmp_path, with_gaps(table).assign(Housing=table["Housing"]))


def test_profile_describes_each_column(tmp_path, capsys):
    result = command(capsys, "profile", csv_of(tmp_path, like_the_paper("high")))
    assert (result["sheet"], result["rows"]) == (None, 300)
    assert result["columns"][4].items() >= {
        ("name", "Parental income"),
        ("kind", "integer"),
        ("missing", 87),
        ("severity", "high"),
        ("category", "socio-economic"),
        ("rule_method", "mice"),
    }


def test_fill_reports_what_it_did_and_audits_every_blank(source, capsys):
    result = command(capsys, "fill", source, "-o", "out.csv", "--audit", "log.csv")
    before, after, audit = pd.read_csv(source), pd.read_csv("out.csv"), pd.read_csv("log.csv")
    assert (result["filled"], result["left_blank"]) == (before.isna().sum(axis=None), 0)
    assert all(column.keys() >= {"name", "method", "reason"} for column in result["columns"])
    assert audit.columns.tolist() == [
        "row",
        "column",
        "status",
        "value",
        "low",
        "high",
        "method",
        "reason",
        "identifier",
        "name",
    ]
    assert len(audit) == result["filled"]
    for line in audit.itertuples():
        assert pd.isna(before[line.column][line.row - 2])
        if line.column in ("Housing", "Motivation"):
            assert after[line.column][line.row - 2] == line.value
        else:
            assert line.low <= after[line.column][line.row - 2] == float(line.value) <= line.high


def test_options_win_over_the_settings_file(source, capsys):
    settings = {"method": "mean", "columns": {"GPA": {"method": "leave-blank"}}}
    source.with_name("own.json").write_text(json.dumps(settings))
    result = command(capsys, "fill", source, "-o", "out.csv", "--settings", "own.json", "--method", "knn")
    assert [column["method"] for column in result["columns"][1:3]] == [None, "knn"]


def test_completed_tables_differ_only_in_the_blanks(source, capsys):
    command(capsys, "fill", source, "-o", "out.csv", "--method", "mice", "--completed", "many.csv", "-m", "2")
    original, *drawn = (t.iloc[:, 2:].reset_index(drop=True) for _, t in pd.read_csv("many.csv").groupby(".imp"))
    pd.testing.assert_frame_equal(original, pd.read_csv(source), check_dtype=False)
    assert all(table.notna().all(axis=None) and table.mask(original.isna()).equals(original) for table in drawn)
    assert not drawn[0].equals(drawn[1])


def test_evaluate_gives_errors_changes_tests_and_charts(source, capsys):
    result = command(capsys, "evaluate", source, "--repeats", 2, "--methods", "published,mean", "--charts", "charts")
    assert len(result["errors"]) == 2 * 2 * 7
    assert result["errors"][0].keys() >= {"scenario", "method", "column", "rmse", "mae", "mape"}
    assert [(change["method"], type(change["percent"])) for change in result["change"]] == [
        ("published", float),
        ("mean", float),
    ]
    assert [(t["scenario"], t["method"], t["against"], 0 <= t["p"] <= 1) for t in result["tests"]] == [
        (scenario, "published", "mean", True) for scenario in ("low", "high")
    ]
    assert len([*source.with_name("charts").iterdir()]) == 6


@pytest.mark.parametrize("words", ["profile", "fill -o out.csv --method knn", "evaluate --repeats 1 --methods mean"])
def test_without_json_the_result_is_plain_text(source, capsys, words):
    assert main([*words.split(), str(source)]) == 0
    printed = capsys.readouterr()
    assert ("Parental income" in printed.out, printed.err) == (True, "")


def test_use_sensitive_turns_sensitive_columns_on(tmp_path, capsys):
    source = csv_of(tmp_path, blanked(applicants(30).assign(Sex=["F", "M"] * 15), [0], "Sex"))
    words = ("fill", source, "-o", tmp_path / "out.csv", "--method", "knn")
    assert command(capsys, *words)["filled"] == 0
    assert lines_of(tmp_path / "out.audit.csv")[0]["status"] == "left blank"
    assert command(capsys, *words, "--use-sensitive")["filled"] == 1


def refusal(capsys, source, words):
    before = {path: path.read_bytes() for path in source.parent.iterdir()}
    assert main(words.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert {path: path.read_bytes() for path in source.parent.iterdir()} == before
    return printed.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("profile nowhere.csv", "not found"),
        ("profile list.csv --header-row 900", "900"),
        ("profile list.csv --encoding klingon", "klingon"),
        ("profile list.csv --settings nowhere.json", "nowhere.json"),
        ("fill list.csv -o list.csv", "overwrite"),
        ("fill list.csv -o out.csv --audit list.csv", "overwrite"),
        ("fill list.csv -o out.pdf", ".xlsx"),
        ("fill list.csv -o nowhere/out.csv --method mean", "no folder"),
        ("fill list.csv -o out.csv --completed out.csv", "both called"),
        ("fill list.csv -o out.csv --completed many.txt", ".csv"),
        ("evaluate list.csv --methods knn,magic", "magic"),
    ],
)
def test_bad_input_gets_one_plain_message_and_changes_no_file(source, capsys, words, cause):
    assert cause in refusal(capsys, source, words)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "own.json"),
        ('{"sead": 1}', "sead"),
        ('{"seed": -1}', "seed"),
        ('{"method": "magic"}', "magic"),
        ('{"columns": {"GPA": {"method": "tested"}}}', "tested"),
        ('{"columns": {"GPA": {"lower": 4, "upper": 2}}}', "lowest"),
        ('{"rules": {"low_below": 0.5}}', "cut-off"),
    ],
)
def test_a_bad_settings_file_gets_one_plain_message(source, capsys, text, cause):
    source.with_name("own.json").write_text(text)
    assert cause in refusal(capsys, source, "fill list.csv -o out.csv --settings own.json")


def test_opening_and_profiling_load_no_heavy_library(source):
    script = (
        "import sys; from eduamvm_core.cli import main; main(['profile', 'list.csv']);"
        "sys.exit(sorted({'pandas', 'scipy', 'sklearn', 'matplotlib', 'PySide6'} & sys.modules.keys()) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""
