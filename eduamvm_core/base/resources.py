"""Where the sample, icons and translations are."""

from pathlib import Path

_TOP = Path(__file__).parents[2]
# A wheel installs the folder under a name that cannot collide with another package's.
RESOURCES = _TOP / ("resources" if (_TOP / "build.spec").exists() else "eduamvm_resources")
SAMPLE = RESOURCES / "made-up-applicants.xlsx"
SAMPLE_ROUNDS = RESOURCES / "made-up-round"  # a folder for each language
