"""What is built, and where."""

import runpy
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PACKAGING, DIST = TOP / "packaging", TOP / "dist"
REQUIREMENTS = PACKAGING / "requirements.txt"
SAMPLE = TOP / "resources" / "made-up-applicants.xlsx"
ICON = TOP / "resources" / "icons" / "app.svg"

NAME = "EDU-AMVM"
VERSION: str = runpy.run_path(str(TOP / "eduamvm_core" / "__init__.py"))["__version__"]
WINDOW, COMMAND = "eduamvm-gui", "eduamvm"
LIBRARIES = "eduamvm-files"  # PyInstaller's own name for this folder could be another program's too
PROJECT = ".eduamvm"
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")


def work_folder(system: str) -> Path:
    return TOP / "build" / system


def download(system: str, processor: str, ending: str) -> Path:
    return DIST / f"{NAME}-{VERSION}-{system}-{processor}{ending}"
