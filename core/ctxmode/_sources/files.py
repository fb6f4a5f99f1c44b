"""Candidates from the project's files: the best by score, and all that a decision or rule names."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from ctxmode._arrays import Ints, highest
from ctxmode._decide.ruling import Ruling
from ctxmode._decide.targets import Target, locate
from ctxmode._pack.candidate import Candidate, Claim
from ctxmode._sources.scene import Scene
from ctxmode._split import language_of, outline
from ctxmode._vocabulary import STRONG_WEIGHT

NEAR_MISSES = 200
_SMALL_ITEM_TOKENS = 100
_MOST_SHOWN_FOR_A_RULING = 20


class FileItems:
    """Makes a candidate only for an item that someone will see."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._corpus, tagging = scene, scene.snapshot.corpus, scene.standing.tagging
        weights = np.array([scene.type_weight(kind) for kind in tagging.choices["type"]])[
            tagging.codes["type"]
        ]
        weights = np.where(tagging.has("authority", "strong"), weights.clip(min=STRONG_WEIGHT), weights)
        self._scores = weights * scene.ranking.relevance * tagging.freshness
        self._made: dict[int, Candidate] = {}
        self._slices: list[Candidate] = []

    @property
    def candidates(self) -> list[Candidate]:
        """All that have been made so far."""
        return [*self._made.values(), *self._slices]

    def gather(self, focus: Target | None) -> None:
        """Make the candidates that the packer may choose."""
        scene, standing = self._scene, self._scene.standing
        decided = (standing.choices.winner >= 0) | (standing.retirements.winner >= 0)
        free = scene.within & ~decided & ~standing.tagging.never
        room = scene.request.budget // _SMALL_ITEM_TOKENS
        self.make(self.best(np.flatnonzero(free & (self._scores > 0)), room + NEAR_MISSES))
        self.make(self.best(np.flatnonzero(free & standing.tagging.has("type", "test")), 20, matching=True))
        self.make(self.best(np.flatnonzero(scene.within & ~free), room, matching=True))
        self.make(np.flatnonzero(standing.tagging.always).tolist())
        for ruling, items in standing.choices.standing():
            self.make(items.tolist() if ruling.kind == "pin" else self.best(items, _MOST_SHOWN_FOR_A_RULING))
        self._slices = [self._slice(ruling, item) for ruling, item in standing.slices]
        if focus:
            self._focus(focus)

    def pad(self, left_out: int) -> list[Candidate]:
        """Further candidates, so that the list always has its near misses."""
        unseen = self._scene.within.copy()
        unseen[list(self._made)] = False
        return self.make(self.best(np.flatnonzero(unseen), max(NEAR_MISSES - left_out, 0)))

    def best(self, items: Ints, most: int, *, matching: bool = False) -> list[int]:
        """The highest scoring of these items; ties keep the order of paths and lines."""
        return highest(self._scores, items[self._scores[items] > 0] if matching else items, most)

    def make(self, items: Iterable[int]) -> list[Candidate]:
        """The candidates for these items of the corpus."""
        items = list(items)
        for item in items:
            if item not in self._made:
                self._made[item] = self._admit(self._describe(item), item)
        return [self._made[item] for item in items]

    def under(self, item: str, most: int) -> list[Candidate]:
        """The best candidates under an id."""
        target = locate(self._scene.snapshot, item)
        return self.make(self.best(target.items, most)) if target else []

    def _describe(self, item: int) -> Candidate:
        scene, piece, path = self._scene, self._corpus.piece(item), self._corpus.path(item)
        tags = scene.standing.tagging.of(item)
        return Candidate(
            id=self._corpus.item_id(item),
            text=piece.text,
            type=tags["type"],
            lifecycle=tags["lifecycle"],
            authority=tags["authority"],
            tag_sources=scene.standing.tagging.sources_of(item),
            path=path,
            lines=(piece.first, piece.last),
            name=piece.name,
            language=language_of(path),
            number=item,
            verbatim=piece.kind not in ("cell", "excerpt"),
            relevance=float(scene.ranking.relevance[item]),
            freshness=float(scene.standing.tagging.freshness[item]),
            matched=partial(scene.ranking.matched, item),
            lift=scene.ranking.lift(item),
            choice=scene.standing.choices.of(item),
            retirement=scene.standing.retirements.of(item),
        )

    def _admit(self, candidate: Candidate, item: int) -> Candidate:
        tagging = self._scene.standing.tagging
        self._scene.admit(candidate)
        candidate.shorten = partial(_outline, str(candidate.path), candidate.text)
        if tagging.always[item]:
            candidate.stake(Claim.RULE, "an always-on rule")
        if candidate.choice and candidate.choice.outline:
            if short := candidate.shorten(0):
                candidate.text, candidate.mark, candidate.verbatim = *short, False
            elif candidate.choice.target and len(candidate.choice.target.items) > 1:
                candidate.keep_out("outline", "pinned as an outline, and this part has no signature")
        return candidate

    def _slice(self, pin: Ruling, item: int) -> Candidate:
        part = self._describe(item)
        part.choice, part.partial = pin, True
        assert part.lines and pin.target and pin.target.lines
        first, last = max(part.lines[0], pin.target.lines[0]), min(part.lines[1], pin.target.lines[1])
        lines = part.text.split("\n")
        if (
            len(lines) == part.lines[1] - part.lines[0] + 1
        ):  # else it is a cleaned cell or excerpt: keep it whole
            part.text = "\n".join(lines[first - part.lines[0] : last - part.lines[0] + 1])
            part.lines = first, last
        part.id = f"{part.path}:{first}-{last}"
        return self._admit(part, item)

    def _focus(self, focus: Target) -> None:
        if focus.lines is None:
            for candidate in self.make(self.best(focus.items, NEAR_MISSES)):
                candidate.stake(Claim.FOCUS if len(focus.items) == 1 else Claim.ATTACHED, "the focus")
            return
        for candidate in self.make(focus.items.tolist()):
            candidate.stake(Claim.FOCUS, "the focus")
            whole = (
                locate(self._scene.snapshot, f"{candidate.path}::{candidate.name}")
                if candidate.name
                else None
            )
            for part in self.make(whole.items.tolist()) if whole else ():
                if part.name == candidate.name:
                    part.stake(Claim.ATTACHED, "the rest of the focus")


def _outline(path: str, text: str, room: int) -> tuple[str, str] | None:
    signatures = outline(path, text)
    return (signatures, "outline") if signatures else None
