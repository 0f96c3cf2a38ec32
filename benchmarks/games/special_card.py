SHEETS = {"cards": {"file": "special_card.csv", "tune": {"points": {"within": 2}}}}
SETTINGS = {"learner_training": 20_000, "as_text": 0}
TARGETS = {"ban_cost.Dragon": {"max": "20%"}}
GAMES = 2_000


def rules(settings, table):
    deck, score = table.deck(list(settings.cards)), {1: 0, 2: 0}
    for _ in range(5):
        for me in 1, 2:
            offer = [deck.turn_up() for _ in range(6)]
            name = table.choose(me, [str(c) for c in offer] if settings.as_text else offer)
            score[me] += (
                settings.cards[name].points + (20 if name == "Dragon" else 0) + table.roll(6)
            )
    return {"winner": None if score[1] == score[2] else max(score, key=score.get)}
