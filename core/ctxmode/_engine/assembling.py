"""One assembly, from a request to a prompt: recall, score, pack, render. It records nothing."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from ctxmode._conversation.references import points_at_an_item
from ctxmode._decide.standing import Standing
from ctxmode._decide.targets import Target, locate
from ctxmode._engine.packed import Packed
from ctxmode._engine.replacements import claim_replacements
from ctxmode._engine.warnings import warnings_for
from ctxmode._log.database import Log
from ctxmode._pack.candidate import Candidate, Claim
from ctxmode._pack.packer import Costs, Packer
from ctxmode._pack.reasons import record_outcomes
from ctxmode._rank.intent import read_intent
from ctxmode._rank.query import build_query
from ctxmode._rank.relevance import Ranking
from ctxmode._render.prompt import block_alone, render
from ctxmode._request import Request
from ctxmode._sources.carried import protected_items, spent_items
from ctxmode._sources.conversation import conversation_context, known_to
from ctxmode._sources.conversation_settling import settle_history
from ctxmode._sources.files import FileItems
from ctxmode._sources.hits import hit_candidates
from ctxmode._sources.notes import error_lines, notes_of
from ctxmode._sources.registry import SOURCES
from ctxmode._sources.scene import Scene
from ctxmode._tokens import counter

_LOG_WEIGHT = 0.7
_FOCUS_WEIGHT = 1.5
_COMPACTED = "; a compaction had dropped it from the original chat"
_LIGHT_CLAIMS = (Claim.PIN, Claim.RULE, Claim.LAST_EXCHANGE)


def assemble(request: Request, session: str, standing: Standing, log: Log) -> Packed:
    """The ranked candidates and the prompt."""
    meant = request.focus or (
        request.selected if request.selected and points_at_an_item(request.task) else None
    )
    focus = locate(standing.snapshot, meant) if meant else None
    scene = _set_scene(request, session, standing, log, focus)
    files = FileItems(scene)
    files.gather(focus)
    others = [candidate for source in SOURCES for candidate in source(scene)]
    others += hit_candidates(scene, files)
    _apply_earlier_exports(scene, files, others)
    costs = Costs(
        partial(_block_tokens, scene),
        lambda chosen: sum(map(scene.count, render(request, chosen).counted)),
    )

    def pack(candidates: Sequence[Candidate]) -> Packer:
        packer = Packer(
            candidates, request.budget, 1 if request.mode == "full" else scene.intent.share, costs
        )
        packer.pack()
        return packer

    def ready(candidates: Iterable[Candidate]) -> list[Candidate]:
        return _measure_and_gate(scene, list(candidates), costs)

    if request.mode not in ("off", "light"):
        claim_replacements(ready(files.candidates + others), files, pack)
    open_candidates = [candidate for candidate in ready(files.candidates + others) if not candidate.outcome]
    packer = pack(open_candidates)
    settle_history(packer, open_candidates, request.budget, costs)
    left_out = len(files.candidates) - sum(candidate.number is not None for candidate in packer.chosen)
    padding = [candidate for candidate in ready(files.pad(left_out)) if not candidate.outcome]
    record_outcomes(open_candidates + padding, packer, request.budget)
    for candidate in others:
        candidate.reason += _COMPACTED * candidate.compacted
    candidates = sorted(files.candidates + others, key=_rank)
    prompt = render(request, list(packer.chosen.values())).prompt
    packed = Packed(
        request, session, standing, scene.intent, candidates, prompt, packer.used, costs.prompt([])
    )
    packed.warnings = list(warnings_for(packed, log))
    return packed


def _block_tokens(scene: Scene, candidate: Candidate) -> int:
    """A file's item is counted once while the files stay the same, since the UI packs after every key."""

    def count() -> int:
        return scene.count(block_alone(scene.request, candidate))

    if candidate.number is None:
        return count()
    tags = (candidate.type, candidate.lifecycle, candidate.stated_authority)
    look = (candidate.mark, candidate.lines, scene.request.format, scene.request.encoding)
    key = ("tokens", candidate.number, hash(candidate.text), tags, look)
    return scene.snapshot.remember(key, count)


