"""One look for the whole window, light or dark."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from eduamvm_core.base.palette import DARK, LIGHT, Palette
from eduamvm_core.base.resources import RESOURCES

GAP = 8  # all spacing is a multiple of this

_Role = QPalette.ColorRole


def current() -> Palette:
    """Return the palette in use, light or dark."""
    return DARK if QApplication.palette().color(_Role.Window).lightness() < 128 else LIGHT


def tint(colour: str, strength: float, palette: Palette | None = None) -> QColor:
    """Return a colour mixed with the surface's, from none of it at `strength` 0 to all at 1."""
    ends = zip(QColor((palette or current()).surface).getRgbF(), QColor(colour).getRgbF(), strict=True)  # type: ignore[call-overload]
    return QColor.fromRgbF(*(thin + (full - thin) * strength for thin, full in ends))


def icon(name: str, colour: str | None = None) -> QIcon:
    """Draw one of the SVG icons in a colour, by default the text's."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8").replace("currentColor", colour or current().text)
    pixmap = QPixmap(192, 192)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(pixmap)


def choose(look: str) -> None:
    """Switch to the "light" or "dark" look. Any other word follows the system."""
    app, hints = QApplication.instance(), QApplication.styleHints()
    assert isinstance(app, QApplication)
    scheme = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}.get(look)
    hints.setColorScheme(scheme or Qt.ColorScheme.Unknown)  # for the title bar, on platforms that heed it
    apply(app, DARK if (scheme or hints.colorScheme()) == Qt.ColorScheme.Dark else LIGHT)


def apply(app: QApplication, p: Palette) -> None:
    """Give the whole application this palette and its style sheet."""
    palette = QPalette(QColor(p.surface), QColor(p.window))
    for colour, roles in (
        (p.text, (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)),
        (p.surface, (_Role.Base, _Role.AlternateBase, _Role.ToolTipBase)),
        (p.accent, (_Role.Highlight, _Role.Link, _Role.Accent)),
        (p.on_accent, (_Role.HighlightedText,)),
        (p.muted, (_Role.PlaceholderText,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, tint(p.muted, 0.6, p))
    app.setPalette(palette)
    app.setStyleSheet(_style_sheet(p, app.font().pointSizeF()))


def _style_sheet(p: Palette, size: float) -> str:
    """Widgets choose among these looks with their `role` property."""
    hover, faint = tint(p.accent, 0.12, p).name(), tint(p.muted, 0.6, p).name()
    banners = "".join(
        f'QFrame[role="{role}"] {{ background: {tint(colour, 0.13, p).name()}; border-radius: 6px; }}'
        for role, colour in (("bad-news", p.bad), ("good-news", p.good), ("question", p.caution), ("aside", p.muted))
    )
    return f"""{banners}
    QLabel[role="hero"] {{ font-size: {size * 2}pt; font-weight: 600; }}
    QLabel[role="headline"] {{ font-size: {size * 1.3}pt; font-weight: 600; }}
    QLabel[role="strong"] {{ font-weight: 600; }}
    QLabel[role="muted"] {{ color: {p.muted}; }}
    QFrame[role="card"] {{ background: {p.surface}; border: 1px solid {p.line}; border-radius: 8px; }}
    QFrame[role="drop"] {{ background: {p.surface}; border: 2px dashed {faint}; border-radius: 14px; }}
    QPushButton {{ background: {p.surface}; border: 1px solid {p.line}; border-radius: 6px; padding: 6px 14px;
        outline: 0; }}
    QPushButton:hover, QPushButton:checked {{ background: {hover}; }}
    QPushButton:focus, QPushButton:checked {{ border-color: {p.accent}; }}
    QPushButton[role="primary"] {{ background: {p.accent}; border-color: {p.accent}; color: {p.on_accent}; }}
    QPushButton[role="primary"]:hover {{ background: {tint(p.accent, 0.85, p).name()}; }}
    QPushButton[role="primary"]:focus {{ border-color: {p.text}; }}
    QPushButton:disabled {{ background: {p.window}; border-color: {p.line}; color: {faint}; }}
    QPushButton[role="link"] {{ background: none; border-color: transparent; color: {p.accent}; padding: 1px 3px; }}
    QPushButton[role="link"]:hover, QPushButton[role="link"]:focus {{ text-decoration: underline; }}
    QPushButton[role="link"]:disabled {{ color: {faint}; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 2px; }}
    QToolButton:hover, QToolButton:focus {{ background: {hover}; }}
    QLineEdit {{ border: 1px solid {faint}; border-radius: 3px; padding: 2px; }}
    QLineEdit:focus {{ border-color: {p.accent}; }}
    QLineEdit:disabled {{ border-color: {p.line}; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {p.line}; top: -1px; }}
    QTabBar {{ outline: 0; }}
    QTabBar::tab {{ padding: 7px 16px; color: {p.muted}; border-bottom: 2px solid transparent; }}
    QTabBar::tab:selected {{ color: {p.text}; border-color: {p.accent}; }}
    QTabBar::tab:hover, QTabBar::tab:focus {{ color: {p.accent}; }}
    QTableView, QListView {{ border: 1px solid {p.line}; gridline-color: {tint(p.line, 0.6, p).name()}; outline: 0; }}
    QListView::item {{ padding: 5px 6px; }}
    QListView::item:selected {{ background: {hover}; color: {p.text}; }}
    QHeaderView {{ background: {p.surface}; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {p.window}; color: {p.muted}; padding: 4px 8px;
        border: none; border-right: 1px solid {p.line}; border-bottom: 1px solid {p.line}; }}
    QHeaderView::section:horizontal {{ color: {p.text}; }}
    QAbstractScrollArea::corner {{ background: {p.window}; border: none; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
        background: {p.surface}; border: 1px solid {faint}; border-radius: 2px; }}
    QScrollArea {{ border: none; }}
    QScrollBar {{ background: transparent; margin: 0; }}
    QScrollBar:vertical {{ width: 12px; }}
    QScrollBar:horizontal {{ height: 12px; }}
    QScrollBar::handle {{ background: {faint}; border-radius: 3px; margin: 3px; min-width: 28px; min-height: 28px; }}
    QScrollBar::handle:vertical {{ min-width: 0; }}
    QScrollBar::handle:horizontal {{ min-height: 0; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QSplitter::handle {{ background: transparent; }}
    QProgressBar {{ background: {p.line}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {p.accent}; border-radius: 3px; }}
    """
