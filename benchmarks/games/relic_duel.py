"""Constructed duel: 30 life, mana = turn number, units hit the face, walls block."""

TITLE = "Relic Duel"
SHEETS = {
    "pool": {
        "file": "relic_pool.csv",
        "tune": {
            "cost": {"within": 3, "min": 1, "price": 1},
            "power": {"min": 0, "max": 20, "price": 1},
        },
    },
    "decks": {"file": "relic_decks.csv", "decks_of": "pool", "size": 20, "copies": 3},
}
FACTIONS = "decks"
SETTINGS = {"life": 30, "seconds_per_turn": 40, "learner_training": 12_000}
TARGETS = {"faction_gap": {"max": 0.06}}
GAMES = 1800


def rules(settings, table):
    seats = (1, 2)
    deck = {s: table.deck(table.factions[s].cards) for s in seats}
    hand = {s: [deck[s].draw(s) for _ in range(2 + s)] for s in seats}
    life = dict.fromkeys(seats, settings.life)
    units, relics = {1: [], 2: []}, {1: set(), 2: set()}
    wall, ramp = {1: 0, 2: 0}, {1: 0, 2: 0}
    for turn in range(60):
        me = 1 + turn % 2
        you = 3 - me
        if deck[me]:
            hand[me].append(deck[me].draw(me))
        else:
            life[me] -= 4
        life[you] -= max(0, sum(units[me]) - wall[you])
        if len(relics[me]) == 2:
            life[you] -= settings.pool["Storm Drum"].power
        mana = min(8, turn // 2 + 1) + ramp[me]
        while life[you] > 0 and life[me] > 0:
            opts = sorted({c for c in hand[me] if c.cost <= mana}, key=lambda c: c.name)
            card = table.choose(
                me,
                [*opts, "pass"],
                mana=mana,
                life=life[me],
                theirs=life[you],
                threat=max(units[you], default=0),
                relics=sorted(relics[me]),
            )
            if card == "pass":
                break
            hand[me].remove(card)
            mana -= card.cost
            k, p = card.type, card.power
            if k == "unit":
                units[me].append(p)
            elif k == "wall":
                wall[me] += p
            elif k == "burn":
                life[you] -= p
            elif k == "heal":
                life[me] += p
            elif k == "ramp":
                ramp[me] += p
            elif k == "relic":
                relics[me].add(card.name)
            elif k == "draw":
                for _ in range(p):
                    if deck[me]:
                        hand[me].append(deck[me].draw(me))
            elif targets := [u for u in units[you] if u <= p]:
                units[you].remove(max(targets))
        if life[you] <= 0 or life[me] <= 0:
            return {"winner": me if life[you] <= 0 else you, "turns": turn + 1}
    return {"winner": None, "turns": 60}


STRATEGIES = ["curve"]


def curve(options, view, rng):
    cards = [
        c
        for c in options
        if c != "pass"
        and not (c.type == "kill" and not view.threat > 0)
        and c.name not in view.relics
    ]
    return max(cards, key=lambda c: (c.cost, c.power)) if cards else "pass"
