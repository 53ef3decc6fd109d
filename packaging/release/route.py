"""The one argument of build.py and check.py."""

import argparse
import sys

NATIVE = {"win32": "windows", "darwin": "macos", "linux": "linux"}[sys.platform]


def chosen_route(description: str | None) -> str:
    """A system's name, or "wine" for Windows from Linux."""
    parser = argparse.ArgumentParser(description=description)
    systems = ("linux", "windows") if NATIVE == "linux" else (NATIVE,)
    parser.add_argument("system", nargs="?", choices=systems, default=NATIVE)
    return NATIVE if parser.parse_args().system == NATIVE else "wine"
