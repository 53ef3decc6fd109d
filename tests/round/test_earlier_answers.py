"""Last year's answers are laid under this year's."""

from eduamvm_core.round.earlier_answers import carry_over
from eduamvm_core.settings import Settings


def test_what_has_been_decided_for_the_new_file_wins():
    earlier = Settings(seed=1).with_column("Pay", blanks="leave", short_name="P", meanings={"-": 0.0, "?": 0.0})
    current = Settings(keep_hidden_rows=True).with_column("Pay", blanks="estimate", meanings={"?": None})
    assert carry_over(earlier, current) == Settings(seed=1, keep_hidden_rows=True).with_column(
        "Pay", blanks="estimate", short_name="P", meanings={"-": 0.0, "?": None}
    )
