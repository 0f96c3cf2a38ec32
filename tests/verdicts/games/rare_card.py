"""A draft of 80 cards named in the file. The rare Dragon is worth 100 times any other."""

SETTINGS = {"learner_training": 20000, "dragon": {"default": 100, "min": 1, "max": 100}}
TARGETS = {"ban_cost.*": {"max": "5%"}}
GAMES = 2000
BOX = [f"Card{n}" for n in range(70)] * 3 + ["Dragon"] * 2


def rules(settings, table):
    deck, score = table.deck(BOX), {1: 0, 2: 0}
    for _ in range(10):
        for me in 1, 2:
            card = table.choose(me, [deck.turn_up() for _ in range(5)])
            score[me] += (settings.dragon if card == "Dragon" else 1) + table.roll(6)
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}
