"""Verified answers test the estimates, and teach the other blanks."""

from eduamvm_core.imputation.answers import learn_from_answers
from tests.core.tables import applicants, blanked, filled, profiled

INCOME = "Parental income"


def test_answered_cells_leave_the_estimates():
    truth = applicants()
    done = filled(blanked(truth, range(20), INCOME))
    taught = learn_from_answers(done.profile, done.fills, profiled(blanked(truth, range(5, 20), INCOME)))
    assert taught.estimated[done.index(INCOME)].rows.tolist() == list(range(5, 20))
