"""6 nimmt! (Wolfgang Kramer): one hand, for four. Whoever lays a row's sixth card takes the row.

A card is offered with its step up from its row, and that row's length. A card below every row
takes the cheapest one.
"""

TITLE = "6 nimmt!"
SETTINGS = {"players": 4}
STRATEGIES = ["safest"]


def heads(card):
    return 7 if card == 55 else 5 if card % 11 == 0 else {0: 3, 5: 2}.get(card % 10, 1)


def rules(settings, table):
    seats, deck = range(1, settings.players + 1), table.deck(range(1, 105))
    hands, taken = {seat: sorted(deck.draw(seat, 10)) for seat in seats}, dict.fromkeys(seats, 0)
    rows = [[card] for card in deck.turn_up(4)]

    def row_for(card):
        return max((row for row in rows if row[-1] < card), key=lambda row: row[-1], default=[])

    def offer(card):
        row = row_for(card)
        return card, card - row[-1] if row else 0, len(row)

    for left in range(10, 0, -1):
        view = {"left": left, "cheapest": min(sum(map(heads, row)) for row in rows)}
        laid = {s: table.choose_secretly(s, map(offer, hands[s]), **view)[0] for s in seats}
        for seat in sorted(seats, key=laid.get):
            hands[seat].remove(card := table.show(laid[seat]))
            row = row_for(card) or min(rows, key=lambda row: sum(map(heads, row)))
            if len(row) == 5 or row[-1] > card:
                taken[seat] += sum(map(heads, row))
                row.clear()
            row.append(card)
    table.standings({seat: -taken[seat] for seat in seats})
    return {"winner": [seat for seat in seats if taken[seat] == min(taken.values())]}


def safest(options, view, rng):
    """The smallest step onto a row with room, and else the highest card."""
    safe = [each for each in options if 0 < each[2] < 5]
    return min(safe, key=lambda each: each[1] * each[2] ** 2) if safe else max(options)
