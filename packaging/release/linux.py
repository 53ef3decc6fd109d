"""The archive: the program's folder, with a script that adds it to the applications menu."""

import platform
import shutil
from pathlib import Path

from release.host import Host
from release.product import COMMAND, PACKAGING, download
from release.tools import run, stage


def archive() -> Path:
    return download("linux", platform.machine(), ".tar.xz")


def build(host: Host) -> Path:
    frozen = host.freeze("linux")
    shutil.copy(PACKAGING / "add-to-menu", frozen / COMMAND)
    with stage("Compressing"):
        anonymous = "--owner=0", "--group=0", "--numeric-owner"
        run("tar", "--create", "--use-compress-program=xz -1 -T0", *anonymous, "-f", archive(), "-C", frozen, COMMAND)
    return archive()
