"""The disk image. It is signed and notarised if the variables named here are set."""

import os
import platform
from pathlib import Path

from release.host import Host
from release.product import NAME, PROJECT, SPREADSHEETS, VERSION, download, work_folder
from release.tools import emptied, stage

IDENTIFIER = "org.eduamvm.app"
_PROJECT_TYPE = "org.eduamvm.project"

INFO = {
    "CFBundleVersion": VERSION,
    "CFBundleLocalizations": ["en", "id"],
    "LSApplicationCategoryType": "public.app-category.education",
    "LSMinimumSystemVersion": "15.0",  # what Qt's binaries declare
    # PyInstaller would infer the opposite of both from the console program in the bundle.
    "LSBackgroundOnly": False,
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{NAME} project",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        },
        {
            "CFBundleTypeName": "Spreadsheet",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "CFBundleTypeExtensions": [suffix[1:] for suffix in SPREADSHEETS],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": f"{NAME} project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": [PROJECT[1:]]},
        }
    ],
}


def identity() -> str | None:
    return os.environ.get("MACOS_SIGNING_IDENTITY") or None


def notary() -> str | None:
    """The keychain in which `notarytool store-credentials eduamvm` has been run."""
    return os.environ.get("MACOS_NOTARY_KEYCHAIN") or None


def image() -> Path:
    return download("macos", platform.machine(), ".dmg")


def build(host: Host) -> Path:
    app = host.freeze("macos") / f"{NAME}.app"  # which PyInstaller has signed
    with stage("Making the disk image"):
        volume = emptied(work_folder("macos") / "volume")
        host.run("ditto", app, volume / app.name)
        (volume / "Applications").symlink_to("/Applications")
        host.run("hdiutil", "create", "-ov", "-format", "ULMO", "-volname", NAME, "-srcfolder", volume, image())
    if identity():
        host.run("codesign", "--timestamp", "--sign", identity(), image())
    if notary():
        with stage("Notarising"):
            credentials = "--keychain", notary(), "--keychain-profile", "eduamvm"
            host.run("xcrun", "notarytool", "submit", image(), *credentials, "--wait")
            host.run("xcrun", "stapler", "staple", image())  # so that Gatekeeper accepts it offline
    return image()
