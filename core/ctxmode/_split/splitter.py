"""Choosing how a file is split and outlined."""

from ctxmode._split import documents, python
from ctxmode._split.definitions import marks_of, signatures
from ctxmode._split.languages import is_document, language_in
from ctxmode._split.piece import Piece
from ctxmode._split.sizing import Mark, code_cut, pieces_at


def split(path: str, text: str) -> list[Piece]:
    """The file's pieces in line order. Lines end at "\\n" only, and no text makes this raise."""
    lines = text.split("\n")
    language = language_in(path, text)
    if is_document(path):
        return documents.split_document(language, text, lines)
    if language == "python":
        return pieces_at(lines, marks_of(python.definitions(text, lines), lines), code_cut)
    return pieces_at(lines, [], code_cut)


def split_log(text: str) -> list[Piece]:
    """A log's excerpts."""
    return pieces_at(text.split("\n"), [Mark(0, "", "excerpt")], code_cut)


def outline(path: str, text: str) -> str:
    """Only the signatures or headings of a file, or of a run of its pieces; "" when it has none."""
    lines = text.split("\n")
    language = language_in(path, text)
    if is_document(path):
        return documents.outline_document(language, text, lines)
    if language == "python":
        return signatures(python.definitions(text, lines, with_signatures=True), lines)
    return ""
