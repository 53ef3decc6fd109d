"""An applicant's sheet names no reviewer, however the policy uses their marks."""

import pypdf
import pytest

from eduamvm_core.round.actions import fill, open_round
from eduamvm_core.round.outputs import save_report
from eduamvm_core.settings import Calculation, Panel, Settings
from eduamvm_core.settings.policy import Condition, Criterion, Policy
from tests.core.tables import csv_of
from tests.round.reviewed import LEANS, marked

MEAN = Calculation("Mean", "AVERAGE([Reader A],[Reader B],[Reader C],[Reader D])")


@pytest.mark.parametrize("panels", [(), (Panel("Panel", tuple(LEANS)),)])
@pytest.mark.parametrize(
    "policy",
    [
        Policy(30, (Criterion("Mean"),)),
        Policy(30, (Criterion("Reader A", points={"Good": 1}),)),  # which cannot be applied
        Policy(30, (Criterion("GPA"), Criterion("Reader A")), conditions=(Condition("Reader B", ">=", 99),)),
    ],
)
def test_no_reviewer_is_named(tmp_path, panels, policy):
    settings = Settings(calculations=(MEAN,), panels=panels, policy=policy, method="regression")
    now = fill(open_round(csv_of(tmp_path, marked()[0]), settings))
    for row in (0, 5):  # read by A and B, and by neither
        save_report(now, tmp_path / f"{row}.pdf", row)
        page = pypdf.PdfReader(tmp_path / f"{row}.pdf").pages[0].extract_text()
        assert "The policy" in page
        assert "Reader" not in page
