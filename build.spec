# One folder with two programs: eduamvm-gui, the window, and eduamvm, the command line.
#
#     pyinstaller --noconfirm build.spec

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis

PROGRAMS = {"eduamvm-gui": ("main.py", False), "eduamvm": ("packaging/command_line.py", True)}

analysis = Analysis(
    [script for script, _ in PROGRAMS.values()],
    pathex=["."],
    datas=[("resources", "eduamvm_resources")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "QtAgg", "PDF", "SVG"]}},
    # Development tools, and what libraries import only if it happens to be there.
    excludes=["IPython", "hypothesis", "mypy", "openpyxl", "plotly", "pyarrow", "pytest", "setuptools", "tkinter"],
)
archive = PYZ(analysis.pure)


def program(name, script, console):
    others = [other for other, _ in PROGRAMS.values() if other != script]
    scripts = [entry for entry in analysis.scripts if not entry[1].replace("\\", "/").endswith(tuple(others))]
    return EXE(archive, scripts, name=name, console=console, exclude_binaries=True)


programs = [program(name, *rest) for name, rest in PROGRAMS.items()]
COLLECT(*programs, analysis.binaries, analysis.datas, name="eduamvm")
