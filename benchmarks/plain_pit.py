"""Pit among `basic` players in plain Python: the yardstick for the kernel's speed."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from balance.games.pit.design import PitDesign

BULL, BEAR = "Bull", "Bear"

Offer = tuple[int, int, int]  # caller, number, cycle


@dataclass
class Seat:
    hand: Counter[str]
    free_at: int = 0
    heard: list[Offer] = field(default_factory=list)
    open_until: dict[int, int] = field(default_factory=dict)


def mean_round_cycles(design: PitDesign, games: int) -> float:
    rng = Random(0)
    lengths = [cycles for _ in range(games) for cycles in _play_game(design, rng)]
    return sum(lengths) / len(lengths)


def _play_game(design: PitDesign, rng: Random) -> list[int]:
    """The length of each round that was won."""
    players, values = design.players, dict(design.commodities)
    deck = [*values] * 9 + [BULL, BEAR]
    points, dealer, lengths = [0] * players, rng.randrange(players), list[int]()
    while max(points) < design.winning_score:
        rng.shuffle(deck)
        seats = [
            Seat(Counter(deck[(at - dealer - 1) % players :: players])) for at in range(players)
        ]
        result = _play_round(design, seats, rng)
        if result is None:
            break
        winner, cycles = result
        for at, seat in enumerate(seats):
            if at == winner:
                name, count = seat.hand.most_common(1)[0]
                points[at] += values[name] * (2 if count == 9 and BULL in seat.hand else 1)
            else:
                points[at] -= 20 * (seat.hand[BULL] + seat.hand[BEAR])
        lengths.append(cycles)
        dealer += 1
    return lengths


def _play_round(design: PitDesign, seats: list[Seat], rng: Random) -> tuple[int, int] | None:
    for cycle in range(design.max_cycles):
        asked = [at for at, seat in enumerate(seats) if seat.free_at <= cycle]
        actions = [(at, action) for at in asked if (action := _choose(seats[at], cycle, rng))]
        rng.shuffle(actions)
        for at, (number, caller, cards) in actions:
            seat = seats[at]
            if cards:
                _respond(design, seat, seats[caller], number, cards, cycle, rng)
            elif number:
                seat.open_until[number] = cycle + design.offer_lifetime
                seat.free_at = max(seat.free_at, cycle + design.offer_duration)
                for other in seats:
                    if other.free_at <= cycle:
                        other.heard.append((at, number, cycle))
            elif _wins(seat.hand):
                return at, cycle + 1
    return None


def _respond(
    design: PitDesign,
    seat: Seat,
    caller: Seat,
    number: int,
    cards: list[str],
    cycle: int,
    rng: Random,
) -> None:
    given = Counter(cards)
    if caller.open_until.get(number, -1) >= cycle and given <= seat.hand:
        taken = Counter(_match(caller.hand, number, rng))
        if taken:
            seat.hand, caller.hand = seat.hand - given + taken, caller.hand - taken + given
            del caller.open_until[number]
            for each in (seat, caller):
                each.free_at = max(each.free_at, cycle + design.trade_duration)
            return
    seat.free_at = max(seat.free_at, cycle + design.response_duration)


def _choose(seat: Seat, cycle: int, rng: Random) -> tuple[int, int, list[str]] | None:
    """A number, a caller and cards. An offer has no cards, and ringing has no number either."""
    if rng.random() < 1 / 5:
        return None
    if _wins(seat.hand):
        return 0, 0, []
    seat.heard = [offer for offer in seat.heard if cycle - offer[2] <= 2]
    rng.shuffle(seat.heard)
    for offer in seat.heard:
        if cards := _match(seat.hand, offer[1], rng):
            seat.heard.remove(offer)
            return offer[1], offer[0], cards
    sizes = [n for n in seat.hand.values() if n <= 4 and seat.open_until.get(n, -1) < cycle]
    return (rng.choice(sizes), 0, []) if sizes else None


def _match(hand: Counter[str], number: int, rng: Random) -> list[str]:
    odd_cards = [name for name in (BULL, BEAR) if name in hand]
    fitting = [
        [name] * size + odd_cards[: number - size]
        for name, size in hand.items()
        if size == number or (name not in odd_cards and 0 < number - size <= len(odd_cards))
    ]
    return rng.choice(fitting) if fitting else []


def _wins(hand: Counter[str]) -> bool:
    return BEAR not in hand and max(hand.values()) + (BULL in hand) >= 9
