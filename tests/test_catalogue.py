"""Every sentence for the user is translated, and numbers are written as the language writes them."""

import gettext
import json
import pickle
import re
import runpy
import string
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import openpyxl
import pytest

from eduamvm_core.base import languages
from eduamvm_core.base.languages import ENGLISH, INDONESIAN, LANGUAGES
from eduamvm_core.base.messages import CATALOGUES, figure, listing, msg, plural, speak, tr
from eduamvm_core.base.palette import LIGHT
from eduamvm_core.base.resources import SAMPLE
from eduamvm_core.base.table import Mark
from eduamvm_core.charts.figures import new_figure
from eduamvm_core.cli import main
from eduamvm_core.dataset.request_sheet import read_answers
from eduamvm_core.profiling.typed import typed_cell
from eduamvm_core.reports.award_sheets import export_requests
from eduamvm_core.round.actions import open_round
from eduamvm_core.settings import Settings
from tests.awards.applicants import award, made_up, write_rows

tool = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "packaging" / "catalogue.py")))
UPDATE = "run python packaging/catalogue.py"
both_ways = pytest.mark.parametrize(("first", "then"), [(ENGLISH, INDONESIAN), (INDONESIAN, ENGLISH)], ids=["en", "id"])


@pytest.fixture(scope="module", params=LANGUAGES.keys() - {"en"})
def translation(request):
    return tool.read(tool.source(request.param))


def placeholders(text):
    return {
        (name, spec, conversion) for _, name, spec, conversion in string.Formatter().parse(text) if name is not None
    }


def test_templates_get_all_their_parameters():
    for file, templates, call in tool.calls():
        given = {keyword.arg for keyword in call.keywords} | ({"count"} if len(templates) > 1 else set())
        wanted = {name for text in templates for name, _, _ in placeholders(text)}
        filled_in_later = call.func.id == "msg" and not given
        assert wanted <= given or None in given or filled_in_later, f"{file}:{call.lineno}"


def test_the_catalogues_hold_exactly_the_sentences_in_the_code(translation):
    fresh, *stored = ({entry.id for entry in each} for each in (tool.template(), tool.read(tool.TEMPLATE), translation))
    assert stored == [fresh, fresh], UPDATE


def test_every_sentence_is_translated(translation):
    assert [entry.id for entry in tool.untranslated(translation)] == []


def test_translations_keep_their_placeholders_mnemonics_and_ellipses(translation):
    for entry in tool.entries(translation):
        english = tool.forms(entry.id)[-1]
        for words in filter(None, tool.forms(entry.string)):
            assert placeholders(words) == placeholders(english), english
            assert len(re.findall(r"&\w", words)) == len(re.findall(r"&\w", english)), english
            assert words.endswith("…") == english.endswith("…"), english


def test_the_compiled_catalogue_matches_its_source(translation):
    compiled = gettext.translation("eduamvm", CATALOGUES, [translation.locale_identifier])
    for entry in (entry for entry in tool.entries(translation) if all(tool.forms(entry.string))):
        found = compiled.ngettext(*entry.id, 2) if entry.pluralizable else compiled.gettext(entry.id)
        assert found == tool.forms(entry.string)[-1], UPDATE


def test_a_message_made_elsewhere_is_translated_when_it_is_shown():
    columns = plural("{count:,} column", "{count:,} columns", 1200)
    sent = pickle.dumps(msg("You chose {method}.", method=listing(["{a}", columns])))
    speak(INDONESIAN)
    assert str(pickle.loads(sent)) == "Anda memilih {a} dan 1.200 kolom."
    assert pickle.loads(sent).in_language(ENGLISH) == "You chose {a} and 1,200 columns."
    assert tr("Save") == "Simpan"


def test_numbers_take_the_local_marks_and_the_users_text_keeps_its_own():
    speak(INDONESIAN)
    assert figure(1234.5, ",.1f") == "1.234,5"
    shown = tr("{a:,} {b:.1%} {c} {d} {e}", a=np.int64(5000), b=np.float32(0.125), c=0.05, d=1234, e="1,234.5")
    assert shown == "5.000 12,5% 0,05 1234 1,234.5"


