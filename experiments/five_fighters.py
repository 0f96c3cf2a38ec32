"""Five Fighters, a duel between two factions. Its flaw: the Ogre wins, and the Rogue loses."""

TITLE = "Five Fighters"
SHEETS = {
    "fighters": {
        "file": "five_fighters.csv",
        "tune": {
            "hit_points": {"min": 10, "max": 48, "price": 1},
            "damage": {"min": 3, "max": 12, "price": 2},
            "speed": {"min": 1, "max": 9, "price": 2},
        },
    }
}
FACTIONS = "fighters"
TARGETS = {"pairing_gap": {"max": "5%"}}
GAMES = 60_000


def rules(settings, table):
    """The faster fighter strikes more often. A blow is one die, less armour, and at least 1."""
    fighter = table.factions
    health = {seat: fighter[seat].hit_points for seat in (1, 2)}
    first_strikes = fighter[1].speed / (fighter[1].speed + fighter[2].speed)
    blows = 0
    while True:
        me, them = (1, 2) if table.chance(first_strikes) else (2, 1)
        health[them] -= max(1, table.roll(fighter[me].damage) - fighter[them].armour)
        blows += 1
        if health[them] <= 0:
            return {"winner": me, "turns": blows}
