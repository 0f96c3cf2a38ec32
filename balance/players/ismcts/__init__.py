"""The search player: tree search over guesses at what its seat has not seen."""
