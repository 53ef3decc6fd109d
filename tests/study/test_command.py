"""`eduamvm study`."""

import subprocess
import sys

import pytest

from eduamvm_core.cli import main
from eduamvm_core.study import extra
from tests.core.tables import command, csv_of
from tests.study.tables import awarded, marks

CHEAP = ["--seeds", "1", "--methods", "mean,published", "--models", "gp"]


def test_it_ranks_by_both_measures_with_and_without_feature_selection(tmp_path, capsys):
    result = command(capsys, "study", csv_of(tmp_path, marks()), "--target", "Final", "--rows", 60, *CHEAP)
    assert [(r["model"], r["feature_selection"], r["measure"], len(r["features"])) for r in result["rankings"]] == [
        ("gp", False, "rmse", 6),
        ("gp", False, "uncertainty", 6),
        ("gp", True, "rmse", 4),
        ("gp", True, "uncertainty", 4),
    ]
    assert result["tables"][0]["rows"] == 60
    for ranking in result["rankings"]:
        best, worst = ranking["methods"]
        assert best["distance"] <= worst["distance"]
        assert 0.5 < ranking["baseline"] < 3  # the final mark's own noise is 1


def test_a_categorical_target_gets_accuracy_f1_entropy_and_charts(tmp_path, capsys):
    options = "--target", "Awarded", "--no-selection", "--charts", tmp_path / "charts"
    result = command(capsys, "study", csv_of(tmp_path, awarded()), *options, *CHEAP)
    assert [ranking["measure"] for ranking in result["rankings"]] == ["accuracy", "f1", "entropy"]
    assert {path.stem for path in (tmp_path / "charts").iterdir()} == {"gp-all-accuracy", "gp-all-entropy"}


def test_several_tables_are_summed_in_three_ways(tmp_path, capsys):
    files = [str(csv_of(tmp_path, marks(seed=seed), f"{seed}.csv")) for seed in (1, 2)]
    assert main(["study", *files, "--target", "Final", "--target", "Art", "--no-selection", *CHEAP]) == 0
    printed = capsys.readouterr().out
    for part in ("Fill with", "2.csv: “Art” is predicted", "Overall", "Sum for 1.csv", "Sum for Gaussian process"):
        assert part in printed


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--methods", "magic"], "There is no method “magic”"),
        (["--models", "forest"], "There is no model “forest”"),
        (["--target", "Art"], "Give --target once, or once for each file"),
        ([], 'without catboost and boruta. Install with: pip install "eduamvm[study]"'),
    ],
)
def test_what_stands_in_the_way_gets_one_plain_message(tmp_path, capsys, monkeypatch, options, complaint):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    assert main(["study", str(csv_of(tmp_path, marks())), "--target", "Final", *options]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert complaint in line


def test_numbers_and_categories_are_not_summed_together(tmp_path, capsys):
    files = [str(csv_of(tmp_path, marks(), "a.csv")), str(csv_of(tmp_path, awarded(), "b.csv"))]
    assert main(["study", *files, "--target", "Final", "--target", "Awarded"]) == 2
    assert "all numbers or all categories" in capsys.readouterr().err


def test_the_heavy_libraries_load_only_on_use():
    heavy = {"boruta", "catboost", "matplotlib", "pandas", "scipy", "sklearn"}
    code = f"import sys, eduamvm_core.cli.study; sys.exit(', '.join({heavy} & sys.modules.keys()) or 0)"
    subprocess.run([sys.executable, "-c", code], check=True)
