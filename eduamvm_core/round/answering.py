"""Answer the questions that a file raises. An answer is a change of settings and corrections, like any other."""

from dataclasses import replace

from msgspec import structs

from eduamvm_core.base.messages import Message, msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.base.shortening import short, some_of
from eduamvm_core.dataset.corrections import Correction
from eduamvm_core.profiling.profile import Profile
from eduamvm_core.profiling.questions import Option, Question, Topic
from eduamvm_core.results.round import Round
from eduamvm_core.round.changes import Change, apply
from eduamvm_core.settings import GivenAnswer, Settings

_MOST_NAMED, _HEADING = 2, 40  # columns, and characters of each, so that a step's name fits in a menu


def answer(before: Round, question: Question, option: Option, progress: Progress = SILENT) -> Round:
    """The round after one of its open questions has been answered."""
    return apply(before, answering(before, question, option), progress)


def answering(now: Round, question: Question, option: Option) -> Change:
    """The change that an answer makes."""
    dataset, settings = now.dataset, structs.replace(now.settings, **option.general)
    for j, changes in option.columns.items():
        settings = settings.with_column(dataset.table.columns[j].name, **changes)
    cells = {dataset.key(*at): Correction(cell) for at, cell in option.cells.items() if not dataset.is_formula(*at)}
    left_out, kept = (dataset.applicants[list(rows)].tolist() for rows in (option.leave_out, option.keep))
    corrections = now.corrections.with_cells(cells).with_applicants(left_out=left_out, kept=kept)
    if corrections != now.corrections:  # it cannot carry over to other applicants, so it is offered for them instead
        given = _as_given(now.profile, question, option)
        others = [each for each in settings.answers if not _answers_same(each, now.profile, question)]
        settings = structs.replace(settings, answers=(*others, given))
    if option.winner:
        corrections = replace(corrections, files=tuple(own.with_winner(*option.winner) for own in corrections.files))
    return Change(_step(now.profile, question, option), settings, corrections, now.fills is not None)


def last_answer(profile: Profile, settings: Settings, question: Question) -> Option | None:
    """The option that was chosen when an earlier file raised this question."""
    return next((each for each in question.options if _as_given(profile, question, each) in settings.answers), None)


def _as_given(profile: Profile, question: Question, option: Option) -> GivenAnswer:
    columns = tuple(sorted(profile.columns[j].name for j in question.columns))
    return GivenAnswer(question.topic.value, columns, option.label.template)


def _answers_same(given: GivenAnswer, profile: Profile, question: Question) -> bool:
    return any(given == _as_given(profile, question, option) for option in question.options)


def _step(profile: Profile, question: Question, option: Option) -> Message:
    if question.topic is Topic.DUPLICATES:
        return msg("Answer on repeated applicants: {answer}", answer=option.label)
    if question.columns:
        labels = [short(profile.columns[j].label, _HEADING) for j in question.columns]
        return msg("Answer on {column}: {answer}", column=some_of(labels, _MOST_NAMED), answer=option.label)
    return msg("Answer: {answer}", answer=option.label)
