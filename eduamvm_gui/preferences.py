"""The language and the appearance: the user's own, whatever file is open. Each follows the system until chosen."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu

from eduamvm_core.base.languages import LANGUAGES, Language, best_for
from eduamvm_core.base.messages import CATALOGUES, Message, msg, speak, tr
from eduamvm_gui import theme

SYSTEM = "system"


def apply(app: QApplication) -> None:
    """Apply the stored appearance and language. Call it first, since widgets take their words when they are made."""
    app.setStyle("Fusion")
    app.styleHints().colorSchemeChanged.connect(_apply_appearance)
    _apply_appearance()
    apply_language(app)


def apply_language(app: QApplication) -> None:
    """Switch our sentences, Qt's own and the number fields to the chosen language."""
    language = chosen_language()
    speak(language)
    # Number fields have to take the decimal mark that the sentences show.
    QLocale.setDefault(QLocale(language.code) if language in LANGUAGES.values() else QLocale.system())
    for earlier in app.findChildren(QTranslator):
        app.removeTranslator(earlier)
    standard, name = QTranslator(app), f"qtbase_{language.code}"
    folders = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath), str(CATALOGUES / language.code)
    if any(standard.load(name, folder) for folder in folders):
        app.installTranslator(standard)


def chosen_language() -> Language:
    """Return the language that the user chose, or else the one that suits the system best."""
    system = QLocale.system()
    grouping = "" if system.language() == QLocale.Language.C else system.groupSeparator()
    return LANGUAGES.get(_stored("language")) or best_for(system.uiLanguages(), system.decimalPoint(), grouping)


def add_menus(settings: QMenu, say: Callable[[Message], object]) -> None:
    """Add the Language and Appearance menus. `say` shows the news that a language waits for the next start."""

    def announce() -> None:
        news = msg("The program will be in English from its next start.")
        say(Message("{news}", {"news": news.in_language(chosen_language())}))

    follow = {SYSTEM: tr("As the &system")}
    names = {code: f"&{language.name}" for code, language in LANGUAGES.items()}
    looks = {"light": tr("&Light"), "dark": tr("&Dark")}
    settings.addSeparator()
    _offer(settings.addMenu(tr("Lan&guage")), "language", follow | names, announce)
    _offer(settings.addMenu(tr("A&ppearance")), "appearance", follow | looks, _apply_appearance)


def _offer(menu: QMenu, key: str, options: Mapping[str, str], changed: Callable[[], None]) -> None:
    def choose(value: str, _checked: bool = True) -> None:
        QSettings().setValue(key, value)
        changed()

    group, chosen = QActionGroup(menu), _stored(key)
    for value, words in options.items():
        action = group.addAction(menu.addAction(words))
        action.setCheckable(True)
        action.setChecked(value == (chosen if chosen in options else SYSTEM))
        action.triggered.connect(partial(choose, value))


def _apply_appearance() -> None:
    theme.choose(_stored("appearance"))


def _stored(key: str) -> str:
    return str(QSettings().value(key, SYSTEM))
