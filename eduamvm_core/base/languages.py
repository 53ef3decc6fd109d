"""The languages that the program speaks, how each writes numbers, and which one the system asks for."""

import locale
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Language:
    """A language, with the marks that it writes numbers with."""

    code: str
    name: str  # in itself, so that its speakers can find it
    decimal: str
    grouping: str


ENGLISH = Language("en", "English", ".", ",")
INDONESIAN = Language("id", "Bahasa Indonesia", ",", ".")
LANGUAGES = {language.code: language for language in (ENGLISH, INDONESIAN)}


def best_for(names: Iterable[str], decimal: str, grouping: str) -> Language:
    """The first of a system's languages that we speak, with its region's marks if it has any.

    The two are set apart: an office may well run English Windows and write 1.234,5.
    """
    if forced := LANGUAGES.get(os.environ.get("EDUAMVM_LANGUAGE", "")):
        return forced
    codes = (re.split("[-_.@]", name)[0].lower() for name in names)
    language = next((LANGUAGES[code] for code in codes if code in LANGUAGES), ENGLISH)
    return replace(language, decimal=decimal, grouping=grouping) if grouping else language


def of_console() -> Language:
    """Return the language that the system asks for, found without Qt."""
    variables = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    names = next(filter(None, map(os.environ.get, variables)), "").split(":")
    if sys.platform == "win32":
        from ctypes import windll

        names.append(locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), ""))
    return best_for(names, *_regional_marks())


def _regional_marks() -> tuple[str, str]:
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        marks = locale.localeconv()
        return str(marks["decimal_point"]), str(marks["thousands_sep"])
    except locale.Error:  # named, but not installed
        return "", ""
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
