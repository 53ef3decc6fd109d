"""The disk image: copy the app out of it, and use the copy."""

import plistlib
import tempfile
from pathlib import Path

from release import macos
from release.checks.program import check_command, check_contents
from release.host import Host
from release.product import COMMAND, NAME, WINDOW
from release.tools import expect, run


def check() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        volume, app = scratch / "volume", scratch / f"{NAME}.app"
        run("hdiutil", "attach", macos.image(), "-readonly", "-nobrowse", "-mountpoint", volume)
        try:
            run("ditto", volume / app.name, app)
        finally:
            run("hdiutil", "detach", volume)
        check_contents(macos.image(), app)
        info = plistlib.loads((app / "Contents" / "Info.plist").read_bytes())
        expect(info["CFBundleExecutable"] == WINDOW and not info["LSBackgroundOnly"], "the app to open the window")
        check_command(Host(), app / "Contents" / "MacOS" / COMMAND, scratch)
        run("codesign", "--verify", "--deep", "--strict", app)  # afterwards, so that it shows any write into the app
        if macos.notary():
            run("spctl", "--assess", "--type", "execute", app)
