"""What a person should know about a prompt before sending it. Warnings never block."""

from collections.abc import Iterator

from ctxmode._decide.targets import locate
from ctxmode._engine.packed import Packed
from ctxmode._history.gone import gone_names
from ctxmode._history.hazards import listed, quoted_rejections, retired_turns, rival_versions, stale_documents
from ctxmode._history.staleness import change_since
from ctxmode._log.database import Log
from ctxmode._log.exports import export_texts
from ctxmode._pack.candidate import Claim
from ctxmode._secrets import Masked
from ctxmode._tag.validity import validity_warnings


def warnings_for(packed: Packed, log: Log) -> Iterator[str]:
    """Each warning once."""
    yield from packed.standing.snapshot.manifest_warnings
    yield from validity_warnings(packed.standing.snapshot)
    yield from dict.fromkeys(_lost_pins(packed))
    for candidate in packed.included:
        for secret in candidate.masked:
            line = candidate.lines[0] + secret.line - 1 if candidate.lines and candidate.verbatim else None
            yield masked_warning(secret, f"{candidate.path}:{line}" if line else candidate.id)
    snapshot, files = packed.standing.snapshot, [c for c in packed.included if c.number is not None]
    yield from stale_documents(
        (str(c.path), [name for name in gone_names(snapshot, c.number or 0) if name in c.text]) for c in files
    )
    yield from rival_versions(snapshot, (str(candidate.path) for candidate in files))
    yield from _quoted_rejections(packed, log)
    yield from _changed_since_sent(packed, log)


def masked_warning(secret: Masked, place: str) -> str:
    """Says where a secret was masked, and how to allow a false alarm."""
    return f"Masked a secret ({secret.kind}) in {place}. If it is none: ctxmode allow {secret.fingerprint}"


def _quoted_rejections(packed: Packed, log: Log) -> Iterator[str]:
    turns = [candidate for candidate in packed.candidates if candidate.id.startswith("turn:")]
    carried = {turn.id: turn.text for turn in turns if turn.included}
    rejected = {turn.id: turn.retirement.by for turn in turns if turn.retirement}
    if carried and (rejected := rejected | retired_turns(packed.standing)):
        yield from quoted_rejections(log, packed.session, rejected, carried)


def _changed_since_sent(packed: Packed, log: Log) -> Iterator[str]:
    """What the model saw last time is compared, since its answer may rest on that."""
    if last := log.value("select max(id) from exports where session = ?", [packed.session]):
        sent = export_texts(log, last)
        changed = [
            c.id
            for c in packed.included
            if c.number is not None
            and sent.get(c.id, c.text) != c.text
            and change_since(packed.standing, c.id, sent[c.id])
        ]
        if changed:
            yield f"Changed since it was sent in export {last}: {listed(changed)}."


def _lost_pins(packed: Packed) -> Iterator[str]:
    standing, ranked = packed.standing, {candidate.id for candidate in packed.candidates}
    for orphan in standing.orphans:
        if orphan.kind == "pin":
            why = standing.snapshot.skipped.get(str(orphan.item), "it is gone")
            yield f"The pin on {orphan.item} is orphaned: {why}. Restore it to clear the pin."
    for ruling in standing.choices.values:
        if ruling.kind == "pin" and ruling.target and not len(ruling.target.items):
            yield f"{ruling.item} is pinned, but it is empty."
    ranked |= {item.rpartition("#")[0] for item in ranked}
    for item, pin in standing.session_choices.items():
        if pin and pin.kind == "pin" and item not in ranked:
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
