"""Every sentence for the user can be translated."""

import gettext
import pickle
import runpy
import string
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from eduamvm_core import messages
from eduamvm_core.messages import listing, msg, plural

tool = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "packaging" / "catalogue.py")))


def catalogue(written):
    return read_po(BytesIO(written))


def test_templates_get_all_their_parameters():
    for file, templates, call in tool.calls():
        given = {keyword.arg for keyword in call.keywords} | ({"count"} if len(templates) > 1 else set())
        wanted = {name for text in templates for _, name, _, _ in string.Formatter().parse(text) if name is not None}
        filled_in_later = call.func.id == "msg" and not given
        assert wanted <= given or None in given or filled_in_later, f"{file}:{call.lineno}"


def test_the_catalogue_holds_exactly_the_sentences_in_the_code():
    stored, fresh = ({entry.id for entry in catalogue(each)} for each in (tool.TEMPLATE.read_bytes(), tool.as_po(tool.entries(tool.template()))))
    assert stored == fresh, "run python packaging/catalogue.py"


def test_a_message_made_elsewhere_is_translated_when_it_is_shown(monkeypatch):
    sent = pickle.dumps(
        msg("You chose {method}.", method=listing(["{a}", plural("{count:,} column", "{count:,} columns", 2)]))
    )
    made_up = catalogue(tool.TEMPLATE.read_bytes())
    made_up["You chose {method}."].string = "Anda memilih {method}."
    made_up["{others} and {last}"].string = "{others} dan {last}"
    made_up["{count:,} column"].string = ("{count:,} kolom", "{count:,} kolom")
    compiled = BytesIO()
    write_mo(compiled, made_up, use_fuzzy=True)
    monkeypatch.setattr(messages, "_translations", gettext.GNUTranslations(BytesIO(compiled.getvalue())))
    assert str(pickle.loads(sent)) == "Anda memilih {a} dan 2 kolom."
