"""A designer's sheet of cards: reading it, changing its numbers, and giving it back."""
