"""A project as the subject of a report."""

from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.project.model import Project
from eduamvm_core.reports.pdf.subject import Event, Subject
from eduamvm_core.use_cases import fill_blanks


def subject_of(project: Project, progress: Progress = SILENT) -> Subject:
    """Stored fills are reported as they are. A table that has none is filled first."""
    opened, settings = project.opened, project.settings
    fills = project.fills or fill_blanks(opened.profile, settings, progress)
    history = [Event(entry.when, entry.who, entry.what, entry.details) for entry in project.history]
    return Subject(
        opened.source, opened.as_read, opened.table, opened.profile, settings, fills, project.evaluation, history
    )
