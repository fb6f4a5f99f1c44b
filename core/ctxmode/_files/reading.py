"""Turns a file or piped bytes into plain text, or says why that cannot be done."""

import os
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ctxmode import _limits
from ctxmode._errors import InputError
from ctxmode._files.listing import why_private, why_unfit
from ctxmode._files.names import inside, on_disk, why_withheld
from ctxmode._secrets import mask_private_keys

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

EXPORT_MARK = "Context curated with ctxmode."

_EXPORT = re.compile(
    r'\s*(?:[{\[][\s{\[]*".{0,400}?")?(?:<prompt>(?:\s|\\+n)*<instructions>(?:\s|\\+n)*)?'
    + re.escape(EXPORT_MARK),
    re.DOTALL,
)
_LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid "
_NO_WAIT = getattr(os, "O_NONBLOCK", 0)
_MINIFIED_SUFFIXES = (".js", ".mjs", ".cjs", ".css", ".map")

_CONTROL_BYTES = bytes([*range(9), *range(11, 32), 127])
_C1_IN_UTF8 = re.compile(rb"\xc2[\x80-\x9f]")
_TERMINAL_SEQUENCE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[78=>])"
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]+")
_ILLEGAL = re.compile("[\ud800-\udfff\ufffe\uffff]")


class Unreadable(Exception):
    """A file cannot be a candidate; the message is the reason."""


@cache
def _decoder() -> "type[UnicodeDammit]":
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True
    return UnicodeDammit


def decode(raw: bytes) -> str:
    """Text from bytes in any common encoding."""
    return (_decoder()(raw, user_encodings=["utf-8"]).unicode_markup or "").removeprefix("\ufeff")


def plain_text(text: str) -> str:
    """Text that is safe in a terminal and in XML, with `\\n` line ends and every line still in its place."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _is_plain(text):
        return text
    return _ILLEGAL.sub("\ufffd", _CONTROL.sub("", _TERMINAL_SEQUENCE.sub("", text)))


def _is_plain(text: str) -> bool:
    """Scanning bytes is several times faster than a regular expression over the text."""
    try:
        raw = text.encode()
    except UnicodeEncodeError:
        return False
    if len(raw.translate(None, _CONTROL_BYTES)) != len(raw):
        return False
    return text.isascii() or not (_C1_IN_UTF8.search(raw) or "\ufffe" in text or "\uffff" in text)


def read_text(root: Path, path: str) -> str:
    """A project file's plain text, with private keys masked."""
    try:
        file = on_disk(root, path)
        target = inside(root, file)
        if target is None:
            raise Unreadable("it is outside the project")
        if reason := why_private(target) or why_withheld(target) or why_unfit(file.stat()):
            raise Unreadable(reason)
        # The file may have become a pipe since it was looked at.
        with open(file, "rb", opener=lambda name, flags: os.open(name, flags | _NO_WAIT)) as stream:
            raw = stream.read(os.fstat(stream.fileno()).st_size)
    except OSError as error:
        raise Unreadable(f"it cannot be read: {str(error.strerror).lower()}") from None
    except ValueError:
        raise Unreadable("it is not a valid path") from None
    return file_text(raw, path)


def file_text(raw: bytes, path: str) -> str:
    """The plain text of bytes that are, or once were, the file at `path`."""
    text = decode(raw)
    if "\0" in text:
        raise Unreadable("it is a binary file, or UTF-16 without a byte order mark")
    text = plain_text(text)
    if _EXPORT.match(text[:600]):
        raise Unreadable("it is a prompt that ctxmode exported")
    if text.startswith(_LFS_POINTER):
        raise Unreadable("it is a Git LFS pointer, whose content has not been fetched")
    text = mask_private_keys(text)
    return text if path.lower().endswith(".ipynb") else _without_long_lines(text, path)


def _without_long_lines(text: str, path: str) -> str:
    limit = _limits.LINE_CHARACTERS
    # A line past the limit covers one of these half-limit windows whole.
    step = limit // 2
    if all(text.find("\n", at, at + step) >= 0 for at in range(0, len(text) - step + 1, step)):
        return text
    lines = text.split("\n")
    long = [len(line) for line in lines if len(line) > limit]
    if not long:
        return text
    ordinary = sum(1 for line in lines if len(line) <= limit and line.strip())
    minified = path.lower().endswith(_MINIFIED_SUFFIXES) and sum(long) > 0.9 * len(text)
    if minified or ordinary < len(long):
        raise Unreadable(f"it has a line over the limit of {limit:,} characters")
    mark = "[line left out: {:,} characters, over the limit of {:,}]"
    return "\n".join(line if len(line) <= limit else mark.format(len(line), limit) for line in lines)


def read_input(raw: bytes, what: str) -> str:
    """Plain text from piped bytes; `what` names them in an error, as in "task"."""
    limit = _limits.TEXT_CHARACTERS
    subject = f"The {what.removeprefix('the ').removeprefix('The ')}"
    if len(raw) > 4 * limit + 4 or len(text := decode(raw)) > limit:
        raise InputError(f"{subject} is over the limit of {limit:,} characters.")
    if "\0" in text:
        raise InputError(f"{subject} is binary data, not text.")
    return plain_text(text)
