"""An earlier round's answers reach a new file, also under a heading whose example or year has changed."""

import pytest

from eduamvm_core.round.earlier_answers import carry_over
from eduamvm_core.settings import GivenAnswer, Settings


def answered_on(heading):
    given = GivenAnswer("values", (heading,), "Take the likely readings")
    return Settings(answers=(given,), naming=(heading,)).with_column(heading, blanks="leave")


@pytest.mark.parametrize(
    ("old", "new"), [("GPA (such as 3.50)", "GPA (such as 3.25)"), ("Income in 2026", "income in  2027")]
)
def test_a_heading_with_another_example_or_year_keeps_its_answers_and_says_so(old, new):
    carried = carry_over(answered_on(old), Settings(), ["Name", new])
    assert carried.settings == answered_on(new)
    assert [old in str(note) and new in str(note) for note in carried.reworded] == [True]


@pytest.mark.parametrize(
    ("old", "headings"),
    [
        ("Income (monthly)", ["Income (yearly)"]),
        ("Mark (0-4)", ["Mark (0-100)"]),
        ("Q1", ["Q2"]),
        ("Income 2025", ["Income 2026", "Income 2027"]),
    ],
)
def test_a_heading_that_may_mean_something_else_gets_no_answers(old, headings):
    carried = carry_over(answered_on(old), Settings(), headings)
    assert (carried.settings, carried.reworded) == (answered_on(old), ())


def test_what_has_been_decided_for_the_new_file_wins():
    earlier = Settings(seed=1).with_column("Pay", blanks="leave", short_name="P", meanings={"-": 0.0, "?": 0.0})
    current = Settings(keep_hidden_rows=True).with_column("Pay", blanks="estimate", meanings={"?": None})
    assert carry_over(earlier, current, ["Pay"]).settings == Settings(seed=1, keep_hidden_rows=True).with_column(
        "Pay", blanks="estimate", short_name="P", meanings={"-": 0.0, "?": None}
    )
