"""Collect every sentence for the user into resources/locale/eduamvm.pot."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

TOP = Path(__file__).parent.parent
TEMPLATE = TOP / "resources" / "locale" / "eduamvm.pot"
HEADER = b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'


def calls() -> Iterator[tuple[str, list[str], ast.Call]]:
    """Each call's file and templates. Babel's own scanner would miss those inside f-strings."""
    for path in sorted(TOP.glob("eduamvm_*/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in ("msg", "tr", "plural"):
                templates = [ast.literal_eval(template) for template in node.args[: 2 if name == "plural" else 1]]
                yield path.relative_to(TOP).as_posix(), templates, node


def template() -> bytes:
    catalogue, written = Catalog(), BytesIO()
    for file, templates, _ in sorted(calls(), key=lambda call: call[:2]):
        catalogue.add(tuple(templates) if len(templates) > 1 else templates[0], locations=[(file, 0)])
    write_po(written, catalogue, width=120, omit_header=True, include_lineno=False)
    return HEADER + written.getvalue()


if __name__ == "__main__":
    TEMPLATE.write_bytes(template())
