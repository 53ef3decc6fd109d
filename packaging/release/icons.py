"""The program's icon in a system's own format, drawn from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from release.product import ICON

_SIDE = 1024


def write_icon(path: Path, margin: int = 0) -> Path:
    """An .ico or .icns file, for which Pillow makes the smaller sizes."""
    _drawn(_SIDE, margin).save(path)
    return path


def write_side_picture(path: Path) -> None:
    """For the installer's first and last pages, at twice their size for sharp screens."""
    picture, icon = Image.new("RGB", (328, 628), "#e1eef6"), _drawn(328, margin=68)
    picture.paste(icon, (0, 0), icon)
    picture.save(path)


def _drawn(side: int, margin: int) -> Image.Image:
    canvas = QImage(side, side, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(ICON)).render(painter, canvas.rect().adjusted(margin, margin, -margin, -margin))
    return Image.frombytes("RGBA", (side, side), bytes(canvas.constBits()))
