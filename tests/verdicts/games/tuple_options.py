SHEETS = {"cards": {"file": "tuple_options.csv", "tune": {"points": {"min": 1, "max": 50}}}}
SETTINGS = {"learner_training": 5000}
TARGETS = {"ban_cost.*": {"max": "10%"}}
GAMES = 2000


def rules(settings, table):
    deck, score = table.deck(list(settings.cards) * 6), {1: 0, 2: 0}
    for _ in range(4):
        for me in 1, 2:
            move = table.choose(me, [("take", deck.turn_up()) for _ in range(2)] + ["pass"])
            score[me] += table.roll(6) + (0 if move == "pass" else move[1].points)
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}