def test_a_charts_ticks_take_the_local_marks():
    speak(INDONESIAN)
    with new_figure(LIGHT) as chart:
        axes = chart.add_subplot()
        axes.plot([0, 1], [0, 1])
    assert "0,2" in [label.get_text() for label in axes.get_yticklabels()]


@pytest.mark.parametrize(
    ("names", "marks", "code", "written"),
    [
        (["id_ID.UTF-8"], ("", ""), "id", "1.234,5"),
        (["jv-ID", "id-ID", "en-US"], (",", "."), "id", "1.234,5"),
        (["en-US"], (",", "."), "en", "1.234,5"),
        (["fr-FR"], (",", " "), "en", "1 234,5"),
        (["C"], (".", ""), "en", "1,234.5"),
    ],
)
def test_the_system_gives_the_language_and_its_region_the_numbers(monkeypatch, names, marks, code, written):
    monkeypatch.delenv("EDUAMVM_LANGUAGE")
    speak(language := languages.best_for(names, *marks))
    assert (language.code, figure(1234.5, ",.1f")) == (code, written)


def test_the_command_line_follows_the_system_unless_told_otherwise(monkeypatch, capsys):
    monkeypatch.delenv("EDUAMVM_LANGUAGE")
    monkeypatch.setenv("LANGUAGE", "id:en")
    for options, word in (([], "Tingkat kekosongan"), (["--language", "en"], "Severity")):
        assert main(["profile", str(SAMPLE), *options]) == 0
        assert word in capsys.readouterr().out


def test_help_is_in_the_language_asked_for(capsys):
    with pytest.raises(SystemExit):
        main(["fill", "--help", "--language", "id"])
    assert "Isi sel kosong, lalu simpan" in capsys.readouterr().out


def test_json_keeps_its_keys_codes_and_numbers_in_every_language(capsys):
    def without_sentences(value):
        if isinstance(value, dict):
            return {key: without_sentences(own) for key, own in value.items()}
        if isinstance(value, list):
            return list(map(without_sentences, value))
        return None if isinstance(value, str) and value.endswith(".") else value

    results = []
    for code in LANGUAGES:
        main(["profile", str(SAMPLE), "--json", "--language", code])
        results.append(without_sentences(json.loads(capsys.readouterr().out)))
    assert results[0] == results[1]


@both_ways
@pytest.mark.parametrize("name", ["filled.xlsx", "filled.csv"])
def test_a_file_saved_in_one_language_reopens_in_the_other(tmp_path, first, then, name):
    assert main(["fill", str(SAMPLE), "-o", str(tmp_path / name), "--method", "mean", "--language", first.code]) == 0
    speak(then)
    estimates = sum(
        (c.marks & Mark.ESTIMATE.value > 0).sum() for c in open_round(tmp_path / name, Settings()).table.columns
    )
    assert estimates == open_round(SAMPLE, Settings()).profile.missing


@both_ways
def test_a_request_sheet_made_in_one_language_is_merged_in_the_other(tmp_path, first, then):
    done, path = award(write_rows(tmp_path / "a.csv", made_up())), tmp_path / "requests.xlsx"
    speak(first)
    export_requests(path, done.words, 1)
    book = openpyxl.load_workbook(path)
    book.active.cell(2, [cell.value for cell in book.active[1]].index(tr("True value")) + 1, 3)
    book.save(path)
    speak(then)
    assert [float(each.value) for each in read_answers(path, done.dataset).cells.values()] == [3]


def test_stored_numbers_are_shown_and_typed_with_the_local_marks():
    gpa = next(column for column in open_round(SAMPLE, Settings()).profile.columns if column.name == "GPA")
    speak(INDONESIAN)
    assert gpa.reading.show(3.125) == "3,125"
    assert typed_cell(gpa, "3,125") == 3.125


def test_messages_that_differ_in_a_parameter_hash_apart():
    """The audit caches millions of reasons by their hash."""
    assert len({hash(msg("You chose {method}.", method=listing(["a", n]))) for n in range(100)}) == 100
