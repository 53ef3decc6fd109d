"""A project as the subject of a report."""

from eduamvm_core.messages import msg, sentences
from eduamvm_core.progress import SILENT, Progress
from eduamvm_core.project.history import Entry
from eduamvm_core.project.model import Project
from eduamvm_core.reports.pdf.subject import Event, Subject
from eduamvm_core.use_cases import fill_blanks


def subject_of(project: Project, progress: Progress = SILENT) -> Subject:
    """Stored fills are reported as they are. A table that has none is filled first."""
    opened, settings = project.opened, project.settings
    fills = project.fills or fill_blanks(opened.profile, settings, progress)
    history = tuple(map(_event, project.history))
    return Subject(
        opened.source, opened.as_read, opened.table, opened.profile, settings, fills, project.evaluation, history
    )


def _event(entry: Entry) -> Event:
    what = msg("{what}. {details}", what=entry.what, details=sentences(entry.details)) if entry.details else entry.what
    return Event(entry.when, entry.who, what)
