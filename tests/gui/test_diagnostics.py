import pytest
from pypdf import PdfReader

from tests.awards.applicants import made_up, write_rows

ROWS = [{key: row[key] for key in ("Student no", "Faculty", "GPA", "Income")} for row in made_up(72, blanks=0.1)]
for row in ROWS[7::6]:  # half of Law
    row["Income"] = ""


@pytest.fixture
def window(user, tmp_path):
    user.open(write_rows(tmp_path / "made up.csv", ROWS))
    return user.window


def written(user, action, path):
    user.will_choose(path)
    assert action.isEnabled()
    action.trigger()
    user.until(lambda: not user.window.jobs.is_running(f"save {path}"))
    return [page.extract_text() for page in PdfReader(path).pages]


def test_the_blanks_are_diagnosed_once_the_tab_is_shown_and_again_after_a_fill(user, window):
    tab = window.diagnostics
    assert not window.jobs.is_running("diagnostics")
    window.show_page(tab)
    user.until(lambda: tab.diagnosis)
    assert "Income is blank more often where Faculty is Law" in tab.headline.text()
    assert "Little’s test" in tab.detail.text()
    assert [name for name, chart in tab.charts.items() if not chart.isVisible()] == ["distribution"]
    user.fill()
    window.jobs.cancel("evaluation")
    window.show_page(tab)
    user.until(lambda: tab.diagnosis and tab.diagnosis.comparisons)
    assert tab.charts["distribution"].isVisible()
    assert [tab.column.itemText(i) for i in range(tab.column.count())] == ["Income", "GPA"]


def test_a_cancelled_diagnosis_can_be_asked_for_again(user, window):
    tab = window.diagnostics
    window.show_page(tab)
    window.jobs.cancel("diagnostics")
    user.click(tab.start)
    user.until(lambda: tab.diagnosis)
    assert not tab.start.isVisible()


def test_a_filled_table_gives_both_reports(user, window, tmp_path):
    assert not window.menus.report.isEnabled()
    user.fill()
    user.until(lambda: user.document.now.evaluation)
    report = "".join(written(user, window.menus.report, tmp_path / "report.pdf"))
    assert "made up.csv" in report
    assert "History" in report
    window.table.view.go_to(7, 0)
    [page] = written(user, window.menus.applicant_sheet, tmp_path / "one.pdf")
    assert ROWS[7]["Student no"] in page
    assert "Estimate:" in page
