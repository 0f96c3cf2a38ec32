"""Harbour, with its figures worked out twice: by hand, and by one call of the table a round."""

SETTINGS = {"players": 4, "rounds": 8}
FIGURES = {
    "own_margin": "Winner's points over the runner-up",
    "own_lead_changes": "Times the lead passed, round to round",
    "own_runaway_rate": "The sole leader at half time won",
    "own_boats": "Winners' points from boats",
    "own_points": "Winners' points",
}
BOAT = 4


def rules(settings, table):
    n = settings.players
    seats = range(1, n + 1)
    coins, goods, boats = (dict.fromkeys(seats, start) for start in (3, 0, 0))

    def score(seat):
        return goods[seat] + boats[seat] + coins[seat] // 3

    leader = half = None
    changes = 0
    for rnd in range(settings.rounds):
        market = sorted(table.roll(4) + 2 for _ in range(n + 1))
        for me in [(rnd + k) % n + 1 for k in range(n)]:
            coins[me] += boats[me]
            options = ["fish", *["buy"] * (coins[me] >= 3), *["boat"] * (coins[me] >= BOAT)]
            act = table.choose(me, options)
            if act == "fish":
                coins[me] += 1 + table.roll(3)
            elif act == "buy":
                coins[me] -= 3
                goods[me] += market.pop()
            else:
                coins[me] -= BOAT
                boats[me] += 1
        table.standings(
            {s: {"goods": goods[s], "boats": boats[s], "coins": coins[s] // 3} for s in seats}
        )
        tops = [s for s in seats if score(s) == max(map(score, seats))]
        if len(tops) == 1:
            changes += leader is not None and tops[0] != leader
            leader = tops[0]
            if rnd + 1 == settings.rounds // 2:
                half = leader
    order = sorted(seats, key=lambda s: (score(s), coins[s]), reverse=True)
    winners = [s for s in seats if (score(s), coins[s]) == (score(order[0]), coins[order[0]])]
    return {
        "winner": winners,
        "own_margin": score(order[0]) - score(order[1]),
        "own_lead_changes": changes,
        "own_runaway_rate": half and half in winners,
        "own_boats": sum(boats[s] for s in winners),
        "own_points": sum(map(score, winners)),
    }
