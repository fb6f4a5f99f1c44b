"""Lists the files that git sees, and says why each of the others stays out."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ctxmode import _limits
from ctxmode._errors import InputError
from ctxmode._files.git import fields, run_git
from ctxmode._files.locate import STATE_NAME, checkout_top, git_folder
from ctxmode._files.names import inside, on_disk, spell, why_withheld

_OWN_STATE = "it is ctxmode's own state"
_GIT_DATA = "it is git's own data"
_GIT_UNUSABLE = "git is missing or refuses this checkout, so files were listed by the ignore rules alone"
_STATE_ENTRIES = ("log.db", "cache/", "exports/")
_TOOL_FOLDERS = {
    "node_modules": "it holds installed packages",
    **dict.fromkeys((".hg", ".svn", ".jj"), "it is version control data"),
    **dict.fromkeys(
        ("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox", ".ipynb_checkpoints"),
        "it is a tool's cache",
    ),
}


class Stamp(NamedTuple):
    """Changes whenever a file does, even if its modification time is put back."""

    size: int
    mtime_ns: int
    ctime_ns: int


@dataclass(frozen=True)
class Listing:
    """The files to read and the reason for each one skipped, sorted. A skipped folder ends in `/`."""

    files: dict[str, Stamp] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)


def list_files(root: Path, state: Path) -> Listing:
    """Every file of the project that can be a candidate, judged without opening any."""
    lister = _Lister(root, state)
    lister.add_tree("")
    return Listing(dict(sorted(lister.files.items())), dict(sorted(lister.skipped.items())))


def why_unlisted(root: Path, path: str) -> str | None:
    """Why a path that exists is not among the listed files; None if it is absent or nothing bars it."""
    file = on_disk(root, path)
    if "\0" in path:
        return None
    target = inside(root, file)
    if target is None:
        return "it is outside the project"
    if not os.path.lexists(file):
        return None
    parts = target.split("/")
    if STATE_NAME in parts or ".git" in parts:
        return _OWN_STATE if STATE_NAME in parts else _GIT_DATA
    if file.is_symlink() or (
        not Path(path).is_absolute() and os.path.normpath(spell(target)) != os.path.normpath(path)
    ):
        return _why_link(root, file)
    if not file.is_dir() and (reason := why_withheld(target) or why_unfit(file.stat())):
        return reason
    if run_git(file.parent, "check-ignore", "--quiet", "--", f"./{file.name}") is not None:
        return "git ignores it"
    if run_git(root, "rev-parse", "--git-dir") is not None:
        return None
    lister = _Lister(root, root / STATE_NAME)
    walked = any(f"{name}/".startswith(f"{target}/") for name in lister.walk("") if (root / name).is_file())
    left_out = (reason for folder, reason in lister.skipped.items() if f"{target}/".startswith(folder))
    if walked or target == "." or (file.is_dir() and not any(file.iterdir())):
        return None
    return next((f"{reason}" for reason in left_out), "a .gitignore file ignores it")


def why_unfit(status: os.stat_result) -> str | None:
    """Why a file of this kind or size is not read."""
    if not stat.S_ISREG(status.st_mode):
        return "it is not a regular file"
    if status.st_size > _limits.FILE_BYTES:
        return f"it is over the limit of {_limits.FILE_BYTES:,} bytes for a file"
    return None


def _why_link(root: Path, link: Path) -> str:
    target = inside(root, link)
    if target is None:
        return "it is a link that leads outside the project"
    if not os.path.exists(link):  # noqa: PTH110 (Path.exists raises on some broken links)
        return "it is a broken link"
    return f"it is a link to {spell(target)}"


def _why_tool_folder(folder: Path) -> str | None:
    if os.path.lexists(folder / "pyvenv.cfg") or os.path.lexists(folder / "conda-meta"):
        return "it is a virtual environment"
    return _TOOL_FOLDERS.get(folder.name)


class _Lister:
    """Gathers one listing. Folders are named as prefixes: empty for the root, else ending in `/`."""

    def __init__(self, root: Path, state: Path) -> None:
        self.root = root
        self.files: dict[str, Stamp] = {}
        self.skipped: dict[str, str] = {}
        self._base = f"{root}/"
        self._open_folders = {"": True}
        self._count = 0
        own = inside(root, state)
        self._own = () if own is None else _STATE_ENTRIES if own == "." else (f"{own}/",)

    def add_tree(self, prefix: str) -> None:
        """Add the root, a submodule or a nested repository."""
        names = self._seen_by_git(prefix)
        if names is None:
            names = []
            for name in self.walk(prefix):
                names.append(name)
                self._check_count(len(names))
        self._check_count(len(names))
        self._count += len(names)
        for name in names:
            self._add(name)

    def walk(self, prefix: str) -> Iterator[str]:
        """The entries that ignore files let through, for when git cannot say."""
        import rignore

        top = self.root / prefix
        start = len(str(self.root / "_")) - 1

        def excluded(entry: Path) -> bool:
            name = str(entry)[start:]
            if entry.name == ".git":
                self._skip(f"{name}/", _GIT_UNUSABLE if entry.parent == top else _GIT_DATA)
                return True
            if not os.path.isdir(entry) or os.path.islink(entry):  # noqa: PTH112, PTH114 (these never raise)
                return False
            if not self._is_open(name):
                return True
            reason = _why_tool_folder(entry)
            if reason is None and not os.access(entry, os.R_OK | os.X_OK):
                reason = "it cannot be read: permission denied"
            if reason:
                self._skip(f"{name}/", reason)
            return reason is not None

        entries = rignore.walk(
            top,
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=checkout_top(top) is not None and not self._ignored_whole(top),
            require_git=checkout_top(top) is not None,
            should_exclude_entry=excluded,
        )
        for entry in entries:
            if os.path.islink(entry) or not os.path.isdir(entry):  # noqa: PTH112, PTH114
                yield str(entry)[start:]

    def _seen_by_git(self, prefix: str) -> list[str] | None:
        folder = self.root / prefix
        output = run_git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if output is None or (not output and self._ignored_whole(folder)):
            return None
        # A conflict lists a path up to three times, and a nested repository ends in a slash.
        return list(dict.fromkeys(prefix + name.rstrip("/") for name in fields(output)))

    @staticmethod
    def _ignored_whole(folder: Path) -> bool:
        """Whether this project sits in a folder that the checkout around it ignores."""
        return not git_folder(folder) and run_git(folder, "check-ignore", "--quiet", ".") is not None

    def _check_count(self, more: int) -> None:
        if self._count + more > _limits.FILE_COUNT:
            raise InputError(
                f"{self.root} holds more than the limit of {_limits.FILE_COUNT:,} files. Ignore some in "
                ".gitignore, or make a smaller folder the project by giving it a context-manifest.json."
            )

    def _add(self, name: str) -> None:
        if not self._is_open(name.rpartition("/")[0]) or name.startswith(self._own):
            return
        try:
            status = os.lstat(self._base + name)
        except (FileNotFoundError, NotADirectoryError):  # deleted, or outside a sparse checkout
            return
        except OSError as error:
            self._skip(name, f"it cannot be read: {str(error.strerror).lower()}")
            return
        if stat.S_ISDIR(status.st_mode):
            self._add_nested(name)
        elif stat.S_ISLNK(status.st_mode):
            self._skip(name, _why_link(self.root, self.root / name))
        elif reason := why_withheld(name) or why_unfit(status):
            self._skip(name, reason)
        else:
            self.files[spell(name)] = Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def _add_nested(self, name: str) -> None:
        folder = self.root / name
        if not self._is_open(name):
            return
        if (private := git_folder(folder)) is None:
            if next(os.walk(folder), None) == (str(folder), [], []):
                self._skip(f"{name}/", "it is a submodule that is not checked out")
        elif private.parent.name == "worktrees" and private.parent.parent == git_folder(self.root):
            self._skip(f"{name}/", "it is another worktree of this repository")
        else:
            self.add_tree(f"{name}/")

    def _is_open(self, folder: str) -> bool:
        """Whether files may come from this folder: git's index can name paths behind a link, or anywhere."""
        if (known := self._open_folders.get(folder)) is not None:
            return known
        parent, _, name = folder.rpartition("/")
        if folder.count("/") >= _limits.FOLDER_DEPTH:
            deepest = "/".join(folder.split("/")[: _limits.FOLDER_DEPTH + 1])
            self._skip(f"{deepest}/", f"it is nested past the limit of {_limits.FOLDER_DEPTH} folders")
            is_open = False
        else:
            is_open = (
                name not in ("", "..", ".git", STATE_NAME)
                and not f"{folder}/".startswith(self._own)
                and self._is_open(parent)
                and not os.path.islink(self._base + folder)  # noqa: PTH114
            )
        self._open_folders[folder] = is_open
        return is_open

    def _skip(self, name: str, reason: str) -> None:
        self.skipped[spell(name)] = reason
