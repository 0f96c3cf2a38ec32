"""Three rounds of climbing. Each round spends a rope, so too few ropes break the rules."""

SHEETS = {"moves": {"file": "climb.csv", "tune": {"height": {"min": 1, "max": 6}}}}
SETTINGS = {
    "lineup": "random",
    "learner_training": 200,
    "ropes": {"default": 3, "min": 1, "max": 4},
}
TARGETS = {"seat_gap": {"max": 0.2}}
GAMES = 200


def rules(settings, table):
    ropes = list(range(settings.ropes))
    height = {1: 0, 2: settings.moves["Ledge"].height}
    moves = [settings.moves["Step"], settings.moves["Leap"]]
    for _ in range(3):
        ropes.pop()
        for seat in (1, 2):
            height[seat] += table.choose(seat, moves).height + table.roll("1d3")
        table.standings(height)
    return {"winner": [seat for seat in height if height[seat] == max(height.values())]}
