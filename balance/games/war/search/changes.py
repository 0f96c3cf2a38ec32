"""The differences between two designs of War, in a designer's words."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from balance.base.words import counted
from balance.games.war.design import BY_RANK, Upset, WarDesign
from balance.space.knobs import Change, ChangeKind

RULE_NAMES = {
    "war_size": "war size",
    "players": "number of players",
    "pickup": "pickup",
    "short_war": "short-war rule",
    "last_card_tie": "last-card tie rule",
    "deal": "deal",
    "hand_sizes": "hand sizes",
}


def changes(before: WarDesign, after: WarDesign) -> list[Change]:
    found = [*_card_changes(before, after), *_joker_changes(before, after)]
    found += (_upset_changes if before.ranked else _matchup_changes)(before, after)
    for key, name in RULE_NAMES.items():
        old, new = (_in_words(getattr(each, key)) for each in (before, after))
        if old != new:
            found.append(Change(key, f"Change the {name} from {old} to {new}"))
    return found


def card_differences(before: WarDesign, after: WarDesign) -> dict[str, int]:
    """Cards put in, or taken out if negative, for each type that changes, jokers aside."""
    old, new = before.counts_but_jokers, after.counts_but_jokers
    differences = {name: new.get(name, 0) - old.get(name, 0) for name in old | new}
    return {name: cards for name, cards in differences.items() if cards}


def matchup(design: WarDesign, first: int, second: int) -> int:
    """1 if the first type beats the second, -1 if it loses, and 0 for a tie."""
    return ((first, second) in design.beats) - ((second, first) in design.beats)


def matchup_key(design: WarDesign, first: int, second: int) -> str:
    # Quotes keep the key unique even when a name holds " vs " itself.
    names = (design.types[first], design.types[second])
    return "beats." + " vs ".join(repr(name) if "vs" in name.split() else name for name in names)


def upset_key(upset: Upset) -> str:
    return "upsets." + " over ".join(repr(name) if " " in name else name for name in upset)


def hands_in_words(sizes: Sequence[int]) -> str:
    return " + ".join(map(str, sizes)) or "even"


def _in_words(rule: object) -> str:
    if isinstance(rule, tuple):
        return hands_in_words(rule)
    return "the tied rank" if rule == BY_RANK else str(rule)


def _joker_changes(before: WarDesign, after: WarDesign) -> Iterator[Change]:
    jokers, left = counted(abs(after.jokers - before.jokers), "joker"), after.jokers
    if left > before.jokers:
        yield Change("jokers", f"Put in {jokers}", ChangeKind.PUT_IN, f"makes {left}")
    elif left < before.jokers:
        yield Change(
            "jokers", f"Take out {jokers}", ChangeKind.TAKE_OUT, f"leaves {left or 'none'}"
        )


def _upset_changes(before: WarDesign, after: WarDesign) -> Iterator[Change]:
    """An upset that goes with one of its ranks is no change of its own."""
    old, new = before.upsets, after.upsets
    for upset in dict.fromkeys([*old, *new]):
        if (upset in old) != (upset in new) and set(upset) <= set(after.types):
            verb = " now beats " if upset in new else " no longer beats "
            yield Change(upset_key(upset), verb.join(upset), ChangeKind.MATCHUP)


def _card_changes(before: WarDesign, after: WarDesign) -> Iterator[Change]:
    differences = card_differences(before, after)
    counts = dict(zip(after.types, after.counts, strict=True))
    for name in sorted(differences, key=lambda name: differences[name] > 0):
        cards = differences[name]
        what = f"of rank {name}" if before.ranked else name
        key, count = f"counts.{name}", counts.get(name, 0)
        if cards > 0:
            yield Change(key, f"Put in {cards} {what}", ChangeKind.PUT_IN, f"makes {count}")
        else:
            left = f"leaves {count or 'none'}"
            yield Change(key, f"Take out {-cards} {what}", ChangeKind.TAKE_OUT, left)


def _matchup_changes(before: WarDesign, after: WarDesign) -> Iterator[Change]:
    for pair in combinations(range(len(before.types)), 2):
        old, new = matchup(before, *pair), matchup(after, *pair)
        if old == new:
            continue
        winner, loser = (before.types[kind] for kind in (pair if (new or old) > 0 else pair[::-1]))
        if not new:
            text = f"{winner} no longer beats {loser}: they tie"
        elif not old:
            text = f"{winner} now beats {loser} instead of tying"
        else:
            text = f"{winner} now beats {loser} instead of losing to it"
        yield Change(matchup_key(before, *pair), text, ChangeKind.MATCHUP)
