"""What can be known of the builds without making one. packaging/check.py tries the real things."""

import plistlib
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from eduamvm_core.project.storage import SUFFIX
from eduamvm_gui.dialogs import files
from release import contents, macos, notices, product
from release.host import Host
from release.icons import write_icon

WHEELS = "/python/site-packages"


def kept(*entries):
    return [name for name, _, _ in contents.wanted(entries)]


def from_wheels(*names):
    return [(name, f"{WHEELS}/{name}", "BINARY") for name in names]


def test_the_pins_satisfy_the_project():
    project = tomllib.loads((product.TOP / "pyproject.toml").read_text("utf-8"))["project"]
    pins = dict(line.split()[0].split("==") for line in product.REQUIREMENTS.read_text().splitlines())
    for needed in map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["study"]]):
        assert pins[canonicalize_name(needed.name)] in needed.specifier


def test_the_systems_are_offered_files_that_the_window_opens():
    assert product.PROJECT == SUFFIX
    assert set(files.SPREADSHEETS) - set(product.SPREADSHEETS) == {".txt"}


@pytest.mark.parametrize(
    "pattern", ["PySide6/Qt6{}.dll", "PySide6/Qt/lib/libQt6{}.so.6", "PySide6/Qt/lib/Qt{0}.framework/Versions/A/Qt{0}"]
)
def test_only_the_named_parts_of_qt_are_kept(pattern):
    names = [pattern.format(module) for module in ("Core", "Network", "VirtualKeyboard", "Svg", "SvgWidgets")]
    assert kept(*from_wheels(*names)) == [names[0], names[3]]


def test_links_go_with_what_they_lead_to():
    core, network = (f"PySide6/Qt/lib/Qt{name}.framework/Versions/A/Qt{name}" for name in ("Core", "Network"))
    inner = "PySide6/Qt/lib/Qt{0}.framework/Qt{0}", "Versions/Current/Qt{0}", "SYMLINK"
    links = [tuple(part.format(name) for part in inner) for name in ("Core", "Network")]
    links += [("QtCore", core, "SYMLINK"), ("QtNetwork", network, "SYMLINK"), ("lib/x", f"../{core}", "SYMLINK")]
    assert kept(*from_wheels(core, network), *links) == [core, links[0][0], "QtCore", "lib/x"]


@pytest.mark.skipif(sys.platform == "darwin", reason="PyInstaller takes nothing from macOS")
def test_only_libraries_with_a_notice_are_borrowed_from_the_system():
    names = ["libreadline.so.8", "libzstd.so.1", "icuuc.dll", "ucrtbase.dll", "libz.so.1", "VCRUNTIME140.dll"]
    assert kept(*((name, f"/system/{name}", "BINARY") for name in names)) == names[-2:]


def test_the_notices_cover_what_is_bundled(tmp_path):
    text = notices.write_notices(tmp_path / "notices.txt", ["numpy.linalg", "PySide6/Qt6Core.dll"]).read_text("utf-8")
    for words in ("NumPy Developers", "GNU LESSER GENERAL PUBLIC LICENSE", "qt/6.11/6.11.3/", "PSF LICENSE"):
        assert words in text
    assert "\npandas " not in text


def test_a_library_without_a_licence_stops_the_build(tmp_path, monkeypatch):
    record = tmp_path / "bare-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: bare\nVersion: 1\n")
    (record / "top_level.txt").write_text("bare\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(LookupError, match="bare"):
        notices.write_notices(tmp_path / "notices.txt", ["bare"])


@pytest.mark.parametrize(("name", "side"), [("app.ico", 256), ("app.icns", 1024)])
def test_the_icon_is_drawn_for_each_system(tmp_path, name, side):
    with Image.open(write_icon(tmp_path / name)) as icon:
        picture = icon.convert("RGBA")
    assert picture.size == (side, side)
    assert picture.getpixel((side // 2, side // 2)) == (0xFF, 0xC9, 0x33, 255)
    assert picture.getpixel((0, 0))[3] == 0


def test_the_app_owns_the_project_type_that_it_declares():
    info = plistlib.loads(plistlib.dumps(macos.INFO))
    (owned,) = [kind for kind in info["CFBundleDocumentTypes"] if kind["LSHandlerRank"] == "Owner"]
    (declared,) = info["UTExportedTypeDeclarations"]
    assert owned["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == [SUFFIX[1:]]


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a symbolic link")
@pytest.mark.parametrize(
    ("identity", "keychain", "more"),
    [("", "", []), ("Us", "", ["codesign"]), ("Us", "keys", ["codesign", "notarytool", "stapler"])],
)
def test_the_disk_image_is_signed_only_with_credentials(tmp_path, monkeypatch, identity, keychain, more):
    asked = []
    monkeypatch.setenv("MACOS_SIGNING_IDENTITY", identity)
    monkeypatch.setenv("MACOS_NOTARY_KEYCHAIN", keychain)
    monkeypatch.setattr(macos, "work_folder", lambda _: tmp_path)
    monkeypatch.setattr(Host, "freeze", lambda *_: tmp_path)
    monkeypatch.setattr(Host, "run", lambda _, *words: asked.append(words[words[0] == "xcrun"]))
    macos.build(Host())
    assert asked == ["ditto", "hdiutil", *more]
