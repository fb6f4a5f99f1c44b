"""Splitting a file's text into the pieces that become items."""

from ctxmode._split.languages import is_code, is_document, is_log, language_of
from ctxmode._split.piece import Kind, Piece

__all__ = [
    "Kind",
    "Piece",
    "is_code",
    "is_document",
    "is_log",
    "language_of",
    "outline",
    "split",
    "split_log",
]

# The splitters compile many patterns, which a run with an up-to-date index should not pay for.


def split(path: str, text: str) -> list[Piece]:
    """The file's pieces in line order. Lines end at "\\n" only, and no text makes this raise."""
    from ctxmode._split import splitter

    return splitter.split(path, text)


def split_log(text: str) -> list[Piece]:
    """A log's excerpts, whatever its source."""
    from ctxmode._split import logs

    return logs.split_log(text)


def outline(path: str, text: str) -> str:
    """Only the signatures or headings of a file, or of a run of its pieces; "" when it has none."""
    from ctxmode._split import splitter

    return splitter.outline(path, text)
