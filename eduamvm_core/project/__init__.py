"""An award round in one file: the source, the decisions, the results, and who changed what."""

from eduamvm_core.results.history import Entry
from eduamvm_core.results.round import AwardOutcome, Project
from eduamvm_core.project.storage import SUFFIX, is_project, load_project, save_project, settings_from

__all__ = ["SUFFIX", "AwardOutcome", "Entry", "Project", "is_project", "load_project", "save_project", "settings_from"]
