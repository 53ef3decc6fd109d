"""The colours that the window and the charts share. Hues are from Okabe and Ito's colour-blind-safe set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    """The colours of one theme, by what they are used for."""

    window: str
    surface: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    good: str
    caution: str
    bad: str
    series: tuple[str, ...]


LIGHT = Palette(
    window="#f3f5f7",
    surface="#ffffff",
    line="#d8dde3",
    text="#1b2430",
    muted="#5a6573",
    accent="#0072b2",
    on_accent="#ffffff",
    good="#007a59",
    caution="#a06a00",
    bad="#c04a00",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#6b7480", "#56b4e9"),
)
DARK = Palette(
    window="#1a1e24",
    surface="#23282f",
    line="#3a414b",
    text="#e6e9ed",
    muted="#a3adba",
    accent="#56b4e9",
    on_accent="#10151b",
    good="#3cc79e",
    caution="#e6ae35",
    bad="#ff8a4d",
    series=("#56b4e9", "#ff8a4d", "#3cc79e", "#e09ac2", "#e6ae35", "#a3adba", "#f0e442"),
)
