"""Splitting a file's text into the pieces that become items."""

from ctxmode._split.languages import is_code, is_document, is_log, language_of
from ctxmode._split.piece import Kind, Piece
from ctxmode._split.splitter import outline, split, split_log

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
