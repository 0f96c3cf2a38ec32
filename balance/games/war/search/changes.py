"""The differences between two designs of War, in a designer's words."""

from collections.abc import Iterator
from itertools import combinations

from balance.games.war.design import WarDesign
from balance.space.knobs import Change, ChangeKind

RULE_NAMES = {
    "war_size": "war size",
    "players": "number of players",
    "pickup": "pickup",
    "short_war": "short-war rule",
    "last_card_tie": "last-card tie rule",
    "deal": "deal",
}


def changes(before: WarDesign, after: WarDesign) -> list[Change]:
    found = [*_card_changes(before, after), *_matchup_changes(before, after)]
    for key, name in RULE_NAMES.items():
        old, new = getattr(before, key), getattr(after, key)
        if old != new:
            found.append(Change(key, f"Change the {name} from {old} to {new}"))
    return found


def card_differences(before: WarDesign, after: WarDesign) -> dict[str, int]:
    """Cards put in, or taken out if negative, for each type that changes."""
    old, new = (dict(zip(each.types, each.counts, strict=True)) for each in (before, after))
    differences = {name: new.get(name, 0) - old.get(name, 0) for name in old | new}
    return {name: cards for name, cards in differences.items() if cards}


def matchup(design: WarDesign, first: int, second: int) -> int:
    """1 if the first type beats the second, -1 if it loses, and 0 for a tie."""
    return ((first, second) in design.beats) - ((second, first) in design.beats)


def matchup_key(design: WarDesign, first: int, second: int) -> str:
    # Quotes keep the key unique even when a name holds " vs " itself.
    names = (design.types[first], design.types[second])
    return "beats." + " vs ".join(repr(name) if "vs" in name.split() else name for name in names)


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
    if before.ranked:
        return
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
