"""`--no-marks` leaves the column `Estimated` out, and changes nothing else."""

import pytest

from eduamvm_core.cli import main
from eduamvm_core.sheets.reading import preview
from eduamvm_core.sheets.source import open_source
from tests.project import rounds
from tests.sheets.files import marked, read


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("command", ["fill list.csv --strategy published", "replay p.eduamvm"])
def test_a_command_saves_the_same_cells_without_the_column(tmp_path, monkeypatch, command, ending):
    monkeypatch.chdir(tmp_path)
    rounds.write(tmp_path / "list.csv", rounds.applicants())
    usual, bare = tmp_path / f"usual.{ending}", tmp_path / f"bare.{ending}"
    assert main(["fill", "list.csv", "--strategy", "published", "-o", usual.name, "--project", "p.eduamvm"]) == 0
    assert main([*command.split(), "-o", bare.name, "--no-marks"]) == 0
    with_marks = preview(open_source(usual))
    assert with_marks[0][-1] == "Estimated"
    assert preview(open_source(bare)) == [row[:-1] for row in with_marks]
    assert marked(read(bare)) == marked(read(usual)) != set()
