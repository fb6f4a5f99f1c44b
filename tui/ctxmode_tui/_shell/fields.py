"""Places to type. What is pasted into them loses its control characters."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input, TextArea

from ctxmode_tui._shell.text import typed


class LineField(Input):
    """One line."""

    DEFAULT_CSS = "LineField, LineField:focus { background: $surface; background-tint: 0%; }"

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(typed(value), placeholder, compact=True, id=id)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(typed(event.text).splitlines())


class TextField(TextArea):
    """Several lines. Enter is left to the screen."""

    BINDING_GROUP_TITLE = "Typing"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+j,shift+enter,alt+enter", "new_line", "new line", tooltip="Start a new line")
    ]

    def __init__(self, text: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(
            typed(text), placeholder=placeholder, compact=True, highlight_cursor_line=False, id=id
        )
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_paste(self, event: events.Paste) -> None:
        event.text = typed(event.text)
        event.stop()

    def replace_all(self, text: str) -> None:
        """Show other text, with the cursor at its end."""
        self.text = typed(text)
        self.move_cursor(self.document.end)

    def action_new_line(self) -> None:
        self.insert("\n")
