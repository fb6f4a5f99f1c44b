"""A list that draws only its visible rows, so its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from ctxmode_tui._shell.lines import Lines
from ctxmode_tui._shell.text import one_line, plain

T = TypeVar("T")


@dataclass(frozen=True)
class Divider:
    """A heading between rows. The cursor skips it."""

    label: str


class RowList(Lines, Generic[T], can_focus=True):
    """`draw(row, width)` gives a row's line; `key(row)` identifies it from one `show` to the next."""

    ALLOW_SELECT = False
    BINDING_GROUP_TITLE = "Lists"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)", "down", show=False, tooltip="Next row"),
        Binding("k,up", "move(-1)", "up", show=False, tooltip="Previous row"),
        Binding("pagedown,ctrl+d", "page(1)", "page down", show=False, tooltip="Next page"),
        Binding("pageup,ctrl+u", "page(-1)", "page up", show=False, tooltip="Previous page"),
        Binding("g,home", "edge(-1)", "top", show=False, tooltip="First row"),
        Binding("G,end", "edge(1)", "bottom", show=False, tooltip="Last row"),
        Binding("space", "mark", "mark", show=False, tooltip="Mark the row, to act on several at once"),
        Binding("enter", "choose", "open", show=False, tooltip="Open the row"),
    ]

    @dataclass
    class Highlighted(Message):
        """The cursor is on another row, or the rows have changed. `row` is None in an empty list."""

        rows: "RowList[Any]"
        row: Any

        @property
        def control(self) -> "RowList[Any]":
            return self.rows

    @dataclass
    class Chosen(Message):
        """Enter or a double click on a row."""

        rows: "RowList[Any]"
        row: Any

        @property
        def control(self) -> "RowList[Any]":
            return self.rows

    def __init__(
        self,
        draw: Callable[[T, int], Text],
        key: Callable[[T], Hashable] = id,
        *,
        markable: bool = False,
        empty: str = "",
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self._draw, self._key, self._markable, self.empty = draw, key, markable, empty
        self.rows: Sequence[T | Divider] = []
        self.cursor = 0
        self.marks: set[Hashable] = set()

    @property
    def current(self) -> T | None:
        """The row under the cursor."""
        row = self.rows[self.cursor] if self.cursor < len(self.rows) else None
        return None if isinstance(row, Divider) else row

    @property
    def targets(self) -> list[T]:
        """The marked rows, or else the one under the cursor."""
        rows = (row for row in self.rows if not isinstance(row, Divider)) if self.marks else ()
        marked = [row for row in rows if self._key(row) in self.marks]
        return marked or ([] if self.current is None else [self.current])

    def show(self, rows: Sequence[T | Divider], *, top: bool = False, steady: bool = False) -> None:
        """Replace the rows. The cursor keeps its row, or else its position; `top` sends it to the start.

        With `steady`, it keeps its line of the screen too.
        """
        was, line = self.current, self.cursor - self.scroll_offset.y
        self.rows = rows
        self.set_length(len(rows))
        found = None if top or was is None else self.index_of(self._key(was))
        self.cursor = self._nearest(0 if top else self.cursor if found is None else found, 1)
        # Otherwise a list that is at its top stays there, or a new best row would arrive out of sight.
        stays = not (steady or self.scroll_offset.y) and self.cursor < self.size.height
        self.scroll_to_line(0 if top or stays else self.cursor - line)
        self.refresh()
        self.post_message(self.Highlighted(self, self.current))

    def index_of(self, key: Hashable) -> int | None:
        """Where the row with this key is."""
        rows = enumerate(self.rows)
        return next((at for at, row in rows if not isinstance(row, Divider) and self._key(row) == key), None)

    def move_to(self, index: int, direction: int = 1) -> None:
        """Put the cursor on a row, and bring it into view."""
        self.refresh_line(self.cursor)
        self.cursor = self._nearest(index, direction)
        self._reveal()
        self.refresh_line(self.cursor)
        self.post_message(self.Highlighted(self, self.current))

    def clear_marks(self) -> None:
        """Unmark every row."""
        if self.marks:
            self.marks.clear()
            self.refresh()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "mark" or self._markable

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step, step)

    def action_page(self, step: int) -> None:
        self.move_to(self.cursor + step * max(self.size.height - 1, 1), step)

    def action_edge(self, step: int) -> None:
        self.move_to(step * len(self.rows), -step)

    def action_mark(self) -> None:
        if self.current is not None:
            self.marks ^= {self._key(self.current)}
            self.action_move(1)

    def action_choose(self) -> None:
        if self.current is not None:
            self.post_message(self.Chosen(self, self.current))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset else len(self.rows)
        if index >= len(self.rows) or isinstance(row := self.rows[index], Divider):
            return
        if self._markable and (event.ctrl or (offset and offset.x == 0)):
            self.marks ^= {self._key(row)}
        elif event.chain == 2:
            self.action_choose()
            return
        self.move_to(index)

    def on_resize(self) -> None:
        self._reveal()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width, index, colours = self.line_width, y + self.scroll_offset.y, self.palette
        background = None
        if not self.rows:
            lines = plain(self.empty, colours.muted).wrap(self.app.console, max(width - 4, 1))
            line = Text("  ") + lines[y - 1] if 0 < y <= len(lines) else Text()
        elif index >= len(self.rows):
            line = Text()
        elif isinstance(row := self.rows[index], Divider):
            label = (f" {one_line(row.label)} ", colours.muted)
            line = Text.assemble(("──", colours.faint), label, ("─" * width, colours.faint))
        else:
            here, marked = index == self.cursor, bool(self.marks) and self._key(row) in self.marks
            gutter = ("✓", f"bold {colours.accent}") if marked else ("▌" if here else " ", colours.primary)
            line = Text.assemble(gutter, self._draw(row, width - 1))
            if here:
                active = self.has_focus or not self.can_focus
                background = colours.cursor if active else colours.idle_cursor
        return self.strip_of(line, background)

    def _nearest(self, index: int, direction: int) -> int:
        last = len(self.rows) - 1
        index = max(min(index, last), 0)
        forward, backward = range(index, last + 1), range(min(index, last), -1, -1)
        for span in (forward, backward) if direction > 0 else (backward, forward):
            for at in span:
                if not isinstance(self.rows[at], Divider):
                    return at
        return 0

    def _reveal(self) -> None:
        if self.size.height:
            margin = 1 if self.size.height > 2 else 0
            region = Region(0, max(self.cursor - margin, 0), 1, 1 + 2 * margin)
            self.scroll_to_region(region, animate=False, immediate=True, force=True, x_axis=False)
