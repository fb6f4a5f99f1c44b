"""The decisions in force for one session, applied to today's files."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ctxmode._arrays import Flags, Ints
from ctxmode._decide.anchors import follow
from ctxmode._decide.layer import SHARED, Layer
from ctxmode._decide.ruling import CHOICES, RETIREMENTS, Ruling
from ctxmode._decide.targets import Target, is_session_item, locate, whole_items
from ctxmode._index.snapshot import Snapshot
from ctxmode._log.events import Event
from ctxmode._tag.tagging import Tagging
from ctxmode._tag.validity import shared_retirements

_ABOUT_ITEMS = (*CHOICES, *RETIREMENTS, "restore", "tag")


class Standing:
    """Built from the project's decisions and one session's own, oldest first.

    `choices` holds pins and demotions, `retirements` supersessions and archivings, and `slices` pins of
    lines that cover only part of an item. `orphans` are decisions whose item is gone.
    """

    def __init__(
        self, snapshot: Snapshot, session: str | None, events: Iterable[Event], as_of: str | None = None
    ) -> None:
        self.snapshot, self.session, self.events = snapshot, session, list(events)
        self.choices = Layer[Ruling](snapshot.corpus.size)
        self.retirements = Layer[Ruling](snapshot.corpus.size)
        self.slices: list[tuple[Ruling, int]] = []
        self.orphans: list[Event] = []
        self.targets: dict[Event, Target] = {}
        self.tag_decisions: list[tuple[Target, dict[str, Any]]] = []
        self.session_choices: dict[str, Ruling | None] = {}
        self.session_retirements: dict[str, Ruling | None] = {}
        self.session_tags: dict[str, dict[str, Any]] = {}
        for ruling in shared_retirements(snapshot, as_of):
            self._retire(ruling, SHARED)
        for event in self.events:
            if event.kind in _ABOUT_ITEMS and event.item:
                (self._apply_to_session_item if is_session_item(event.item) else self._apply)(
                    event, event.item
                )
        self.tagging = Tagging(snapshot, self.tag_decisions)
        allowed = [event.detail["fingerprint"] for event in self.events if event.kind == "allow"]
        self.allowed_secrets = frozenset([*snapshot.manifest.allowed_secrets, *allowed])

    def of_session_item(self, item: str) -> tuple[Ruling | None, Ruling | None, dict[str, Any]]:
        """The choice, retirement and tags of a turn, note or the like. A part inherits from its whole."""
        whole = item.rpartition("#")[0] or item
        return (
            self.session_choices.get(item, self.session_choices.get(whole)),
            self.session_retirements.get(item, self.session_retirements.get(whole)),
            self.session_tags.get(whole, {}) | self.session_tags.get(item, {}),
        )

    def rulings_on(self, item: str, target: Target | None) -> list[Ruling]:
        """The rulings that apply to any part of an item."""
        if target is None:
            tables = self.session_choices, self.session_retirements
            parts = [
                ruling for table in tables for part, ruling in table.items() if part.startswith(f"{item}#")
            ]
            return [ruling for ruling in (*self.of_session_item(item)[:2], *parts) if ruling]
        layers = self.choices, self.retirements
        found = [
            layer.values[at] for layer in layers for at in np.unique(layer.winner[target.items]) if at >= 0
        ]
        return found + [ruling for ruling, number in self.slices if number in target.items]

    def in_force(self, *kinds: str) -> list[Ruling]:
        """The rulings of these kinds that still apply to something."""
        rulings = [
            *(ruling for layer in (self.choices, self.retirements) for ruling, _ in layer.standing()),
            *(ruling for ruling, _ in self.slices),
            *self.session_choices.values(),
            *self.session_retirements.values(),
        ]
        return [ruling for ruling in dict.fromkeys(rulings) if ruling and ruling.kind in kinds]

    def set_aside(self) -> Flags:
        """The items that are demoted, superseded or archived."""
        demoted = np.array([*(ruling.kind == "demote" for ruling in self.choices.values), False])
        flags: Flags = demoted[self.choices.winner] | (self.retirements.winner >= 0)
        return flags

    def _follow(self, event: Event, item: str, anchor: str) -> Target | None:
        snapshot = self.snapshot
        key = ("follow", event.id, event.at, item, anchor)
        return snapshot.remember(key, lambda: follow(snapshot, item, event.detail.get(anchor, {})))

    def _ruling(self, event: Event, item: str, target: Target | None = None) -> Ruling:
        by, detail = event.detail.get("by"), event.detail
        if by and not is_session_item(by) and (replacement := self._follow(event, by, "by_anchor")):
            by = replacement.id
        outline = detail.get("outline", False)
        return Ruling(event.kind, item, event.actor, target, by, detail.get("reason", ""), outline, event)

    def _apply_to_session_item(self, event: Event, item: str) -> None:
        if event.kind == "tag":
            self.session_tags[item] = self.session_tags.get(item, {}) | event.detail
        elif event.kind == "restore":
            tables = [self.session_choices, self.session_retirements]
            for table in tables[:1] if event.detail.get("choice_only") else tables:
                table |= dict.fromkeys([item, *(part for part in table if part.startswith(f"{item}#"))])
        else:
            table = self.session_choices if event.kind in CHOICES else self.session_retirements
            table[item] = self._ruling(event, item)

    def _apply(self, event: Event, item: str) -> None:
        if target := self._follow(event, item, "anchor"):
            self.targets[event] = target
        if event.kind == "restore":
            self._restore(event, target)
        elif target is None:
            self.orphans.append(event)
        elif event.kind == "tag":
            self.tag_decisions.append((target, event.detail))
        elif event.kind in RETIREMENTS:
            self._retire(self._ruling(event, target.id, target), 0)
        else:
            self._choose(self._ruling(event, target.id, target), target)

    def _retire(self, ruling: Ruling, rank: int) -> None:
        assert ruling.target
        items = ruling.target.items
        replacement = locate(self.snapshot, ruling.by) if ruling.by else None
        if replacement and replacement.breadth < ruling.target.breadth:
            items = np.setdiff1d(items, replacement.items)
        self.retirements.set(items, ruling.target.breadth + rank, ruling)

    def _choose(self, ruling: Ruling, target: Target) -> None:
        items = self._without_slices(target) if target.lines else target.items
        if ruling.kind == "pin":
            items = whole_items(self.snapshot.corpus, target)
            self.slices += [(ruling, item) for item in np.setdiff1d(target.items, items).tolist()]
        self.choices.set(items, target.breadth, ruling)

    def _restore(self, event: Event, target: Target | None) -> None:
        mine, shared = event.session == self.session, event.scope == "project"
        self.orphans = [
            orphan
            for orphan in self.orphans
            if orphan.item != event.item or not (shared if orphan.scope == "project" else mine)
        ]
        if target and mine:
            self.choices.clear(self._without_slices(target))
        if target and shared:
            self.retirements.clear(target.items)

    def _without_slices(self, target: Target) -> Ints:
        """Drop the pinned lines inside a target, and return the items that it still speaks for."""

        def inside(ruling: Ruling, item: int) -> bool:
            lines = ruling.target and ruling.target.lines
            within = (
                not (target.lines and lines) or target.lines[0] <= lines[0] <= lines[1] <= target.lines[1]
            )
            return within and item in target.items

        kept = [pair for pair in self.slices if not inside(*pair)]
        dropped, self.slices = len(kept) < len(self.slices), kept
        return whole_items(self.snapshot.corpus, target) if dropped else target.items