def _set_scene(request: Request, session: str, standing: Standing, log: Log, focus: Target | None) -> Scene:
    snapshot, corpus = standing.snapshot, standing.snapshot.corpus
    within = np.full(corpus.size, not request.only)
    for item in request.only:
        if target := locate(snapshot, item):
            within[target.items] = True
    logs = "\n".join([*_live_logs(request, session, standing, log), request.log])
    context = [(error_lines(logs), _LOG_WEIGHT), *conversation_context(request, session, standing, log)]
    if focus and len(focus.items) == 1:
        context.append((corpus.piece(focus.items[0]).name, _FOCUS_WEIGHT))
    query = build_query(request.task, snapshot.manifest, context)
    eligible = within & ~standing.tagging.never
    ranking = Ranking(standing, query, f"{request.task}\n{logs}", eligible)
    intent = read_intent(request.task, known_to(request, session, standing, log))
    return Scene(
        request, session, log, snapshot, standing, intent, ranking, within, counter(request.encoding)
    )


def _live_logs(request: Request, session: str, standing: Standing, log: Log) -> Iterable[str]:
    """The pasted logs that still speak to this task, so that their frames lift the code they name."""
    for note in notes_of(standing):
        item = str(note.item)
        choice, retirement, _ = standing.of_session_item(item)
        if note.detail["type"] != "log" or retirement or (choice and choice.kind == "demote"):
            continue
        if choice or note.detail["always"] or not spent_items(log, session, request.task, [item]):
            yield note.detail["text"]


def _apply_earlier_exports(scene: Scene, files: FileItems, others: list[Candidate]) -> None:
    if not scene.intent.stands_alone and (protected := protected_items(scene.log, scene.session)):
        for item in sorted(protected):
            files.under(item, 1)
        for candidate in files.candidates + others:
            inside = candidate.number is None or scene.within[candidate.number]
            if candidate.id in protected and inside and not (candidate.role or candidate.head):
                candidate.stake(Claim.PROTECTED, "it first went out within the last two turns")
    ephemeral = {
        candidate: candidate.id if candidate.number is not None else candidate.id.partition("#")[0]
        for candidate in files.candidates + others
        if candidate.lifecycle == "ephemeral" and candidate.claim > Claim.FOCUS
    }
    spent = spent_items(
        scene.log, scene.session, scene.request.task, list(set(ephemeral.values()) - {"pasted"})
    )
    for candidate, item in ephemeral.items():
        if item in spent:
            candidate.keep_out("spent", "ephemeral: an export carried it, and the task has changed")


def _measure_and_gate(scene: Scene, candidates: list[Candidate], costs: Costs) -> list[Candidate]:
    """Count each block, and bar what the mode, the manifest or the task itself rules out."""
    mode, never = scene.request.mode, scene.standing.tagging.never
    for candidate in candidates:
        candidate.tokens = candidate.tokens or costs.block(candidate)
        required = candidate.claim <= Claim.RULE
        if mode == "off" or (mode == "light" and candidate.claim not in _LIGHT_CLAIMS):
            candidate.keep_out("mode", f"mode {mode} does not carry it")
        elif candidate.number is not None and never[candidate.number] and candidate.claim > Claim.ATTACHED:
            candidate.keep_out("never", "never chosen automatically; pin it to include it")
        elif mode == "full" and candidate.head and not (required or candidate.reworded):
            candidate.keep_out("mode", "mode full carries the turns, not their summary")
        elif not required and candidate.text == scene.request.task:
            candidate.keep_out("duplicate", "its text is the task")
        elif mode == "auto" and scene.intent.stands_alone and candidate.claim > Claim.ATTACHED:
            candidate.keep_out("mode", f"the task stands alone: {scene.intent.why}")
    barred = {
        candidate.bundle: candidate.id for candidate in candidates if candidate.bundle and candidate.outcome
    }
    for candidate in candidates:
        if candidate.bundle in barred:
            candidate.keep_out("bundle", f"it goes only with {barred[candidate.bundle]}, which is left out")
    return candidates


def _rank(candidate: Candidate) -> tuple[bool, float, bool, str, int]:
    line = candidate.lines[0] if candidate.lines else -candidate.order
    return candidate.demoted, -candidate.score, not candidate.included, candidate.path or "", line
