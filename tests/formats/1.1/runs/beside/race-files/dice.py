def roll(rng):
    return rng.randint(1, 6)
