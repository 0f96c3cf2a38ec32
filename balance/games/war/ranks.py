"""The names of classic War's ranks."""

STANDARD_RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


def rank_names(ranks: int) -> tuple[str, ...]:
    """The top ranks of a standard deck, low to high. A longer ladder is numbered from 1."""
    if ranks > len(STANDARD_RANKS):
        return tuple(str(rank) for rank in range(1, ranks + 1))
    return STANDARD_RANKS[len(STANDARD_RANKS) - ranks :]
