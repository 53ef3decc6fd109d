"""What has to be true of the installed program on any system."""

import json
import re
import shutil
import zipfile
from pathlib import Path

from release.host import Host
from release.product import PROJECT, SAMPLE, VERSION
from release.tools import expect, files_in, megabytes, stage

AWKWARD = "Beasiswa Déjà vu"  # a folder's name
_GPL_ONLY = re.compile(
    r"readline|gdbm|DarkGarden|Qt6?(Charts|DataVis|Graphs|Grpc|HttpServer|Lottie|Mqtt|NetworkAuth|QmlCompiler"
    r"|Quick3D|QuickTimeline|VirtualKeyboard|WaylandCompositor)"
)


def check_contents(download: Path, folder: Path) -> None:
    files = files_in(folder)
    print(f"{download.name} is {megabytes(download)}, and installs {len(files)} files of {megabytes(*files)}.")
    forbidden = [file.name for file in files if _GPL_ONLY.search(file.name)]
    expect(not forbidden, f"nothing under the GPL alone, not {forbidden}")
    notices = "".join(file.read_text("utf-8") for file in files if file.name == "third-party-notices.txt")
    for words in ("GNU LESSER GENERAL PUBLIC LICENSE", "PSF LICENSE AGREEMENT", "\nnumpy ", "\ncatboost "):
        expect(words in notices, f"{words!r} in the notices")


def check_command(host: Host, command: Path, scratch: Path) -> Path:
    """Returns a project that it saved."""
    expect(host.run(command, "--version").stdout.strip() == VERSION, f"version {VERSION}")
    with stage("Self-test"):
        told = json.loads(host.run(command, "self-test", "--json").stdout)
        expect("study" in told["passed"] and not told["skipped"], "no step to be skipped")
    with stage("Filling a workbook from a path with spaces and accents"):
        folder = scratch / AWKWARD
        folder.mkdir()
        source, filled, project = (
            folder / "pendaftar é 名.xlsx",
            folder / "terisi ü 名.xlsx",
            folder / f"tahap ñ{PROJECT}",
        )
        shutil.copy(SAMPLE, source)
        told = json.loads(host.run(command, "fill", source, "-o", filled, "--project", project, "--json").stdout)
        expect(told["filled"] and not told["left_blank"], "every blank to be filled")
        expect(told["saved"][0].endswith(filled.name) and zipfile.is_zipfile(filled), "the workbook under its name")
        expect(filled.name in host.run(command, "fill", source, "-o", filled).stdout, "its name to be printed whole")
    return project
