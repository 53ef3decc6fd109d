"""Build the download for this system, or for Windows from Linux, into dist/."""

from pathlib import Path

from release import linux, macos, windows, wine
from release.host import Host
from release.product import DIST
from release.route import chosen_route
from release.tools import megabytes


def build(route: str) -> Path:
    if route == "wine":
        with wine.started(wine.prefix_for_building()) as host:
            return windows.build(host, wine.NSIS_TARGET)
    if route == "windows":
        return windows.build(Host(), windows.NSIS_TARGET)
    return macos.build(Host()) if route == "macos" else linux.build(Host())


if __name__ == "__main__":
    route = chosen_route(__doc__)
    DIST.mkdir(exist_ok=True)
    built = build(route)
    print(f"{built}: {megabytes(built)}")
