"""Earn a coin a turn, and buy or save. Saving for the Wonder always wins."""

SHEETS = {"cards": {"file": "saved_for.csv", "tune": {"points": {"min": 1, "max": 100}}}}
SETTINGS = {"lineup": "saver"}
STRATEGIES = ["saver"]
TARGETS = {"ban_cost.*": {"max": "15%"}}
GAMES = 2000


def rules(settings, table):
    coins, score = {1: 0, 2: 0}, {1: 0, 2: 0}
    for turn in range(15):
        for me in 1, 2:
            coins[me] += 1
            market = [c for c in settings.cards.values() if c.cost <= coins[me]]
            card = table.choose(me, [*market, 0], coins=coins[me], turn=turn)  # 0 = save
            if card:
                coins[me] -= card.cost
                score[me] += card.points
    a, b = (score[s] + table.roll(20) for s in (1, 2))
    return {"winner": 1 if a > b else 2 if b > a else None}


def saver(options, view, rng):
    if "Wonder" in options:
        return "Wonder"
    return 0 if view.turn < 14 else options[-2]
