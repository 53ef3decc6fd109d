import csv
import json
import subprocess
import sys

import pytest

from eduamvm_core.cli import main
from tests.awards.applicants import made_up, write_rows

BASIC = ["--places", "20", "--lower", "Income=0.6", "--higher", "GPA=0.4"]


@pytest.fixture
def path(tmp_path):
    return write_rows(tmp_path / "a.csv", made_up())


@pytest.fixture
def awards(path, capsys):
    def run(*words):
        assert main(["awards", str(path), "--json", *map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_json_has_every_applicant_and_the_cells_to_verify(awards):
    result = awards(*BASIC, "--what-if", "Income", "--fairness", "Sex")
    assert sorted(each["row"] for each in result["applicants"]) == list(range(2, 122))
    assert [each["rank"] for each in result["applicants"]] == list(range(1, 121))
    assert {each["verdict"] for each in result["applicants"]} == {"in", "provisional", "depends", "out"}
    assert result["settled"] == sum(each["verdict"] == "in" for each in result["applicants"])
    assert sum(each["at_deadline"] == "in" for each in result["applicants"]) == 20
    assert result["weight_shares"] == pytest.approx([0.4, 0.6])
    for each in result["applicants"]:
        assert each["points"]["GPA"] + each["points"]["Income"] == pytest.approx(each["score"])
    assert sum(each["chance"] for each in result["applicants"]) == pytest.approx(20)
    first = result["verify"][0]
    assert made_up()[first["row"] - 2][first["column"]] == ""
    assert first["tipping_value"] > 0
    assert [case["change"] for case in result["what_if"]] == [0.3, -0.3]
    assert [each["column"] for each in result["fairness"]] == [None, "Sex"]


def test_a_saved_policy_gives_the_same_result(awards, tmp_path):
    more = "--points=Housing=rented:0.1;*:0 --points=Dependants=2:0;*:0.1 --require=GPA>=2.8 --tie-break=Test=higher"
    more += " --require=Faculty=Law;Arts --per=Faculty --group-places=Law=3 --scale=Income=1jt:5jt"
    more += " --lot=7 --deadline=estimate"
    first = awards(*BASIC, *more.split(), "--save-settings", tmp_path / "s.json")
    assert first["places"] == 23
    assert [first["policy"]["criteria"][1][end] for end in ("floor", "cap")] == [1e6, 5e6]
    stored = json.loads((tmp_path / "s.json").read_text())["policy"]
    assert (first["policy"]["criteria"][0]["cap"], stored["criteria"][0]["cap"]) == (4, None)
    assert (stored["lot"], stored["deadline"]) == (7, "estimate")
    assert awards("--settings", tmp_path / "s.json") == first | {"saved": []}


def test_answers_on_the_request_sheet_settle_places(awards, tmp_path):
    sheet, truth = tmp_path / "requests.csv", {row["Student no"]: row for row in made_up(blanks=0)}
    before = awards(*BASIC, "--requests", sheet)
    with sheet.open(encoding="utf-8-sig") as file:
        lines = [
            line | {"True value": truth[line["Student no"]][line["Column to verify"]]} for line in csv.DictReader(file)
        ]
    write_rows(sheet, [*lines, lines[0] | {"Student no": "1"}])
    after = awards(*BASIC, "--answers", sheet)
    assert after["settled"] > before["settled"]
    assert len(after["mismatches"]) == 1


def test_a_short_request_sheet_says_that_it_leaves_open_places_unasked(path, tmp_path, capsys):
    assert main(["awards", str(path), *BASIC, "--saw", "--requests", str(tmp_path / "r.csv"), "--ask", "2"]) == 0
    printed = capsys.readouterr()
    assert "asks 2 of the" in printed.err
    assert "If no more answers come" in printed.out
    assert "Simple additive weighting (SAW)" in printed.out


def test_the_text_opens_with_the_conclusion(path, tmp_path, capsys):
    files = tmp_path / "list.xlsx", tmp_path / "chart.svg"
    assert main(["awards", str(path), *BASIC, "--fairness", "-o", str(files[0]), "--chart", str(files[1])]) == 0
    assert "of 20 awards are settled" in capsys.readouterr().out.splitlines()[0]
    assert all(file.stat().st_size for file in files)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--places 5", "at least one criterion"),
        ("--higher GPA=1", "how many awards"),
        ("--places 5 --higher Marks=1", "no column called “Marks”"),
        ("--places 5 --higher GPA=much", "not a number"),
        ("--places 5 --higher GPA=-1", "weight of 0 or more"),
        ("--places 5 --higher Housing=1", "no order"),
        ("--places 5 --higher Studentno=1", "identifier"),
        ("--places 5 --points Housing=Rented:1", "no points yet for “Owned”"),
        ("--places 5 --points Housing=Rentd:1;*:0", "Nobody’s Housing is “Rentd”"),
        ("--places 5 --points GPA=3:1;2:0;*:2", "have to rise"),
        ("--places 5 --higher GPA --scale GPA=4:2", "below its cap"),
        ("--places 5 --higher GPA --tie-break Test", "Say which wins a tie"),
        ("--places 5 --higher GPA --require GPA", "not a condition"),
        ("--places 5 --higher GPA --require Housing>3", "holds words"),
        ("--places 5 --higher GPA --require Housing=Tent", "Nobody’s Housing"),
        ("--places 5 --higher GPA --per GPA", "not categories"),
        ("--places 5 --higher GPA --per Faculty --group-places Music=2", "no group called “Music”"),
        ("--places 5 --higher GPA --not-applicable Income=lowest", "not used in that way"),
        ("--places 5 --higher GPA --requests {file}", "overwrite"),
    ],
)
def test_a_bad_policy_gets_one_plain_message(path, capsys, words, complaint):
    assert main(["awards", str(path), *(word.format(file=path) for word in words.split())]) == 2
    assert complaint in capsys.readouterr().err


def test_the_windows_process_is_spared_the_slow_libraries():
    code = (
        "import sys, eduamvm_core.cli.awards;"
        "sys.exit(bool({'pandas', 'scipy', 'sklearn', 'matplotlib'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_options_after_a_fund_are_its_own_and_those_before_the_first_are_common(awards, tmp_path):
    common = ["--lower", "Income=60", "--higher", "GPA=40", "--require", "Test>=60", "--amount", "1,000"]
    law = ["--fund", "Law", "--require", "Faculty=Law", "--amount", "2500", "--budget", "11000"]
    result = awards(*common, *law, "--fund", "General", "--places", 6, "--save-settings", tmp_path / "s.json")
    rows, winners = made_up(), [each for each in result["applicants"] if each["placed"]]
    assert [(each["fund"], each["amount"]) for each in winners] == [("Law", 2500)] * 4 + [("General", 1000)] * 6
    assert {rows[each["row"] - 2]["Faculty"] for each in winners[:4]} == {"Law"}
    assert min(rows[each["row"] - 2]["Test"] for each in winners) >= 60
    assert [fund["total"] for fund in result["funds"]] == [10_000, 6000]
    assert awards("--settings", tmp_path / "s.json")["applicants"] == result["applicants"]


@pytest.mark.parametrize(
    "words",
    [
        "--budget 900",
        "--amount 0 --places 3",
        "--amount x --places 3",
        "--fund A",
        "--places 3 --fund A --fund a",
        "--places 3 --share",
    ],
)
def test_money_and_funds_that_make_no_sense_are_refused(path, words):
    assert main(["awards", str(path), "--higher", "GPA=1", *words.split()]) == 2
