"""Collect every sentence for the user into resources/locale, and compile the translations.

python packaging/catalogue.py > new.po     prints the entries that lack a translation
python packaging/catalogue.py new.po       takes them in, once translated
"""

import argparse
import ast
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

TOP = Path(__file__).parent.parent
LOCALE = TOP / "resources" / "locale"
TEMPLATE = LOCALE / "eduamvm.pot"
# Written here, because Babel's header holds dates, which would change the files at every run.
HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=utf-8\\n"\n'
PLURALS = {"id": "nplurals=1; plural=0;"}


def modules() -> Iterator[tuple[str, ast.Module]]:
    for path in sorted(TOP.glob("eduamvm_*/**/*.py")):
        yield path.relative_to(TOP).as_posix(), ast.parse(path.read_text("utf-8"))


def calls() -> Iterator[tuple[str, list[str], ast.Call]]:
    """Each call's file and templates. Babel's own scanner would miss those inside f-strings."""
    for file, module in modules():
        for node in ast.walk(module):
            if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in ("msg", "tr", "plural"):
                yield file, [ast.literal_eval(template) for template in node.args[: 2 if name == "plural" else 1]], node


def command_summaries() -> Iterator[tuple[str, list[str]]]:
    """A subcommand's docstring is its line of help."""
    for file, module in modules():
        if {"describe", "run"} <= {getattr(node, "name", "") for node in module.body}:
            yield file, [ast.get_docstring(module, clean=False)]


def template() -> Catalog:
    catalogue = Catalog()
    for file, templates in sorted([*(call[:2] for call in calls()), *command_summaries()]):
        catalogue.add(tuple(templates) if len(templates) > 1 else templates[0], locations=[(file, 0)])
    return catalogue


def source(code: str) -> Path:
    return LOCALE / code / "LC_MESSAGES" / "eduamvm.po"


def read(path: Path) -> Catalog:
    return read_po(BytesIO(path.read_bytes()), abort_invalid=True)


def forms(words: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)


def entries(catalogue: Catalog) -> list[Message]:
    return [entry for entry in catalogue if entry.id]


def untranslated(catalogue: Catalog) -> list[Message]:
    return [entry for entry in entries(catalogue) if entry.fuzzy or not all(forms(entry.string))]


def as_po(own: list[Message], code: str | None = None) -> bytes:
    language = f'"Language: {code}\\n"\n"Plural-Forms: {PLURALS[code]}\\n"\n' if code else ""
    catalogue, written = read_po(BytesIO(f"{HEADER}{language}".encode())), BytesIO()
    for entry in own:
        entry.flags.discard("python-format")  # Babel takes "80% of" for a placeholder
        catalogue[entry.id] = entry
    write_po(written, catalogue, width=0, omit_header=True, include_lineno=False)
    return f"{HEADER}{language}\n".encode() + written.getvalue()


def update(code: str, additions: Path | None) -> Catalog:
    """A sentence that was reworded counts as new: its old translation may no longer be true."""
    known = [entry for path in (source(code), additions) if path for entry in entries(read(path))]
    words = {entry.id: entry.string for entry in known if all(forms(entry.string)) and not entry.fuzzy}
    fresh = entries(template())
    for entry in fresh:
        entry.string = words.get(entry.id, ("",) if entry.pluralizable else "")
    source(code).write_bytes(as_po(fresh, code))
    catalogue = read(source(code))
    catalogue.creation_date = catalogue.revision_date = datetime(2000, 1, 1, tzinfo=UTC)
    with source(code).with_suffix(".mo").open("wb") as compiled:
        write_mo(compiled, catalogue)
    for standard in (LOCALE / code).glob("qtbase_*.po"):
        subprocess.run(["pyside6-lrelease", "-silent", standard, "-qm", standard.with_suffix(".qm")], check=True)
    return catalogue


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("additions", nargs="?", type=Path, help="a .po file of new translations")
    parser.add_argument("--language", choices=PLURALS, default="id")
    arguments = parser.parse_args()
    TEMPLATE.write_bytes(as_po(entries(template())))
    if lacking := untranslated(update(arguments.language, arguments.additions)):
        sys.stdout.buffer.write(as_po(lacking, arguments.language))
