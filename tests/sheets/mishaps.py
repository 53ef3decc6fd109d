"""What needs a process of its own: python -m tests.sheets.mishaps FUNCTION ARGUMENTS. For Linux."""

import gc
import os
import resource
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.project.storage import is_project
from eduamvm_core.round.actions import open_round
from eduamvm_core.round.outputs import save_project
from eduamvm_core.sheets.saving import save
from tests.project.rounds import begun
from tests.sheets.files import changes_for

SPARE_MEMORY = 700 * 2**20
NEW_FILLS = {(3, "GPA"): 3.25, (4, "Income"): 175.0}


def open_each(*paths):
    """Prints what became of each, under a cap on memory."""
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_MEMORY,) * 2)
    for path in paths:
        try:
            open_round(path)
            print("opened")
        except UserError as error:
            print(error)
        gc.collect()


def kill_at_each_step(source, destination):
    """Saves into copies 0, 1, ... of the destination's folder, each killed one step later, until one save ends."""
    project = begun(source, {})
    for step in count():
        folder = shutil.copytree(destination.parent, destination.parent.with_name(str(step)))
        if not os.fork():
            _save(project, folder / destination.name, _killing(step))
            os._exit(0)
        if not os.WIFSIGNALED(os.wait()[1]):
            return


def fill_the_disk(source, destination):
    """Prints why each save failed, with ever more room, until one succeeds."""
    project = begun(source, {})
    before = {path: path.read_bytes() for path in destination.parent.iterdir()}
    for room in count(0, 50):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        try:
            _save(project, destination, SILENT)
            return
        except UserError as error:
            print(error)
        assert {path: path.read_bytes() for path in destination.parent.iterdir()} == before


def _killing(last):
    """A step is a report of progress, or a file that is about to be opened, renamed or removed."""
    steps = count()

    def step(*_):
        if next(steps) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(lambda event, _: event in ("open", "os.rename", "os.remove") and step())
    return Progress(step)


def _save(project, destination, progress):
    source, table = project.source, project.table
    if is_project(destination):
        save_project(project, destination, overwrite=True, progress=progress)
    else:
        save(source, table, changes_for(table, NEW_FILLS), destination, progress)


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
