"""The File menu's tick for the column that marks the estimates."""

from eduamvm_core.cli import main
from tests.project import rounds


def test_the_tick_decides_as_no_marks_does(user, tmp_path):
    source = rounds.write(tmp_path / "list.csv", rounds.applicants())
    user.open(source)
    user.fill()
    tick, saved = user.window.menus.marks, []
    assert tick.isChecked()
    for i, options in enumerate([["--no-marks"], []]):
        tick.trigger()
        user.save(in_window := tmp_path / f"window {i}.csv")
        assert main(["fill", str(source), "-o", str(by_command := tmp_path / f"command {i}.csv"), *options]) == 0
        assert in_window.read_bytes() == by_command.read_bytes()
        saved.append(in_window.read_bytes())
    assert [b"Estimated" in each for each in saved] == [False, True]
