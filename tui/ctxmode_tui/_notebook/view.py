"""An assembly as the plain data that the browser draws."""

from typing import Any

from ctxmode._api.display import meter_parts, state_of
from ctxmode._engine.packed import Packed
from ctxmode._pack.candidate import Candidate
from ctxmode._vocabulary import AUTHORITIES, AXES, FORMATS, LIFECYCLES, MODES

_PREVIEW_CHARACTERS = 200_000


def screen_of(packed: Packed, task: str) -> dict[str, Any]:
    """Everything but the texts, which are sent only when they are looked at."""
    request, snapshot = packed.request, packed.standing.snapshot
    return {
        "title": f"{snapshot.root.name} · {packed.session}",
        "task": task,
        "tokens": packed.tokens,
        "budget": request.budget,
        "mode": request.mode,
        "format": request.format,
        "modeReason": packed.mode_reason,
        "countNote": packed.count_note,
        "meter": meter_parts(packed),
        "overflow": packed.overflow() if packed.shortfall else "",
        "warnings": list(packed.warnings),
        "choices": {
            "mode": MODES,
            "format": FORMATS,
            "type": list(snapshot.manifest.type_weights),
            "lifecycle": LIFECYCLES,
            "authority": AUTHORITIES,
        },
        "rows": [_row(candidate) for candidate in sorted(packed.candidates, key=lambda c: not c.included)],
    }


def detail_of(candidate: Candidate) -> dict[str, Any]:
    """What the pane shows beyond the item's row."""
    return {
        "text": previewed(candidate.text),
        "matched": candidate.matched(),
        "sources": {axis: candidate.tag_sources.get(axis, "") for axis in AXES},
    }


def previewed(text: str) -> str:
    """As much of a text as a browser lays out without stalling."""
    rest = len(text) - _PREVIEW_CHARACTERS
    return text if rest <= 0 else f"{text[:_PREVIEW_CHARACTERS]}\n[{rest:,} more characters, not previewed]"


def _row(candidate: Candidate) -> dict[str, Any]:
    ruling = candidate.retirement or candidate.choice
    return candidate.to_dict() | {
        "state": state_of(candidate),
        "pinned": candidate.pinned,
        "demoted": candidate.demoted,
        "mark": candidate.mark,
        "decidedAs": ruling.item if ruling else None,
    }
