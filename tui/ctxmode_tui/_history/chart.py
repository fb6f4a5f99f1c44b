"""A session's exports over time, as columns split by what used the budget."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from rich.text import Text
from textual.widget import Widget

from ctxmode._engine.packed import METER_ORDER
from ctxmode_tui._shell.palette import Palette, palette
from ctxmode_tui._shell.text import fit

# Kinds differ in texture too, for those who cannot tell the colours apart.
_TEXTURES = {"task": "░", "pinned": "▚", "rules": "▞", "code": "█", "tests": "▒", "docs": "▓", "turns": "▤"}
_OTHER = "▥"
_AXIS_CELLS, _LEGEND_CELLS = 8, 15


class Chart(Widget):
    """`meters` are the session's exports, oldest first. The `chosen` one is marked, and gives the legend."""

    DEFAULT_CSS = "Chart { height: 20vh; max-height: 9; min-height: 4; padding: 0 1; text-wrap: nowrap; }"
    meters: Mapping[int, Mapping[str, int]] = {}
    chosen: int | None = None

    def render(self) -> Text:
        if not self.meters:
            return Text()
        colours, height, numbers = palette(self.app), self.size.height - 1, list(self.meters)
        chosen = self.chosen if self.chosen in self.meters else numbers[-1]
        assert chosen is not None
        room = max(self.size.width - _AXIS_CELLS - 2 * _LEGEND_CELLS - 2, 4)
        step = max(min(room // len(numbers), 6), 1)
        end = max(min(numbers.index(chosen) + room // step // 2 + 1, len(numbers)), room // step)
        shown = numbers[max(end - room // step, 0) : end]
        top = max(sum(self.meters[number].values()) for number in shown)
        columns = [_column(self.meters[number], top, height) for number in shown]
        legend = [
            Text.assemble(_mark(kind, colours), fit(f" {kind} {size:,}", _LEGEND_CELLS - 1))
            for kind, size in Counter(self.meters[chosen]).most_common(2 * (height + 1))
        ]
        lines = []
        for row in range(height - 1, -1, -1):
            line = Text.assemble(
                (f"{top:>6,} ┤" if row == height - 1 else "│".rjust(_AXIS_CELLS), colours.muted)
            )
            for column in columns:
                texture, tone = _mark(column[row], colours) if row < len(column) else (" ", "")
                line.append((texture * max(step - 1, 1)).ljust(step), tone)
            lines.append(line)
        axis = Text.assemble(("export └", colours.muted))
        for number in shown:
            label = str(number) if len(str(numbers[-1])) < step else "▲" if number == chosen else "─" * step
            axis.append(label.ljust(step), f"bold {colours.accent}" if number == chosen else colours.muted)
        lines.append(axis)
        for at, entry in enumerate(legend):
            lines[at % len(lines)].append("  " * (at < len(lines))).append(entry)
        return Text("\n").join(lines)


def _column(meter: Mapping[str, int], top: int, height: int) -> list[str]:
    """The kind at the middle of each cell, from the bottom up."""
    kinds = [kind for kind in METER_ORDER if kind in meter]
    ends = list(zip(kinds, accumulate(meter[kind] for kind in kinds), strict=True))
    total = ends[-1][1]
    cells = max(round(height * total / max(top, 1)), 1)
    return [next(kind for kind, end in ends if end >= total * (cell + 0.5) / cells) for cell in range(cells)]


def _mark(kind: str, colours: Palette) -> tuple[str, str]:
    tones = {"task": colours.muted, "pinned": colours.accent, "rules": colours.bad, "code": colours.primary}
    tones |= {"tests": colours.good, "docs": colours.secondary}
    return _TEXTURES.get(kind, _OTHER), tones.get(kind, colours.text)
