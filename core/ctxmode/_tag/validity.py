"""What the project's own files say is no longer, or not yet, in force."""

from collections.abc import Iterator

from ctxmode._decide.ruling import MANIFEST, Ruling
from ctxmode._decide.targets import locate, match
from ctxmode._index.snapshot import Snapshot


def shared_retirements(snapshot: Snapshot, as_of: str | None) -> Iterator[Ruling]:
    """The supersessions and archivings that hold for everyone on a day (ISO; None is today)."""
    manifest = snapshot.manifest
    if manifest.archived:
        yield Ruling("archive", ", ".join(manifest.archived), MANIFEST, match(snapshot, manifest.archived))
    for entry in manifest.superseded:
        target = locate(snapshot, entry.item.lstrip("/")) or match(snapshot, [entry.item])
        yield Ruling(
            "supersede", target.id, MANIFEST, target, (entry.by or "").lstrip("/") or None, entry.reason
        )
