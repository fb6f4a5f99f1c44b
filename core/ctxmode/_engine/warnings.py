"""What a person should know about a prompt before sending it. Warnings never block."""

from collections.abc import Iterator

from ctxmode._decide.targets import locate
from ctxmode._engine.packed import Packed
from ctxmode._log.database import Log
from ctxmode._pack.candidate import Claim
from ctxmode._secrets import Masked


def warnings_for(packed: Packed, log: Log) -> Iterator[str]:
    """Each warning once."""
    yield from packed.standing.snapshot.manifest_warnings
    yield from dict.fromkeys(_lost_pins(packed))
    for candidate in packed.included:
        for secret in candidate.masked:
            line = candidate.lines[0] + secret.line - 1 if candidate.lines and candidate.verbatim else None
            yield masked_warning(secret, f"{candidate.path}:{line}" if line else candidate.id)


def masked_warning(secret: Masked, place: str) -> str:
    """Says where a secret was masked, and how to allow a false alarm."""
    return f"Masked a secret ({secret.kind}) in {place}. If it is none: ctxmode allow {secret.fingerprint}"


def _lost_pins(packed: Packed) -> Iterator[str]:
    standing, listed = packed.standing, {candidate.id for candidate in packed.candidates}
    for orphan in standing.orphans:
        if orphan.kind == "pin":
            why = standing.snapshot.skipped.get(str(orphan.item), "it is gone")
            yield f"The pin on {orphan.item} is orphaned: {why}. Restore it to clear the pin."
    for ruling in standing.choices.values:
        if ruling.kind == "pin" and ruling.target and not len(ruling.target.items):
            yield f"{ruling.item} is pinned, but it is empty."
    listed |= {item.rpartition("#")[0] for item in listed}
    for item, pin in standing.session_choices.items():
        if pin and pin.kind == "pin" and item not in listed:
            yield f"The pin on {item} is orphaned: it is not here now. Restore it to clear the pin."
    for candidate in packed.candidates:
        if candidate.included or candidate.outcome in ("duplicate", "outline"):
            continue
        if candidate.choice and candidate.pinned:
            yield f"{candidate.choice.item} is pinned but left out: {candidate.reason}."
        elif candidate.claim is Claim.FOCUS and candidate.outcome != "mode":
            yield f"The focus, {candidate.id}, is left out: {candidate.reason}."
    for item in filter(None, (*packed.request.only, packed.request.focus)):
        if not locate(standing.snapshot, item):
            yield f"This session is set to {item}, which is gone."
