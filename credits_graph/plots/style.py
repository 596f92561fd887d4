"""The look that all figures share. It applies only while one of them is being made."""

import threading
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from io import BytesIO
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

INK = "#23272f"
MUTED = "#667080"
FAINT = "#e4e7ec"
NO_GROUP = "#a9b0bb"
MUTUAL = "#1f7a6d"
ONE_WAY = "#b4532a"

COLOURS = {
    "classical": "#2f5fb3",
    "hip-hop": "#e2681c",
    "pop": "#d9489a",
    "rock": "#b02a30",
    "jazz": "#7a4fb5",
    "blues": "#3fa2dc",
    "soul-rnb": "#8a2d67",
    "country": "#8d6238",
    "folk": "#77962a",
    "easy-listening": "#b08fc9",
    "avant-garde": "#4c5566",
    "electronic": "#14a3a0",
    "latin": "#d5a106",
    "african": "#23733f",
    "asian": "#ee8377",
    "caribbean": "#4dbb77",
    "leaders": "#17405c",
    "celebrities": "#b8860b",
    "masses": "#8a93a0",
}
OTHER_COLOURS = [to_hex(colour) for colour in sns.husl_palette(97, l=0.55)]

# Every figure is one column wide, so that its text stays readable on a phone.
WIDTH_INCHES = 4.6
FONT_POINTS = 9
CHARACTER_INCHES = 0.068
ROW_INCHES = 0.215
CJK_FONTS = ["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Malgun Gothic", "AppleGothic"]

_settings_lock = threading.RLock()


class NotebookFigure(Figure):
    """A figure that Jupyter shows although pyplot, with its global state, never sees it."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png", dpi=130)
        return image.getvalue()


def colour_of(group: Hashable | None) -> str:
    """A group's colour, which is the same in every figure."""
    if group is None:
        return NO_GROUP
    name = str(group)
    return COLOURS.get(name) or OTHER_COLOURS[zlib.crc32(name.encode()) % len(OTHER_COLOURS)]


@contextmanager
def temporarily(settings: dict[Any, Any]) -> Iterator[None]:
    """matplotlib's settings are global, so two threads must take turns to change them."""
    with _settings_lock, matplotlib.rc_context(settings):
        yield


def styled[**Arguments](draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    @wraps(draw)
    def draw_in_style(*arguments: Arguments.args, **options: Arguments.kwargs) -> Figure:
        with temporarily(_settings()):
            return draw(*arguments, **options)

    return draw_in_style


def panel(
    height: float,
    *,
    title: str = "",
    width: float = WIDTH_INCHES,
    left: float = 0.65,
    right: float = 0.2,
    bottom: float = 0.5,
    top: float = 0.12,
) -> tuple[Figure, Axes]:
    """Axes `height` inches tall. Margins, in inches, are given: automatic layout draws twice."""
    top += 0.28 * bool(title)
    total = bottom + height + top
    figure = NotebookFigure(figsize=(width, total))
    axes = figure.add_axes(
        (left / width, bottom / total, 1 - (left + right) / width, height / total)
    )
    figure.text(0.01, 1 - 0.06 / total, title, va="top", fontsize=10, fontweight="bold")
    return figure, axes


def row_panel(labels: list[str], *, title: str, right: float = 0.2) -> tuple[Figure, Axes]:
    """Axes with a labelled row for each label, the first of them at the top and at y = 0."""
    figure, axes = panel(
        ROW_INCHES * max(len(labels), 3), title=title, left=margin_for(labels), right=right
    )
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    sns.despine(ax=axes, left=True)
    return figure, axes


def margin_for(labels: Iterable[str]) -> float:
    return 0.2 + CHARACTER_INCHES * max(map(len, labels), default=0)


@cache
def _settings() -> dict[Any, Any]:
    installed = set(get_font_names())
    return {
        **sns.axes_style("ticks"),
        "font.family": ["DejaVu Sans", *(font for font in CJK_FONTS if font in installed)],
        "font.size": FONT_POINTS,
        "text.parse_math": False,  # Ty Dolla $ign is not a formula.
        "text.usetex": False,
        "text.color": INK,
        "axes.labelcolor": MUTED,
        "axes.edgecolor": NO_GROUP,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": FAINT,
        "xtick.color": NO_GROUP,
        "ytick.color": NO_GROUP,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "legend.frameon": False,
        "figure.autolayout": False,
        "figure.constrained_layout.use": False,
        **dict.fromkeys(
            ["axes.labelsize", "xtick.labelsize", "ytick.labelsize", "legend.fontsize"], "medium"
        ),
    }
