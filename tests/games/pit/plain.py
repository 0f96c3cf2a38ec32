"""Pit's rules and players, written plainly and apart from the kernel.

`Referee` is told each action and works out what must follow. `permitted` lists all that a player's
description allows it to do.
"""

from collections import Counter

BULL, BEAR = "Bull", "Bear"
NUMBERS = range(1, 5)


def wins(hand):
    return not hand[BEAR] and max(commodities(hand).values()) + hand[BULL] >= 9


def commodities(cards):
    return {name: count for name, count in cards.items() if name not in (BULL, BEAR) and count}


def is_legal_gift(cards, number, hand):
    return cards.total() == number in NUMBERS and len(commodities(cards)) <= 1 and cards <= hand


class Referee:
    """One round."""

    def __init__(self, design, hands):
        self.design, self.hands, self.seats = design, hands, range(design.players)
        self.cycle, self.trades, self.winner = 0, 0, None
        self.free_at, self.traded_at = [0] * len(hands), [0] * len(hands)
        self.offers = {}  # when each (caller, number) was made
        self.unanswered = [[] for _ in hands]  # (caller, number, cycle)

    def free(self):
        return {seat for seat in self.seats if self.free_at[seat] <= self.cycle}

    def is_open(self, caller, number):
        made = self.offers.get((caller, number))
        return made is not None and self.cycle <= made + self.design.offer_lifetime

    def wait(self, seat, duration):
        self.free_at[seat] = max(self.free_at[seat], self.cycle + duration)

    def offer(self, seat, number):
        """This, like `respond` and `ring`, returns who hears of it."""
        self.offers[seat, number] = self.cycle
        self.wait(seat, self.design.offer_duration)
        for other in self.free():
            self.unanswered[other].append((seat, number, self.cycle))
        return self.free() | {seat}

    def reaches_caller(self, seat, caller, given):
        return self.is_open(caller, given.total()) and given <= self.hands[seat]

    def respond(self, seat, caller, given, taken):
        if not taken:
            self.wait(seat, self.design.response_duration)
            return {seat}
        assert self.reaches_caller(seat, caller, given)
        assert is_legal_gift(taken, given.total(), self.hands[caller])
        hearers = self.free() | {seat, caller}
        del self.offers[caller, given.total()]
        self.trades += 1
        for each, out, back in ((seat, given, taken), (caller, taken, given)):
            self.hands[each] = self.hands[each] - out + back
            self.traded_at[each] = self.cycle
            self.wait(each, self.design.trade_duration)
        return hearers

    def ring(self, seat):
        if not wins(self.hands[seat]):
            return {seat}
        self.winner = seat
        return set(self.seats)

    def points(self):
        points = [-self.design.penalty * (hand[BULL] + hand[BEAR]) for hand in self.hands]
        hand = self.hands[self.winner]
        name, count = hand.most_common(1)[0]
        points[self.winner] = dict(self.design.values)[name] * (1 + (count == 9 and hand[BULL]))
        return points

    def seconds(self):
        return self.design.seconds_per_round + self.cycle * self.design.seconds_per_cycle


def matches(referee, seat, number):
    """The cards that a basic player or a collector may give for that number."""
    if referee.design.lineup[seat] == "basic":
        return _basic_matches(referee.hands[seat], number)
    cuts = referee.cycle - referee.traded_at[seat] >= 10
    return _collector_matches(referee.hands[seat], number, referee.design, cuts)


def fresh(referee, seat):
    return [offer for offer in referee.unanswered[seat] if referee.cycle - offer[2] <= 2]


def permitted(referee, seat):
    """Besides passing: ("ring",), ("offer", number) and ("respond", caller, cards)."""
    hand, style = referee.hands[seat], referee.design.lineup[seat]
    if wins(hand):
        return [("ring",)]
    responses = [
        ("respond", caller, cards)
        for caller, number, _ in fresh(referee, seat)
        for cards in matches(referee, seat, number)
    ]
    if responses and style != "caller":
        return responses
    if style == "basic":
        numbers = [n for n in hand.values() if n <= 4 and not referee.is_open(seat, n)]
    else:
        matchable = [n for n in NUMBERS if matches(referee, seat, n)]
        numbers = [n for n in matchable if not referee.is_open(seat, n)] or matchable
    return responses + [("offer", number) for number in numbers]


def _basic_matches(hand, number):
    found = [Counter({name: size}) for name, size in hand.items() if size == number]
    for name, size in commodities(hand).items():
        if size == number - 1 and (hand[BULL] or hand[BEAR]):
            found.append(Counter({name: size, BULL if hand[BULL] else BEAR: 1}))
        if size == number - 2 and hand[BULL] and hand[BEAR]:
            found.append(Counter({name: size, BULL: 1, BEAR: 1}))
    return found


def _collector_matches(hand, number, design, cuts):
    spare, values = commodities(hand), dict(design.values)
    kept = spare.pop(max(spare, key=lambda name: (spare[name], values[name])))
    loose = Counter({BEAR: hand[BEAR], BULL: hand[BULL] and kept < 8})
    for odd_cards in map(Counter, ([BEAR], [BEAR, BULL], [], [BULL])):
        size = number - odd_cards.total()
        if size < 0 or not odd_cards <= loose:
            continue
        if size == 0:
            return [odd_cards]
        enough = [count for count in spare.values() if count == size or (cuts and count > size)]
        if enough:
            names = [name for name, count in spare.items() if count == min(enough)]
            return [odd_cards + Counter({name: size}) for name in names]
    return []
