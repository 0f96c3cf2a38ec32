"""A designer's own game, in one Python file. Reading it runs nothing; only workers play it."""
