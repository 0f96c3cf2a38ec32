"""The guesser's view gives away the hand that it must guess."""

SETTINGS = {"learner_training": 200, "misses": {"default": 0, "min": 0, "max": 5}}
TARGETS = {"seat_gap": {"max": 0.2}}
GAMES = 100


def rules(settings, table):
    hand = table.deck(["left", "right"]).draw(1)
    guess = table.choose(2, ["left", "right"], hand=hand)
    return {"winner": 2 if guess == hand and table.roll(6) > settings.misses else 1}
