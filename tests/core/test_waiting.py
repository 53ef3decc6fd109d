"""A blank is estimated only on evidence that it hides a value, under headings in any language or none."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core import AdaptiveImputer
from eduamvm_core.base.status import Status
from eduamvm_core.profiling.questions import Topic
from eduamvm_core.settings import Kind, Settings
from tests.core.forms import Form, answered, asked_about
from tests.core.tables import applicants, column_of, filled, like_the_paper, profiled, with_gaps


def leaves(form, *names, done=None):
    """Fills, and checks that these columns stay as they are while the honest gaps are filled."""
    done = done or form.filled()
    assert [name for name in names if done.fills.count(done.index(name))] == []
    assert done.table[form.mark].notna().all()
    return done


def prizes(form):
    return [
        form.add(form.pick("Bronze", "Prata", "Ouro"), form.some(0.35)),
        form.add(form.pick(1, 2, 3, chances=[0.6, 0.3, 0.1]), form.some(0.2)),
        form.add(form.pick("Plágio"), form.some(0.05)),
    ]


def declarations(form):
    return [form.add(form.gappy(form.pick(form.yes, form.no, chances=[p, 1 - p]), 0.07)) for p in (0.2, 0.5, 0.8)]


def reviewers(form, panel=3, each=2):
    read = np.argsort(form.random.random((form.rows, panel))) < each
    marks = np.where(read, (70 + 8 * form.ability[:, None] + form.random.normal(0, 5, read.shape)).round(), np.nan)
    names = [form.add(column) for column in marks.T]
    form.add(np.nanmean(marks, axis=1).round(2))
    return names


def codes(form):
    schools, postcodes = (form.random.choice(np.arange(low, low + 2000), 12) for low in (20_401_000, 34_000))
    return [form.add(form.gappy(form.pick(*each))) for each in (range(1, 15), schools, postcodes)]


def skipped(form):
    """Returns who works, and the wage. Three of the others gave one all the same."""
    works = form.some(0.7)
    form.add(np.where(works, form.yes, form.no))
    given = works | np.isin(np.arange(form.rows), np.flatnonzero(~works)[:3])
    given[np.flatnonzero(works)[0]] = False
    return works, form.add((900 + form.noise(200)).round(-1), given)


def test_a_blank_that_may_mean_none_is_asked_about(form):
    names = prizes(form)
    done = leaves(form, *names)
    assert all(len(asked_about(done, name)) == 1 for name in names)
    assert "until you say what a blank means" in str(
        done.account(form.table[names[0]].isna().argmax(), names[0]).reason
    )


def test_declarations_are_neither_guessed_nor_learned_from_and_share_a_question(form):
    plain, names = form.filled().table[form.mark], declarations(form)
    done = leaves(form, *names)
    assert done.table[form.mark].equals(plain)
    assert asked_about(done, names[0])[0].columns == tuple(map(done.index, names))


def test_a_follow_up_that_two_answered_stays_blank(form):
    two = np.arange(form.rows) < 2
    form.add(np.where(two, form.yes, form.no))
    leaves(form, form.add(form.pick("Alder", "Brook"), two), form.add(2400.0 + 3600 * np.arange(form.rows), two))


def test_those_who_said_no_get_no_wage_though_three_answered(form):
    works, wage = skipped(form)
    for done in (form.filled(), form.filled(estimate_all=True)):
        assert done.table[wage][~works].count() == 3
    assert done.table[wage][works].notna().all()


def test_only_the_few_to_whom_it_applies_get_a_score(form):
    music = form.some(0.2)
    form.add(form.pick("Direito", "Letras", "Física", "Química").mask(music, "Música"))
    audition = form.add(form.gappy((75 + form.noise(8)).round(), 0.2), music)
    assert form.filled().table[audition][~music].isna().all()


def test_an_interview_above_a_cut_off_is_not_invented_below_it(form):
    test = form.table[form.test]
    leaves(form, form.add((75 + form.noise(8)).round(1), test > test.quantile(0.25)))


def test_a_skipped_section_is_one_question(form):
    given = form.some(0.75)
    names = [form.add((size + form.noise(size / 5)).round(1), given) for size in (20, 900)]
    done = leaves(form, *names)
    assert [question.columns for question in asked_about(done, names[0])] == [tuple(map(done.index, names))]


@pytest.mark.parametrize(("panel", "each"), [(3, 2), (4, 3), (5, 2)])
def test_no_score_is_invented_for_a_reviewer_who_did_not_read(form, panel, each):
    names = reviewers(form, panel, each)
    done = leaves(form, *names)
    assert [question.columns for question in asked_about(done, names[0])] == [tuple(map(done.index, names))]
    assert not form.filled(estimate_all=True).fills.deduced


def test_codes_are_neither_invented_nor_learned_from(form):
    names = codes(form)
    done = leaves(form, *names)
    assert not any(done.column(name).learned_from for name in names)


def test_a_student_number_is_an_identifier_under_any_heading(form):
    number = form.add(form.gappy(150_000.0 + form.random.choice(110_000, form.rows, replace=False), 0.03))
    done = leaves(form, number, done=form.filled(estimate_all=True))
    assert (done.column(number).kind, done.column(number).learned_from) == (Kind.IDENTIFIER, False)


def test_amounts_marks_and_counts_are_estimated_without_a_question(form):
    form.table = with_gaps(form.table, 0.1, [form.income, form.siblings])
    done = form.filled()
    assert done.table.notna().all(axis=None)
    assert not done.profile.questions


def test_an_applicant_with_only_the_offices_labels_stays_blank(form):
    form.table.iloc[:3] = np.nan
    form.table["Intake year"], form.table["Faculty"] = 2026, np.resize(["Law", "Arts"], form.rows)
    done = form.filled()
    assert done.table.iloc[:3, :4].isna().all(axis=None)
    assert done.table[form.mark][3:].notna().all()
    assert "Nothing else is known" in str(done.account(0, form.mark).reason)


def test_a_label_that_predicts_is_something_to_go_on():
    table = applicants(80)
    table.iloc[0, 1:] = np.nan
    assert filled(table, method="regression").table.notna().all(axis=None)


@pytest.mark.parametrize("scenario", ["low", "high"])
def test_the_papers_gaps_raise_no_question(scenario):
    assert not profiled(like_the_paper(scenario)).questions


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Soru", [1] * 24 + [2] * 12 + [3] * 5 + [4] * 3 + [None] * 20),
        ("Renda da mãe", [0] * 20 + list(range(500, 3500, 100)) + [None] * 12),
        ("Other aid", list(range(500, 5500, 100)) + [None] * 10),
        ("Savings (if any)", list(range(0, 6000, 100)) + [None] * 2),
    ],
)
def test_a_smaller_share_of_blanks_waits_where_something_says_that_they_mean_none(name, cells):
    table = applicants(len(cells)).assign(**{name: np.random.default_rng(0).permutation(np.array(cells, float))})
    assert str(profiled(table).questions[0].options[0].label) == "None"


@pytest.mark.parametrize("kind", [prizes, declarations, reviewers, codes, skipped])
def test_every_option_closes_its_question_and_raises_no_other(kind):
    form = Form()
    kind(form)
    form.add(form.pick("Alder", "Brook"))
    done = form.filled()
    open_ = {question.columns for question in done.profile.questions if question.topic is Topic.BLANKS}
    assert len(open_) > 1
    for question in done.profile.questions:
        for option in question.options:
            left = {each.columns for each in profiled(form.table, answered(done, option)).questions}
            assert left == open_ - {question.columns}


def test_the_three_answers_do_what_they_say():
    form = Form()
    failed = prizes(form)[1]
    done, blank = form.filled(), form.table[failed].isna()
    (question,) = asked_about(done, failed)
    assert str(question.text).startswith(f"112 of 140 left “{failed}” blank.")
    assert question.rows.tolist() == np.flatnonzero(blank).tolist()
    none, unknown, leave = (form.filled(answered(done, option)) for option in question.options)
    assert (none.column(failed).values[blank] == 0).all()
    assert unknown.table[failed].between(1, 3).all()
    assert "You chose" in str(leave.account(blank.argmax(), failed).reason)
    assert leave.column(failed).count(Status.KNOWN) == 28


def test_estimate_all_answers_every_question_but_spares_what_is_sensitive():
    form = Form()
    names = [*declarations(form), *codes(form), *reviewers(form)]
    sex = form.add(form.gappy(form.pick("Kadın", "Erkek")))
    done = leaves(form, sex, done=form.filled(estimate_all=True))
    assert done.table[names].notna().all(axis=None)
    assert all(done.column(name).learned_from and done.column(name).estimated for name in names)
    assert not done.profile.questions


def test_estimating_one_column_fills_all_its_blanks_and_learns_from_it():
    form = Form()
    (_, wage), (consent, other, _) = skipped(form), declarations(form)
    settings = (
        Settings(method="regression").with_column(wage, blanks="estimate").with_column(consent, blanks="estimate")
    )
    done = leaves(form, other, done=form.filled(settings))
    assert done.table[[wage, consent]].notna().all(axis=None)
    assert (done.column(consent).learned_from, done.column(other).learned_from) == (True, False)


def test_learning_is_allowed_or_forbidden_apart_from_estimating():
    form = Form()
    honours = form.add(np.where(form.table[form.mark].fillna(9) > 7, form.yes, form.no))
    form.table[form.test] = form.gappy(form.table[form.test])

    def drivers(name, **learn):
        settings = Settings(method="regression")
        for column, allowed in learn.items():
            settings = settings.with_column(column, learn=allowed)
        done = form.filled(settings)
        return {done.source.columns[j] for j in done.estimated(name).drivers.ravel() if j >= 0}

    assert form.test in drivers(form.mark)
    assert honours not in drivers(form.mark)
    assert honours in drivers(form.mark, **{honours: True})
    assert form.test not in drivers(form.mark, **{form.test: False})
    assert form.mark in drivers(form.test, **{form.test: False})


@pytest.mark.parametrize(
    "answers",
    [
        ["Female", "Male"],
        ["Kadın", "Erkek"],
        ["P", "L"],
        ["Preta", "Parda", "Branca"],
        ["Islam", "Kristen", "Hindu"],
        ["Straight", "Gay", "Prefer not to say"],
        ["US Citizen", "Undocumented", "Permanent Resident"],
    ],
)
def test_a_sensitive_column_is_known_by_its_answers(answers):
    assert column_of(answers * 5, "Class").set_aside


@pytest.mark.parametrize(
    "name", ["LGBTQ+", "Pregnant", "Citizenship Status", "Criminal conviction", "Riwayat penyakit"]
)
def test_orientation_health_citizenship_and_convictions_are_sensitive(name):
    assert column_of(["Yes", "No"] * 5, name).set_aside


def test_a_word_list_only_grants():
    assert column_of(["Law", "Arts"] * 5, "Faculty").learned_from
    assert not column_of(["Yes", "No"] * 5, "Suspended from school").learned_from
    assert column_of(range(100, 900, 50), "Health insurance cost").learned_from


def test_blanks_that_follow_a_sensitive_answer_wait_and_give_nothing_away():
    form = Form()
    man = form.some(0.75)
    form.add(np.where(man, "Erkek", "Kadın"))
    service = form.add((12 + form.noise(3)).round(1), man)
    assert "Kadın" not in str(leaves(form, service).account(man.argmin(), service).reason)


def test_shuffling_rows_and_columns_changes_no_decision():
    form = Form()
    for kind in (prizes, reviewers, codes, skipped):
        kind(form)
    shuffled = form.table.sample(frac=1, random_state=0).iloc[:, ::-1]
    again = filled(shuffled, method="regression").table.sort_index()[form.table.columns]
    pd.testing.assert_frame_equal(again, form.filled().table)


def test_the_transformer_takes_every_blank_for_a_gap():
    form = Form()
    prizes(form), declarations(form), reviewers(form), codes(form)
    form.add(form.gappy(form.pick("Female", "Male")))
    form.add(form.gappy(150_000.0 + form.random.choice(110_000, form.rows, replace=False)))
    form.table.iloc[0] = np.nan
    form.table["Intake year"] = 2026
    assert AdaptiveImputer(method="regression").fit_transform(form.table).notna().all(axis=None)


def test_work_that_was_not_handed_in_gets_no_mark():
    form = Form()
    lateness = np.clip(0.15 - 0.2 * form.ability, 0, 1)
    marks = [(60 + 10 * form.ability + form.noise(8)).round(1) for _ in range(8)]
    names = [form.add(each, form.random.random(form.rows) >= lateness) for each in marks]
    honest = form.add(form.gappy((60 + form.noise(12)).round(1), 0.05))
    form.table.loc[lateness > 0.1, honest] = form.table[honest].fillna(60)
    done = leaves(form, *names)
    assert done.table[honest].notna().all()


def test_blanks_that_only_one_minority_has_wait():
    form = Form()
    visiting = form.some(0.3)
    form.add(np.where(visiting, form.yes, form.no))
    blank = np.isin(np.arange(form.rows), np.flatnonzero(visiting)[::2])
    name = form.add((40 + form.noise(9)).round(1), ~blank)
    assert len(asked_about(leaves(form, name), name)) == 1


def test_a_column_that_seems_not_to_apply_waits_for_everyone():
    form = Form()
    wage = skipped(form)[1]
    done = form.filled()
    (question,) = asked_about(leaves(form, wage, done=done), wage)
    after = filled(form.table, answered(done, question.options[0]))
    assert after.fills.count(after.index(wage)) == 1


def test_an_unanswered_quiz_question_gets_no_answer(form):
    guesses = np.where(form.some(0.5), 0.2, np.exp(form.noise(2) - 1.5).round(3))
    leaves(form, form.add(form.gappy(guesses)))


def test_a_multiple_choice_with_one_double_tick_is_no_grade(form):
    choices = form.gappy(form.pick(*"ABCD"))
    choices[0] = "AB"
    leaves(form, form.add(choices))


@pytest.mark.parametrize(
    "answers", [("Agree", "Disagree"), ("Pass", "Fail"), ("Never", "Sometimes", "Often"), ("Poor", "Fair", "Good")]
)
def test_a_declaration_in_the_words_of_a_scale_is_neither_guessed_nor_learned_from(form, answers):
    name = form.add(form.gappy(form.pick(*answers)))
    assert not leaves(form, name).column(name).learned_from


def test_a_scale_under_a_known_heading_is_filled():
    form = Form()
    form.table["Economic status"] = form.gappy(form.pick("Low", "Medium", "High"))
    assert form.filled().table["Economic status"].notna().all()


def test_a_section_that_few_skipped_waits():
    form = Form(rows=400)
    has_father = ~form.some(0.06)
    leaves(form, *(form.add((mean + form.noise(mean / 8)).round(1), has_father) for mean in (50, 2000)))


def test_a_few_silent_schools_among_many_are_noticed():
    form = Form(rows=400)
    school = form.pick(*(f"Okul {n}" for n in range(40)))
    form.add(school)
    leaves(form, form.add((60 + form.noise(9)).round(1), ~school.isin([f"Okul {n}" for n in range(8)])))


def test_an_amount_that_many_left_blank_needs_more_evidence_than_its_form():
    form = Form(rows=300)
    unrelated = form.add(form.gappy(np.exp(6 + form.noise(0.6)).round(-1), 0.28))
    related = form.add(form.gappy((form.table[form.income] * np.exp(form.noise(0.3))).round(-1), 0.28))
    assert leaves(form, unrelated).table[related].notna().all()


def test_a_group_that_typed_zero_or_nothing_gets_no_amount():
    form = Form(rows=300)
    deceased = form.some(0.08)
    form.add(form.pick("Çiftçi", "İşçi", "Memur").mask(deceased, "Vefat"))
    wage = form.gappy((900 + form.noise(200)).round(-1)).mask(deceased, 0)
    wage[np.flatnonzero(deceased)[:10]] = np.nan
    name = form.add(wage)
    done = form.filled()
    assert done.table[name][deceased].isna().sum() == 10
    assert done.table[name][~deceased].notna().all()
