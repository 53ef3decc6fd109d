"""The window's language and appearance, and the user guide."""

import re

import openpyxl
import pytest
from babel.messages.pofile import read_po
from PySide6.QtCore import QLocale, QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QMenu

from eduamvm_core.base.languages import LANGUAGES
from eduamvm_core.base.messages import CATALOGUES, Message, speak, spoken
from eduamvm_core.base.palette import DARK, LIGHT
from eduamvm_gui import preferences, theme
from eduamvm_gui.dialogs.guide import GUIDES, Guide
from eduamvm_gui.main_window import MainWindow


@pytest.fixture
def next_start(qapp, user):
    """A window as the next start would make it."""
    windows = []

    def start(language=None):
        if language:
            QSettings().setValue("language", language)
        preferences.apply_language(qapp)
        windows.append(MainWindow())
        return windows[-1]

    yield start
    for window in windows:
        window.deleteLater()
    QSettings().remove("language")
    preferences.apply_language(qapp)


def menus(window):
    return [window.menuBar(), *window.menuBar().findChildren(QMenu)]


def item(window, words):
    return next(
        action for menu in menus(window) for action in menu.actions() if action.text().replace("&", "") == words
    )


def test_a_chosen_language_is_announced_in_itself_and_remembered(user, next_start):
    item(user.window, "Bahasa Indonesia").trigger()
    assert user.window.banner.label.text().startswith("Program akan berbahasa Indonesia")
    assert spoken().code == "en"
    window = next_start()
    assert window.tabs.tabText(0) == "Periksa"
    assert item(window, "Bahasa Indonesia").isChecked()
    assert QLocale().decimalPoint() == ","


def test_a_language_that_is_no_longer_offered_gives_way_to_the_systems(next_start):
    assert next_start("xx").tabs.tabText(0) == "Check"


def test_qts_own_words_are_translated_as_their_source_says(qapp, next_start):
    next_start("id")
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert "Batal" in box.buttons()[0].text()
    with (CATALOGUES / "id" / "qtbase_id.po").open("rb") as source:
        for entry in list(read_po(source))[1:]:
            assert qapp.translate(entry.context.rstrip("|"), entry.id) == entry.string


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_menu_uses_a_mnemonic_twice(next_start, code):
    for menu in menus(next_start(code)):
        keys = [key.lower() for action in menu.actions() for key in re.findall(r"&(\w)", action.text())]
        assert len(keys) == len(set(keys)), [action.text() for action in menu.actions()]


def test_the_worker_writes_in_the_windows_language(user, tmp_path):
    speak(LANGUAGES["id"])
    user.open()
    user.fill()
    user.save(tmp_path / "a.xlsx")
    headings, line, *_ = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[-1].values
    line = dict(zip(headings, line, strict=True))
    assert line["status"] == "estimated"
    assert line["reason"].startswith("Diperkirakan dengan")


def test_an_appearance_takes_effect_at_once_and_is_remembered(user, next_start):
    item(user.window, "Dark").trigger()
    assert theme.current() is DARK
    assert item(next_start(), "Dark").isChecked()
    item(user.window, "Light").trigger()
    assert theme.current() is LIGHT


def test_the_help_key_opens_one_guide_whose_contents_turn_its_pages(user):
    action = item(user.window, "User guide")
    assert action.shortcut() == QKeySequence(QKeySequence.StandardKey.HelpContents)
    action.trigger()
    action.trigger()
    (guide,) = user.window.findChildren(Guide)
    user.qtbot.keyClick(guide.contents, Qt.Key.Key_End)
    assert guide.page.verticalScrollBar().value() > 0
    assert not guide.page.openLinks()
    guide.close()


def test_every_guide_has_the_same_tasks_and_pictures_and_no_link():
    outlines = []
    for code in LANGUAGES:
        words = (GUIDES / code / "guide.md").read_text("utf-8")
        pictures = re.findall(r"\]\((.*?)\)", words)
        assert set(pictures) == {path.name for path in (GUIDES / code).glob("*.png")}
        outlines.append((words.count("\n## "), pictures))
    assert outlines[0] == outlines[1]


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_guide_names_buttons_and_menus_as_the_window_does(code):
    with (CATALOGUES / "eduamvm.pot").open("rb") as source:
        templates = [entry.id for entry in read_po(source) if entry.id and not entry.pluralizable]
    shown = {Message(each).in_language(LANGUAGES[code]).replace("&", "") for each in templates if "{" not in each}
    bold = re.findall(r"\*\*(.+?)\*\*", (GUIDES / code / "guide.md").read_text("utf-8"), re.DOTALL)
    assert {name for path in bold for name in " ".join(path.split()).split(" > ")} - shown == set()
