"""What someone who owns one box must do to have another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from balance.base.words import listed
from balance.model.cards import Card, CardSet

Remarks = Mapping[tuple[str | None, str, str], str]  # by sheet, card and heading


@dataclass(frozen=True)
class BoxChanges:
    new_cards: CardSet  # every copy of a card that reads differently, and the extra ones of others
    sentences: tuple[str, ...]
    matchups_differ: bool


def box_changes(before: CardSet, after: CardSet, remarks: Remarks | None = None) -> BoxChanges:
    owned, kept = {card.key: card for card in before}, {card.key: card for card in after}
    extra = {key: card.qty - (owned[key].qty if key in owned else 0) for key, card in kept.items()}
    extra |= {key: -card.qty for key, card in owned.items() if key not in kept}
    names = {key: card.name for key, card in (owned | kept).items()}
    sentences = []
    for verb, sign in ("Take out", -1), ("Add", 1):
        if copies := [f"{n * sign} × {names[key]}" for key, n in extra.items() if n * sign > 0]:
            sentences.append(f"{verb} {listed(copies)}.")
    new_cards = []
    for key, card in kept.items():
        if edits := list(_edits(owned[key], card, kept, remarks or {}) if key in owned else ()):
            sentences.append(f"{card.name}: {'; '.join(edits).removesuffix('.')}.")
        if edits or extra[key] > 0:
            new_cards.append(card if edits else replace(card, qty=extra[key]))
    matchups_differ = any(
        set(card.beats) != set(owned[key].beats if key in owned else ()) & kept.keys()
        for key, card in kept.items()
    )
    return BoxChanges(new_cards, tuple(sentences), matchups_differ)


def _edits(old: Card, new: Card, kept: dict[str, Card], remarks: Remarks) -> Iterator[str]:
    """A card need not be replaced for naming one that has left the box."""
    for verb, was, now in ("beats", old.beats, new.beats), ("loses to", old.loses_to, new.loses_to):
        if gained := [name for name in now if name not in was]:
            yield f"now {verb} {listed(gained)}"
    decided = (*new.beats, *new.loses_to)
    if tied := [n for n in (*old.beats, *old.loses_to) if n in kept and n not in decided]:
        yield f"now ties with {listed(tied)}"
    if old.points != new.points:
        yield f"points {old.points} → {new.points}"
    for first, second in zip(old.stats, new.stats, strict=True):
        if first.value != second.value:
            remark = remarks.get((new.sheet, new.name, first.heading), "")
            yield f"{first.heading} {first.text} → {second.text}{remark and f' ({remark})'}"
