"""One text file with the licences of everything in the program that others wrote."""

import platform
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions, version
from pathlib import Path, PurePath

from release.product import LIBRARIES, NAME, PACKAGING, VERSION

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Their wheels lack the licence that they are used under, so each is sent to a text in packaging/licences.
_WITHOUT_TEXT = {"catboost": "Apache-2.0", "PySide6_Essentials": "LGPL-3", "shiboken6": "LGPL-3"}


def write_notices(path: Path, bundled: Iterable[str]) -> Path:
    """`bundled` names the program's modules and files."""
    qt = version("PySide6_Essentials")
    facts = {"name": NAME, "version": VERSION, "libraries": LIBRARIES, "python": platform.python_version()}
    preface = (PACKAGING / "notices.txt").read_text("utf-8").format(**facts, qt=qt, series=qt.rpartition(".")[0])
    parts = [(f"{each.name} {each.version}", "\n\n".join(_texts(each))) for each in _libraries(bundled)]
    parts += [(file.stem, file.read_text("utf-8")) for file in sorted((PACKAGING / "licences").iterdir())]
    rule = "=" * 79
    contents = "".join(f"    {title}\n" for title, _ in parts)
    body = "".join(f"\n\n{rule}\n{title}\n{rule}\n\n{text}" for title, text in parts)
    path.write_text(f"{preface}\n{contents}{body}", "utf-8")
    return path


def _libraries(bundled: Iterable[str]) -> list[Distribution]:
    owners, tops = packages_distributions(), {PurePath(name).parts[0].split(".")[0] for name in bundled}
    names = {owner for top in tops for owner in owners.get(top, ())}
    return [distribution(name) for name in sorted(names, key=str.lower)]


def _texts(library: Distribution) -> Iterator[str]:
    if library.name in _WITHOUT_TEXT:
        yield f"Used under the licence {_WITHOUT_TEXT[library.name]}, whose text is below."
        return
    files = [file for file in library.files or () if _LICENCE_FILE.search(file.name) and file.suffix != ".pyc"]
    if not files:
        raise LookupError(f"{library.name} comes without its licence. Add the text to packaging/licences.")
    for file in files:
        yield f"[{file.as_posix()}]\n\n{file.read_binary().decode(errors='replace').replace(chr(13), '')}"
