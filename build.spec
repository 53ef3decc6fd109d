# One folder with two programs, the window and the command line, for Windows, macOS and Linux.
# packaging/build.py runs this with the pinned libraries: see docs/building.md.

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

sys.path.insert(0, str(Path(SPECPATH) / "packaging"))
from release import contents, macos, windows
from release.icons import write_icon, write_side_picture
from release.notices import write_notices
from release.product import COMMAND, LIBRARIES, NAME, PACKAGING, TOP, VERSION, WINDOW

SCRIPTS = {WINDOW: TOP / "main.py", COMMAND: PACKAGING / "command_line.py"}
WORK = Path(workpath)

analysis = Analysis(
    list(SCRIPTS.values()),
    pathex=[str(TOP)],
    datas=[(TOP / "resources", "eduamvm_resources")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=list(contents.UNUSED_MODULES),
)
archive = PYZ(analysis.pure)
files = contents.wanted([*analysis.binaries, *analysis.datas])
bundled = ["PyInstaller", *(name for name, *_ in (*analysis.pure, *files))]  # the first for its loader
notices = write_notices(WORK / "third-party-notices.txt", bundled)
files.append((f"eduamvm_resources/{notices.name}", str(notices), "DATA"))


def windows_details(name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    # Explorer shows the description under "Open with".
    words = {"ProductName": NAME, "FileDescription": NAME, "OriginalFilename": f"{name}.exe"}
    words |= {"ProductVersion": VERSION, "FileVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    parts = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])]
    version = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), parts)
    return {"version": version, "icon": str(write_icon(windows.ICON))}


def program(name):
    # PyInstaller's hook would have matplotlib list the system's fonts afresh in every process.
    others = {"pyi_rth_mplconfig", *(script.stem for other, script in SCRIPTS.items() if other != name)}
    return EXE(
        archive,
        [script for script in analysis.scripts if script[0] not in others],
        name=name,
        console=name == COMMAND,
        exclude_binaries=True,
        contents_directory=LIBRARIES,
        codesign_identity=macos.identity(),
        **(windows_details(name) if sys.platform == "win32" else {}),
    )


folder = COLLECT(*map(program, SCRIPTS), files, name=COMMAND)
if sys.platform == "win32":
    write_side_picture(windows.SIDE_PICTURE)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(write_icon(WORK / "app.icns", margin=100)),
        bundle_identifier=macos.IDENTIFIER,
        version=VERSION,
        info_plist={**macos.INFO, "CFBundleExecutable": WINDOW},
    )
