"""A designer's own game: its file, the dealing of its games, and what is measured in them."""
