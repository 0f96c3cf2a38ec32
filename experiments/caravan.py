"""Caravan, for 2 to 4. Each round, load goods, sell them, and lend to whoever is behind.

Its flaw is a runaway leader: interest makes the rich richer.
"""

TITLE = "Caravan"

SETTINGS = {
    "players": 2,
    "seconds_per_turn": 30,
    "learner_training": 10_000,
    "rounds": 8,
    "interest": {"default": 60, "min": 0, "max": 60, "step": 20, "price": 1},  # in %
    "haggling": "2d4-2",
}
TARGETS = {"runaway_rate": {"max": "82%"}}
GAMES = 2_000

GOODS = [1, 2, 3, 4, 5, 6] * 4


def rules(settings, table):
    seats = range(1, settings.players + 1)
    deck = table.deck(GOODS)
    scores = {seat: {"goods": 0, "haggling": 0, "interest": 0} for seat in seats}

    for _ in range(settings.rounds):
        totals = {seat: sum(scores[seat].values()) for seat in seats}
        for me in seats:
            # Look at the next card, then draw it with two more, or bury it first.
            if table.choose(me, ["keep", "bury"], next_card=deck.peek(me)) == "bury":
                deck.put_under([deck.burn()])
            hand = deck.draw(me, 3)
            sold = table.choose_several(me, hand, 2)
            scores[me]["goods"] += sum(sold)
            scores[me]["haggling"] += table.roll(settings.haggling)
            scores[me]["interest"] += (totals[me] - min(totals.values())) * settings.interest // 100
            deck.shuffle_in(hand)
        table.standings(scores)

    totals = {seat: sum(scores[seat].values()) for seat in seats}
    winners = [seat for seat in seats if totals[seat] == max(totals.values())]
    return {"winner": winners, "turns": settings.rounds * len(seats)}
