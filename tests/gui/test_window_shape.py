"""The tabs, the pages further in, and what stays still."""

from datetime import datetime

from openpyxl import Workbook

from eduamvm_core.base.messages import msg
from eduamvm_gui.widgets.basic import OneLine


def test_results_open_on_trust_and_the_rest_is_one_click_further(user):
    window, results = user.window, user.window.results
    user.open()
    assert [window.tabs.tabText(i) for i in range(window.tabs.count())] == ["Check", "Table", "Results", "Awards"]
    user.fill()
    window.show_page(results)
    user.until(lambda: results.evaluation)
    lines = {line[0]: line for line in results.trust.model().table.rows}
    assert lines["Parental income"][2].startswith("$")
    assert results.headline.text().startswith("The estimates are good in")
    assert not results.tables.isVisible()
    user.click(results.further.links[results.tables])
    assert results.tables.isVisible()
    user.click(results.further.back)
    assert results.trust.isVisible()


def test_a_message_moves_nothing_and_leaves_the_tabs_free(user):
    window = user.window
    user.open()
    before = window.table.view.mapTo(window, window.table.view.rect().topLeft()), window.table.view.size()
    window.banner.warn(msg("{words}", words="A long message. " * 30))
    user.until(window.banner.isVisible)
    assert (window.table.view.mapTo(window, window.table.view.rect().topLeft()), window.table.view.size()) == before
    assert window.banner.x() > window.tabs.tabBar().tabRect(3).right()
    assert window.banner.label.height() >= window.banner.label.heightForWidth(window.banner.label.width())


def test_a_line_is_drawn_only_where_qt_repaints_it(qtbot):
    line = OneLine("810 blanks")
    qtbot.addWidget(line)
    line.setContentsMargins(20, 0, 0, 0)
    line.resize(200, 30)
    image = line.grab().toImage()
    assert len({image.pixel(x, y) for x in range(20) for y in range(30)}) == 1


def test_dates_money_and_leading_zeros_show_as_in_the_file(user, tmp_path):
    book = Workbook()
    book.active.append(["Student ID", "Born", "Income", "Rent"])
    for row in range(30):
        book.active.append([1002 + row * 7, datetime(2005, 3, 1 + row), 41_500 + 500 * row, 12_000 + 100 * row])
        for cell, number_format in zip(book.active[row + 2], ("00000", "m/d/yyyy", '"$"#,##0'), strict=False):
            cell.number_format = number_format
    book.save(tmp_path / "list.xlsx")
    user.open(tmp_path / "list.xlsx")
    assert [user.window.table.model.content.shown(0, j) for j in range(4)] == ["01002", "3/1/2005", "$41,500", "12000"]
    assert user.document.dataset.identity.label(0) == "01002"


def test_the_made_up_round_opens_on_its_questions_with_nothing_to_save(user):
    user.click(user.window.welcome.round_button)
    user.settle()
    assert user.window.tabs.currentWidget() is user.window.check
    assert user.document.dataset.joins
    assert not user.document.has_unsaved_work


def test_the_list_of_columns_shows_where_two_long_headings_differ(user, tmp_path):
    lines = ["Monthly income after taxes of the father,Monthly income after taxes of the mother"]
    lines += [f"{900 + row * 7 % 23 * 50},{800 + row * 5 % 19 * 70}" for row in range(30)]
    (tmp_path / "list.csv").write_text("\n".join(lines))
    user.open(tmp_path / "list.csv")
    user.window.show_page(user.window.check)
    view = user.window.check.columns.view
    user.until(view.isVisible)
    labels = [view.model().index(row, 0).data() for row in range(2)]
    assert [label.split()[-1] for label in labels] == ["father", "mother"]
    assert max(map(view.fontMetrics().horizontalAdvance, labels)) < view.columnWidth(0)
