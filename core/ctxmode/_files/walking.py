"""Walks a folder by its ignore files, for when git cannot list it."""

import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

_TOOL_CACHES = ("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox", ".ipynb_checkpoints")
_TOOL_FOLDERS = {
    "node_modules": "it holds installed packages",
    **dict.fromkeys((".hg", ".svn", ".jj"), "it is version control data"),
    **dict.fromkeys(_TOOL_CACHES, "it is a tool's cache"),
}
_NOT_UTF8 = re.compile("[\ud800-\udfff]")


@dataclass
class Walk:
    """The files below `top`, as relative paths. `skip` hears of whatever is left out, and why."""

    top: Path
    in_checkout: bool
    may_enter: Callable[[str], bool]
    skip: Callable[[str, str], None]
    _entered: dict[str, bool] = field(default_factory=dict)
    _met_odd_name: bool = False

    def files(self, limit: int) -> list[str]:
        """At most `limit` paths, of links and special files too."""
        self._enters("")
        found = [] if self._met_odd_name else list(islice(self._walk(self._prunes), limit))
        # Given a filter, rignore prints to stderr at each name that is not UTF-8. Without, it is slower.
        return list(islice(self._walk(None), limit)) if self._met_odd_name else found

    def _walk(self, prunes: Callable[[Path], bool] | None) -> Iterator[str]:
        import rignore

        entries = rignore.walk(
            self.top,
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=self.in_checkout,
            require_git=self.in_checkout,
            should_exclude_entry=prunes,
        )
        while True:
            try:
                entry = next(entries)
            except StopIteration:
                return
            except (ValueError, OSError):  # an odd name or a closed folder, which `_enters` reports
                continue
            name = self._relative(entry)
            if name and entry.name != ".git" and self._entered.get(name.rpartition("/")[0]):
                if name in self._entered or _is_folder(entry):
                    self._enters(name)
                else:
                    yield name

    def _relative(self, entry: Path) -> str:
        return "/".join(entry.parts[len(self.top.parts) :])

    def _prunes(self, entry: Path) -> bool:
        return _is_folder(entry) and (not self._enters(self._relative(entry)) or self._met_odd_name)

    def _enters(self, folder: str) -> bool:
        if folder not in self._entered:
            self._entered[folder] = (not folder or self.may_enter(folder)) and self._look_into(folder)
        return self._entered[folder]

    def _look_into(self, folder: str) -> bool:
        prefix = f"{folder}/" if folder else ""
        try:
            paths = {path.name: str(path) for path in (self.top / folder).iterdir()}
        except OSError as error:
            self.skip(prefix or "./", f"it cannot be read: {str(error.strerror).lower()}")
            return False
        is_environment = "pyvenv.cfg" in paths or "conda-meta" in paths
        reason = "it is a virtual environment" if is_environment else _TOOL_FOLDERS.get(Path(folder).name)
        if folder and reason:
            self.skip(prefix, reason)
            return False
        for name, path in paths.items():
            if _NOT_UTF8.search(path):
                self._met_odd_name = True
                self.skip(prefix + name, "its path is not UTF-8, which only git can list")
        return True


def _is_folder(path: Path) -> bool:
    try:
        return stat.S_ISDIR(path.lstat().st_mode)
    except OSError:
        return False
