"""Which of the files that PyInstaller finds go into the program. The self-test shows that these are enough."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import PurePath

Entry = tuple[str, str, str]  # PyInstaller's: the name in the program, the file it comes from, and its kind

UNUSED_MODULES = [
    # What libraries import only if it happens to be there, or only for features that the program does not have.
    *("catboost.widget", "lxml.html", "lxml.isoschematron", "lxml.objectify", "setuptools", "sqlite3", "tkinter"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp", "PIL.ImageQt"),
    # The program never uses a network. hashlib has its own algorithms for when OpenSSL is absent.
    *("PySide6.QtNetwork", "ssl", "_ssl", "_hashlib"),
    # readline is under the GPL, and the others would need system libraries.
    *("readline", "curses", "_curses", "_uuid"),
]

# All under the LGPL. Some of Qt's other modules are under the GPL alone.
_QT_MODULES = {"Core", "DBus", "Gui", "Svg", "Widgets", "XcbQpa"}
_QT_PLUGINS = re.compile(
    r"(lib)?(q(cocoa|offscreen|svg|svgicon|windows|xcb|xdgdesktopportal)|(compose|ibus)platforminputcontextplugin)\."
)
# The libraries from outside the wheels that packaging/licences covers. The others are the system's to supply.
_BORROWED = re.compile(
    r"(lib)?(python3?|bz2|expat|ffi|lzma|mpdec|z|zlib|vcruntime|msvcp|vcomp|concrt|xkbcommon)[-.\d_]"
    r"|libxcb-(cursor|icccm|image|keysyms|randr|render|shape|shm|sync|util|xfixes|xkb)"
)
_UNUSED_FILES = re.compile(
    r"opengl32sw\.dll$"
    r"|/translations/(?!qtbase_en)"  # Qt has no Indonesian: ours is in the resources
    r"|^matplotlib/mpl-data/(images|sample_data)/"
    r"|^sklearn/datasets/(data|descr|images|tests)/"
    r"|^reportlab/fonts/"  # one of them is under the GPL, and reports use matplotlib's
    r"|\.(c|cpp|h|lib|pxd|pxi|pyi|pyx|tp)$"
)


def wanted(entries: Iterable[Entry]) -> list[Entry]:
    entries = list(entries)
    files = [entry for entry in entries if entry[2] != "SYMLINK" and _is_wanted(*entry)]
    places = {place for name, _, _ in files for place in (PurePath(name), *PurePath(name).parents)}
    # A link that leads through another link, as in a macOS framework, stays or goes by its name.
    links = [
        (name, target, kind)
        for name, target, kind in entries
        if kind == "SYMLINK" and (_is_used(name) if ".framework/" in name else _destination(name, target) in places)
    ]
    return files + links


def _destination(link: str, target: str) -> PurePath:
    return PurePath(os.path.normpath(PurePath(link).parent / target))


def _is_wanted(name: str, source: str, kind: str) -> bool:
    # On macOS PyInstaller takes nothing from the system, so whatever it finds is needed.
    if kind == "BINARY" and "site-packages" not in PurePath(source).parts and sys.platform != "darwin":
        return bool(_BORROWED.match(PurePath(name).name.lower()))
    return _is_used(PurePath(name).as_posix())


def _is_used(name: str) -> bool:
    if name.startswith("PySide6/") and "/plugins/" in name:
        return bool(_QT_PLUGINS.match(PurePath(name).name))
    if module := re.search(r"^(?:PySide6/(?:.*?/)??)?(?:lib)?Qt6?([A-Z]\w+)", name):
        return module[1] in _QT_MODULES
    return not _UNUSED_FILES.search(name)
