"""One game of War, in a designer's words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.base.errors import InputError, unknown
from balance.base.words import counted, listed, plural
from balance.games.war.design import MOST_CARDS, MOST_PLAYERS, STANDARD_RANKS, WarDesign, restacked
from balance.games.war.samples import cards_held
from balance.games.war.trace import Turn, WarTrace, trace_game
from balance.model.replay import NamedHands, Story
from balance.stats.streams import Stream


def war_story(design: WarDesign, stream: Stream, index: int, named: NamedHands | None) -> Story:
    design, hands = (design, None) if named is None else _read_hands(design, named)
    trace = trace_game(design, stream, index, hands)
    dealt = [[design.types[card] for card in hand] for hand in trace.hands]
    log = _log(design, trace)
    result = _result(trace)
    return Story(
        design,
        facts={
            "outcome": trace.outcome,
            "winner": None if trace.winner is None else trace.winner + 1,
            "turns": len(trace.turns),
            "battles": trace.turns[-1].battle,
            "wars": trace.wars,
            "period": trace.period,
            "hands": dealt,
        },
        opening=[
            f"Seat {seat} is dealt {counted(len(hand), 'card')}, top first: {', '.join(hand)}"
            for seat, hand in enumerate(dealt, 1)
        ],
        step="turn",
        log=log,
        ending=[result, *_highlights(trace, log["cards_taken"])],
        views=[cards_held(result, {f"Seat {s + 1}": trace.held_by(s) for s in range(len(dealt))})],
    )


def _log(design: WarDesign, trace: WarTrace) -> dict[str, list[Any]]:
    turns, seats = trace.turns, range(design.players)
    taken = list(_cards_taken(trace))
    texts, still_in = [], set(seats)
    for turn, cards in zip(turns, taken, strict=True):
        out = [] if turn.at_war else sorted(seat for seat in still_in if not turn.held[seat])
        still_in -= set(out)
        texts.append(_told(design, turn, cards, out))
    names: dict[int | None, str] = dict(enumerate(design.types))
    return {
        "turn": list(range(1, len(turns) + 1)),
        "battle": [turn.battle for turn in turns],
        **{f"card.{seat + 1}": [names.get(turn.shown[seat]) for turn in turns] for seat in seats},
        "tie": [turn.tied for turn in turns],
        "taker": [None if turn.taker is None else turn.taker + 1 for turn in turns],
        "cards_taken": taken,
        **{f"held.{seat + 1}": [turn.held[seat] for turn in turns] for seat in seats},
        "text": texts,
    }


def _cards_taken(trace: WarTrace) -> Iterator[int]:
    before = tuple(map(len, trace.hands))
    for turn in trace.turns:
        seat = turn.taker
        # The taker laid cards on this turn too, and has them back.
        yield 0 if seat is None else turn.held[seat] - before[seat] + turn.face_down[seat] + 1
        before = turn.held


def _told(design: WarDesign, turn: Turn, taken: int, out: Sequence[int]) -> str:
    cards = " v ".join("–" if card is None else design.types[card] for card in turn.shown)
    laid = [str(n) for n, card in zip(turn.face_down, turn.shown, strict=True) if card is not None]
    if set(laid) != {"0"}:
        down = f"{laid[0]} each" if len(set(laid)) == 1 else listed(laid)
        cards = f"{down} face down, then {cards}"
    events = ["a tie"] if turn.tied else []
    if design.ranked and not turn.tied and turn.taker is not None:
        highest = max(card for card in turn.shown if card is not None)
        events += ["an upset"] if turn.shown[turn.taker] != highest else []
    if turn.taker is not None:
        events.append(f"seat {turn.taker + 1} takes {taken:,}")
    if out:
        events.append(f"{_seats(out)} {'is' if len(out) == 1 else 'are'} out")
    return f"{cards}: {'; '.join(events)}. Cards held: {', '.join(map(str, turn.held))}"


def _seats(seats: Sequence[int]) -> str:
    return f"{plural('seat', len(seats))} {listed([str(seat + 1) for seat in seats])}"


def _result(trace: WarTrace) -> str:
    battles = trace.turns[-1].battle
    length = f"{counted(len(trace.turns), 'turn')} ({counted(battles, 'battle')})"
    if trace.winner is not None:
        return f"Seat {trace.winner + 1} wins after {length}."
    if trace.period is not None:
        start = battles - trace.period
        since = f"after battle {start:,}" if start else "at the deal"
        return (
            f"The game never ends. After {length} the hands are as they were {since}, "
            f"and they come back every {counted(trace.period, 'battle')}."
        )
    return {
        "draw": f"A draw after {length}: the last players go out together.",
        "stalemate": f"A stalemate after {length}: a last card ties, so there is no result.",
        "capped": f"Unfinished: the game is still going after {length}, which is max_turns.",
    }[trace.outcome]


def _highlights(trace: WarTrace, taken: Sequence[int]) -> Iterator[str]:
    yield f"It has {counted(trace.wars, 'war')} and {counted(trace.lead_changes, 'lead change')}."
    if (most := max(taken)) > len(trace.hands):
        yield f"The largest pot is {most:,} cards, on turn {taken.index(most) + 1:,}."
    if trace.winner is not None:
        lows = [(t.held[trace.winner], at) for at, t in enumerate(trace.turns, 1) if not t.at_war]
        fewest, turn = min(lows)
        if fewest < len(trace.hands[trace.winner]):
            yield f"The winner is down to {counted(fewest, 'card')} on turn {turn:,}."


def _read_hands(design: WarDesign, named: NamedHands) -> tuple[WarDesign, list[list[int]]]:
    """The design with these cards as its deck, and the hands as its types' numbers."""
    if not 2 <= len(named) <= MOST_PLAYERS:
        raise InputError(f"give one for each of 2 to {MOST_PLAYERS} seats, not {len(named)}")
    if (cards := sum(map(len, named))) > MOST_CARDS:
        raise InputError(f"a deck has at most {MOST_CARDS:,} cards, not {cards:,}")
    ranks = list(design.counts_but_jokers)
    if design.ranked and ranks == [rank for rank in STANDARD_RANKS if rank in ranks]:
        design = restacked(design, dict.fromkeys(STANDARD_RANKS, 0), design.jokers, design.upsets)
    hands = [_hand(design, names, f"seat {seat}") for seat, names in enumerate(named, 1)]
    copies = Counter(card for hand in hands for card in hand)
    counts = tuple(copies[card] for card in range(len(design.types)))
    return replace(design, counts=counts, players=len(hands), dealt=(), hand_sizes=()), hands


def _hand(design: WarDesign, names: Sequence[str], seat: str) -> list[int]:
    if not names:
        raise InputError("a hand needs at least one card", seat)
    return [_card(design, name, seat) for name in names]


def _card(design: WarDesign, name: str, seat: str) -> int:
    if name in design.types:
        return design.types.index(name)
    alike = [at for at, each in enumerate(design.types) if each.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown("rank" if design.ranked else "type", name, design.types, seat)
    return alike[0]
