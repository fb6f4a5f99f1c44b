"""Read-only text that is wrapped only as far as someone scrolls."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.strip import Strip

from ctxmode_tui._shell.lines import Lines
from ctxmode_tui._shell.text import plain

_LONGEST_PIECE = 4000


class Pager(Lines, can_focus=True):
    """`style_line` gives the style of a line of plain text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "lines(1)", show=False),
        Binding("k,up", "lines(-1)", show=False),
        Binding("space,pagedown,ctrl+d", "pages(1)", show=False),
        Binding("b,pageup,ctrl+u", "pages(-1)", show=False),
        Binding("g,home", "pages(-1000000)", show=False),
        Binding("G,end", "pages(1000000)", show=False),
    ]

    def __init__(
        self, text: str | Text = "", style_line: Callable[[str], str] | None = None, id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self._style_line = style_line or (lambda line: "")
        self._lines: list[str | Text] = _split([text])
        self._wrapped: list[Text] = []
        self._rest: Iterator[Text] = iter(())
        self._width = self._lines_read = 0

    @property
    def text(self) -> str:
        """All that it holds."""
        return "\n".join(map(str, self._lines))

    def show(self, *parts: str | Text, keep_place: bool = False) -> None:
        """Replace the text. Each part starts a line."""
        self._lines = _split(parts)
        if not keep_place:
            self.scroll_to_line(0)
        self._rewrap()

    def on_resize(self) -> None:
        self._rewrap()

    def action_lines(self, count: int) -> None:
        self._wrap_to(self.scroll_offset.y + count + 2 * self.size.height)
        self.scroll_to_line(self.scroll_offset.y + count)

    def action_pages(self, count: int) -> None:
        self.action_lines(count * max(self.size.height - 1, 1))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self._wrap_to(int(new_value) + 2 * self.size.height)
        super().watch_scroll_y(old_value, new_value)

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        return self.strip_of(self._wrapped[index] if index < len(self._wrapped) else Text())

    def _rewrap(self) -> None:
        self._width, self._wrapped, self._lines_read = self.scrollable_content_region.width, [], 0
        self._rest = self._wrap() if self._width else iter(())
        self._wrap_to(self.scroll_offset.y + 2 * self.size.height)
        self.refresh()

    def _wrap_to(self, count: int) -> None:
        self._wrapped += islice(self._rest, max(count - len(self._wrapped), 0))
        self.set_length(len(self._wrapped) + len(self._lines) - self._lines_read)

    def _wrap(self) -> Iterator[Text]:
        for self._lines_read, line in enumerate(self._lines, 1):  # noqa: B020
            text = plain(line, self._style_line(line)) if isinstance(line, str) else line
            if text.cell_len <= self._width:
                yield text
                continue
            for start in range(0, len(text), _LONGEST_PIECE):
                piece = Text.assemble(text)[start : start + _LONGEST_PIECE]
                yield from piece.wrap(self.app.console, self._width, overflow="fold", no_wrap=False)


def _split(parts: Iterable[str | Text]) -> list[str | Text]:
    lines: list[str | Text] = []
    for part in parts:
        lines += part.split("\n", allow_blank=True) if isinstance(part, Text) else part.split("\n")
    return lines
