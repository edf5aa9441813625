"""Figures and replays of a run, which show by themselves in a notebook."""

import html
import locale
import os
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from . import _native

Kind: TypeAlias = Literal["boundary", "weight-space", "history", "passes"]
Language: TypeAlias = Literal["en", "zh"]

_FIT_FRAME = """<script>
new ResizeObserver(() => {
  if (frameElement) frameElement.style.height = document.documentElement.offsetHeight + 1 + "px";
}).observe(document.documentElement);
</script>
"""


class Figure:
    """One picture of a run, with its caption underneath."""

    def __init__(self, recorded: _native.Recorded, kind: Kind, lang: Language | None) -> None:
        self._recorded = recorded
        self._lang = _or_locale(lang)
        self.kind = kind
        #: The picture as a standalone SVG file.
        self.svg = recorded.render(kind, "svg", self._lang).decode()

    @property
    def caption(self) -> str:
        """What the picture shows, as plain text."""
        return self._recorded.caption(self.kind, self._lang)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a ``.svg``, ``.pdf``, ``.png``, animated ``.gif`` or interactive ``.html``."""
        path = Path(path)
        path.write_bytes(self._recorded.render(self.kind, path.suffix[1:] or path.name, self._lang))

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Figure {self.kind}>"


class Replay:
    """Figures that play a run update by update."""

    def __init__(self, page: str) -> None:
        #: A self-contained page that needs no network.
        self.html = page

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and keys apart from the notebook's.
        page = html.escape(self.html.replace("</body>", _FIT_FRAME + "</body>"))
        style = "width:100%;height:720px;border:0"
        return f'<iframe title="Perceptron replay" style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return "<Replay>"


class Recording:
    """A run from an estimator's ``record``. In a notebook it shows as its replay.

    Each method takes ``lang``, ``"en"`` or ``"zh"``, which by default follows the locale. Figures
    number the rows from 1, as textbooks do.
    """

    def __init__(self, recorded: _native.Recorded) -> None:
        self._recorded = recorded

    def boundary(self, *, lang: Language | None = None) -> Figure:
        """Draw the samples, the line after each update, and the final line or the witness."""
        return Figure(self._recorded, "boundary", lang)

    def weight_space(self, *, lang: Language | None = None) -> Figure:
        """Draw each sample's plane, the solution cone and the path of the weights."""
        return Figure(self._recorded, "weight-space", lang)

    def history(self, *, lang: Language | None = None) -> Figure:
        """Draw the weights, the criterion and the errors against the update number."""
        return Figure(self._recorded, "history", lang)

    def passes(self, *, lang: Language | None = None) -> Figure:
        """Draw the number of updates in each pass."""
        return Figure(self._recorded, "passes", lang)

    def replay(self, *kinds: Kind, lang: Language | None = None) -> Replay:
        """Play the run in the figures named, or in all of them."""
        return Replay(self._recorded.page(kinds or get_args(Kind), _or_locale(lang)))

    def _repr_html_(self) -> str:
        return self.replay()._repr_html_()

    def __repr__(self) -> str:
        return "<Recording: boundary(), weight_space(), history(), passes(), replay()>"


def _or_locale(lang: Language | None) -> str:
    if lang is not None:
        return lang
    return "zh" if locale.setlocale(locale.LC_CTYPE).startswith(("zh", "Chinese")) else "en"
