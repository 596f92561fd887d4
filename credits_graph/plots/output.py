"""Writing figures out. In SVG, text stays text, so the viewer's fonts draw any script."""

import os
import re
import warnings
from io import StringIO

from matplotlib.figure import Figure

from ..atomic import replacing
from .style import temporarily

SPARE_DIGITS = re.compile(r"(?<=\.\d\d)\d+|\n")
NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])


def to_svg(figure: Figure, *, name: str = "figure") -> str:
    """One `<svg>` element. Figures that share a page need different names, which seed their ids."""
    text = StringIO()
    settings = {"svg.fonttype": "none", "svg.hashsalt": name, "savefig.bbox": None}
    with temporarily(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure.savefig(text, format="svg", metadata=NO_METADATA)
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :]
    # Group ids repeat from figure to figure, which a page does not allow.
    svg = re.sub(r'<g id="[\w.]+"', "<g", svg)
    svg = re.sub(r"font-family: '[^;\"<>]*", r"\g<0>, sans-serif", svg)
    svg = re.sub(r'<path d="[^"]*"', lambda path: SPARE_DIGITS.sub("", path[0]), svg)
    return re.sub(r"\n +", "\n", svg)


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure atomically, in the format that the suffix names."""
    with replacing(path) as draft:
        if draft.suffix.lower() == ".svg":
            draft.write_text(to_svg(figure), encoding="utf-8")
        else:
            figure.savefig(draft, dpi=200)
