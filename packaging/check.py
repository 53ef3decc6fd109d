"""Install and use what build.py made, as an administrator would. Screenshots go to build/screenshots."""

from release.checks import linux, macos, windows
from release.route import chosen_route

CHECKS = {"linux": linux.check, "macos": macos.check, "windows": windows.check, "wine": windows.check_under_wine}

if __name__ == "__main__":
    CHECKS[chosen_route(__doc__)]()
    print("Every check passed.")
